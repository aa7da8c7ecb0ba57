// Source text that nvcc or Visual Studio accepts and Clang does not, rewritten
// in memory.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_RESPELLING_H
#define CUBLAS_LINT_DRIVER_PROJECT_RESPELLING_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace cublas_lint::driver {

bool isUtf16(llvm::StringRef Bytes);

/// Converts UTF-16, and closes up the brackets of "kernel << <1, 4 >> >(x)",
/// which moves no other token. Nothing if Bytes needs neither.
std::optional<std::string> respell(llvm::StringRef Bytes);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_RESPELLING_H
