// One .clang-tidy, read by clang-tidy's own parser.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_TIDYFILE_H
#define CUBLAS_LINT_DRIVER_PROJECT_TIDYFILE_H

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <set>
#include <string>

namespace cublas_lint::driver {

/// Keys that mean nothing here are passed over, so that a file written for any
/// version of clang-tidy is read. Gives nothing for a file that clang-tidy
/// skips: an empty one, or one with a bad value, which adds to Warnings. A bad
/// value is an error if the file has settings for cuBLAS that would be lost.
llvm::Expected<std::optional<clang::tidy::ClangTidyOptions>>
readTidyFile(llvm::StringRef Path, std::set<std::string> &Warnings);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_TIDYFILE_H
