// NOLINT, NOLINTNEXTLINE, NOLINTBEGIN and NOLINTEND, read as clang-tidy does.
#ifndef CUBLAS_LINT_REPORT_SUPPRESSION_H
#define CUBLAS_LINT_REPORT_SUPPRESSION_H

#include "Report/Finding.h"
#include "Report/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cublas_lint::report {

/// The check name of what unusedSuppressions() returns.
inline constexpr llvm::StringLiteral UnusedNolintCheck = "cublas-unused-nolint";

/// Removes the findings under a NOLINT and returns how many. A NOLINTBEGIN with
/// no NOLINTEND suppresses nothing, and the finding gets a note that says so.
unsigned removeSuppressed(std::vector<Finding> &Findings, Sources &Code);

/// The NOLINTs in Files that name a cublas- check and cover none of Findings.
/// Call it before removeSuppressed(). Ran says whether a check that matches the
/// glob, as the comment spells it, was run on the file.
std::vector<Finding> unusedSuppressions(
    llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Finding> Findings,
    llvm::function_ref<bool(llvm::StringRef File, llvm::StringRef Glob)> Ran,
    Sources &Code);

} // namespace cublas_lint::report

#endif
