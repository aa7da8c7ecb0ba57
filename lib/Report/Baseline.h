// A baseline lists the findings that a project has accepted for now. It knows
// them by check, file, function and the text of their line, so lines may move.
#ifndef CUBLAS_LINT_REPORT_BASELINE_H
#define CUBLAS_LINT_REPORT_BASELINE_H

#include "Report/Finding.h"
#include "Report/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cublas_lint::report {

/// Fails if Path holds something other than a baseline.
llvm::Error checkBaselineReplaceable(llvm::StringRef Path);

/// Lists the findings of All. What the old baseline held is kept where All has
/// a gap that may hide it. Paths are relative to the git work tree, or without
/// one to the baseline's own folder.
llvm::Error writeBaseline(llvm::StringRef Path, const Results &All,
                          Sources &Code);

/// Removes the findings that the baseline at Path lists, and returns how many.
llvm::Expected<unsigned> removeInBaseline(llvm::StringRef Path,
                                          std::vector<Finding> &Findings,
                                          Sources &Code);

/// For each finding, a hash that no other has and that outlives moved lines.
std::vector<std::string> fingerprints(llvm::ArrayRef<Finding> Findings,
                                      llvm::StringRef Root, Sources &Code);

} // namespace cublas_lint::report

#endif
