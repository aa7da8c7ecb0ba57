// A growing array. std::vector would need the C++ runtime library.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_LIST_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_LIST_H

#include <bit>
#include <cstdlib>
#include <type_traits>

namespace cublas_lint::runtime {

/// Has no destructor, so that a global list outlives the program's own
/// destructors. Its owner calls clear.
template <class T> class List {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  /// Drops the item if there is no memory for it.
  void add(const T &Item) {
    if (Count == 0 || std::has_single_bit(Count)) {
      void *Grown = reallocarray(Items, Count ? 2 * Count : 1, sizeof(T));
      if (!Grown)
        return;
      Items = static_cast<T *>(Grown);
    }
    Items[Count++] = Item;
  }
  void clear() {
    free(Items);
    *this = {};
  }

  T *begin() const { return Items; }
  T *end() const { return Items + Count; }

private:
  T *Items = nullptr;
  size_t Count = 0;
};

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_LIST_H
