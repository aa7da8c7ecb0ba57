// NOLINT, NOLINTNEXTLINE, NOLINTBEGIN and NOLINTEND, read as clang-tidy does:
// at a finding's place, and in each macro that its token came through.
#ifndef CUBLAS_LINT_REPORT_SUPPRESSION_H
#define CUBLAS_LINT_REPORT_SUPPRESSION_H

#include "Report/Finding.h"
#include "Report/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace cublas_lint::report {

/// The check name of what unusedSuppressions() returns.
inline constexpr llvm::StringLiteral UnusedNolintCheck = "cublas-unused-nolint";

/// Moves the findings that a NOLINT covers to the result. A NOLINTBEGIN with no
/// NOLINTEND suppresses nothing, and the finding gets a note that says so.
std::vector<Finding> takeSuppressed(std::vector<Finding> &Findings,
                                    Sources &Code);

/// The NOLINTs that name a check that ran, and cover none of Findings. Ran has
/// the files to search, and the checks that ran on each.
std::vector<Finding> unusedSuppressions(
    const std::map<std::string, llvm::ArrayRef<llvm::StringRef>> &Ran,
    llvm::ArrayRef<Finding> Findings, Sources &Code);

/// Findings, with fixes that write a NOLINT on their lines in place of their
/// own. Those that no NOLINT can suppress are left out.
std::vector<Finding> withNolintFixes(llvm::ArrayRef<Finding> Findings,
                                     Sources &Code);

} // namespace cublas_lint::report

#endif
