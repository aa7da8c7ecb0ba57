// Where a function body ends, found without preprocessing it. Clang expands
// every macro in a body that it skips, and CUDA's headers are full of them.

#ifndef CUBLAS_LINT_DRIVER_PARSING_BODYEND_H
#define CUBLAS_LINT_DRIVER_PARSING_BODYEND_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace cublas_lint::driver {

/// Text follows an opening brace, and a null character follows Text. Returns
/// the offset of the closing brace, or nothing if a directive before it could
/// move it or have an effect beyond it.
std::optional<size_t> findBodyEnd(llvm::StringRef Text);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PARSING_BODYEND_H
