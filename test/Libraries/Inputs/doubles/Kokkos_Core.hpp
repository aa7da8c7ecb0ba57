// A test double: the few declarations of Kokkos that the tests use, with
// HostSpace as the default.
#pragma once
#include <type_traits>
#include <utility>

namespace Kokkos {
struct HostSpace;
struct CudaSpace;
struct LayoutLeft;
struct LayoutRight;
struct LayoutStride;
struct ALL_t {};
constexpr ALL_t ALL;

template <class A, class B> struct pair {
  pair(const A &, const B &);
  A first;
  B second;
};
template <class A, class B> pair<A, B> make_pair(A, B);

template <class First = HostSpace, class Second = void> struct Traits {
  using memory_space = Second;
  using array_layout = First;
};
template <class Space> struct Traits<Space, void> {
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
  unsigned long stride(int) const;
  unsigned long size() const;
  void *words_[6];
};

using Left = View<double **, LayoutLeft, HostSpace>;
template <class Rows, class Columns> Left subview(const Left &, Rows, Columns);
View<double *, LayoutLeft, HostSpace> subview(const Left &, ALL_t, int);
View<double *, LayoutStride, HostSpace> subview(const Left &, int, ALL_t);

template <class V> void resize(V &, unsigned long, unsigned long = 0);
template <class V> void realloc(V &, unsigned long, unsigned long = 0);
} // namespace Kokkos
