// Applying fix-its to files.
#ifndef CUBLAS_LINT_REPORT_FIXES_H
#define CUBLAS_LINT_REPORT_FIXES_H

#include "Report/Finding.h"
#include "Report/Sources.h"

#include "llvm/Support/Error.h"

#include <vector>

namespace cublas_lint::report {

/// Applies the fixes of each finding, all or none, removes those findings and
/// returns how many. A fix that overlaps an earlier one is left out. Each file
/// is replaced atomically and keeps its line ends and permissions; one that
/// differs from Code is refused. Code keeps the old text, to which the
/// remaining findings refer.
llvm::Expected<unsigned> applyFixes(std::vector<Finding> &Findings,
                                    Sources &Code);

} // namespace cublas_lint::report

#endif
