// One exported function for each routine of the API table.
#include "Api/Abi.h"
#include "Api/Data.inc"
#include "Runtime/Interpose/Interception.h"

#include <type_traits>

namespace cublas_lint::runtime {
namespace {

template <class T> int64_t encode(T Value) {
  if constexpr (std::is_class_v<T>)
    return Value.Real != 0 || Value.Imaginary != 0;
  else if constexpr (std::is_floating_point_v<T>)
    return Value != 0;
  else if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<int64_t>(Value);
  else
    return int64_t(Value);
}

template <unsigned Index, class Function> struct Wrapper;

template <unsigned Index, class Result, class... Parameters>
struct Wrapper<Index, Result(Parameters...)> {
  static_assert(sizeof...(Parameters) <= Call::MaxParameters);
  static constexpr Outline Brief{api::data::Routines[Index]};
  static constexpr Signer Hasher{api::data::Routines[Index]};

  void *ReturnAddress;

  [[gnu::always_inline]] Result operator()(Parameters... Arguments) const {
    const int64_t Encoded[] = {encode(Arguments)..., 0};
    Interception Around;
    Around.begin(Brief, Index, ReturnAddress, {Encoded, sizeof...(Arguments)},
                 Hasher.sign(encode(Arguments)...));
    auto *Real = reinterpret_cast<Result (*)(Parameters...)>(Around.real());
    if constexpr (std::is_same_v<Result, int>) {
      return Real ? Around.finish(Brief, Real(Arguments...)) : Around.refusal();
    } else if constexpr (std::is_void_v<Result>) {
      if (Real)
        Real(Arguments...);
      Around.finish(Brief, 0);
    } else {
      const Result Returned = Real ? Real(Arguments...) : Result();
      Around.finish(Brief, 0);
      return Returned;
    }
  }
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
#define CUBLAS_ROUTINE(Index, Symbol, Result, Parameters, Arguments)           \
  extern "C" [[gnu::visibility("default")]] Result Symbol Parameters {         \
    return Wrapper<Index, Result Parameters>{                                  \
        __builtin_return_address(0)} Arguments;                                \
  }
#include "Api/Routines.inc"
// NOLINTEND(readability-identifier-naming)

} // namespace cublas_lint::runtime
