// The little of CUPTI's callback interface that the shim uses. Its headers are
// not in every toolkit; a test holds these against them where they are.

#ifndef CUBLAS_LINT_RUNTIME_DEEP_CUPTI_H
#define CUBLAS_LINT_RUNTIME_DEEP_CUPTI_H

#include <cstddef>
#include <cstdint>

namespace cublas_lint::runtime::cupti {

inline constexpr int DriverDomain = 1, OnEntry = 0;

struct CallbackData {
  int Site;
  const char *FunctionName;
  /// A structure of the function's parameters, in their order.
  const void *Parameters;
  const int *Result;
};

using Callback = void(void *User, int Domain, uint32_t Id,
                      const CallbackData *Data);
using Subscribe = int(void **Subscriber, Callback *, void *User);
using EnableDomain = int(uint32_t Enable, void *Subscriber, int Domain);

struct Allocate {
  uint64_t *Address;
  size_t Bytes;
  uint64_t Stream; ///< In cuMemAllocAsync.
};
struct AllocateFromPool {
  uint64_t *Address;
  size_t Bytes;
  uint64_t Pool, Stream;
};
struct AllocatePitch {
  uint64_t *Address;
  size_t *Pitch;
  size_t RowBytes, Rows;
};
struct Copy {
  uint64_t To, From;
  size_t Bytes;
  uint64_t Stream;
};
struct Fill {
  uint64_t To;
  unsigned Value;
  size_t Count;
  uint64_t Stream;
};
struct Fill2D {
  uint64_t To;
  size_t Pitch;
  unsigned Value;
  size_t Width, Height;
  uint64_t Stream;
};
struct Launch {
  void *Kernel;
  unsigned Grid[3], Block[3], SharedBytes;
  uint64_t Stream;
  void **Arguments;
};
struct LaunchConfiguration {
  unsigned Grid[3], Block[3], SharedBytes;
  uint64_t Stream;
};
struct LaunchEx {
  const LaunchConfiguration *Configuration;
  void *Kernel;
  void **Arguments;
};
/// The leading parameters of the calls on streams and events.
struct Handles {
  uint64_t First, Second;
};

} // namespace cublas_lint::runtime::cupti

#endif // CUBLAS_LINT_RUNTIME_DEEP_CUPTI_H
