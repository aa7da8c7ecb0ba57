// Which of the cublas- checks a list in the style of clang-tidy enables.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_CHECKGLOBS_H
#define CUBLAS_LINT_DRIVER_PROJECT_CHECKGLOBS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

std::vector<std::string> splitGlobs(llvm::StringRef List);
bool matchesGlob(llvm::StringRef Glob, llvm::StringRef Name);

/// Every check starts enabled, and the last glob that matches it decides. A
/// list such as "-*,bugprone-*" was written with no thought of these checks, so
/// its "-*" does not count. Overrides come last, and always count.
bool isCheckEnabled(llvm::ArrayRef<std::string> Globs, llvm::StringRef Name,
                    llvm::ArrayRef<std::string> Overrides = {});

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_CHECKGLOBS_H
