// A test double: the few declarations of Kokkos that the tests use, with
// HostSpace as the default.
#pragma once
#include <type_traits>

namespace Kokkos {
struct HostSpace;
struct CudaSpace;
struct LayoutRight;

template <class Space = HostSpace> struct Traits {
  using memory_space = Space;
  using array_layout = LayoutRight;
};

template <class Data, class... Properties>
struct View : Traits<Properties...> {
  using value_type = std::remove_pointer_t<std::remove_pointer_t<Data>>;
  View(const char *label, unsigned long = 0, unsigned long = 0);
  View(value_type *, unsigned long = 0, unsigned long = 0);
  View(const View &);
  ~View();
  value_type *data() const;
  unsigned long extent(int) const;
  unsigned long size() const;
  void *words_[4];
};
} // namespace Kokkos
