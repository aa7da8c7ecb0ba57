// Turns an address into one that means something after the process has ended.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_MODULE_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_MODULE_H

#include <climits>
#include <cstdint>
#include <span>

namespace cublas_lint::runtime {

/// The program or library around an address.
struct Module {
  explicit Module(uintptr_t Address);

  char Path[PATH_MAX] = ""; ///< Absolute; empty for generated code.
  std::span<const uint8_t> BuildId;
  uintptr_t Offset; ///< The address as the file's symbols give it.
};

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_MODULE_H
