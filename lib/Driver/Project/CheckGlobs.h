// Which of the cublas- checks a list such as "-*,cublas-*,-cublas-misaligned"
// enables. clang-tidy's own code reads the list.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_CHECKGLOBS_H
#define CUBLAS_LINT_DRIVER_PROJECT_CHECKGLOBS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

/// As in clang-tidy, but no wildcard turns an advice check on: that takes its
/// exact name, or WithAdvice.
std::vector<llvm::StringRef> enabledChecks(llvm::StringRef List,
                                           bool WithAdvice = false);

/// All the other checks, for checks::Settings::Disabled.
std::vector<std::string>
checksOtherThan(llvm::ArrayRef<llvm::StringRef> Enabled);

/// A list that enables no cuBLAS check, such as "-*,bugprone-*", was written
/// with no thought of them. This gives one that has them on, apart from those
/// that it turns off by more than "-*". Other lists, and those that end with
/// "-*", are returned as they are.
std::string withDefaultChecks(llvm::StringRef List);

/// The globs of List that start with "cublas-" and match no check.
std::vector<std::string> unknownChecks(llvm::StringRef List);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_CHECKGLOBS_H
