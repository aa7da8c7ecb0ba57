// Applying fix-its to files.
#ifndef CUBLAS_LINT_REPORT_FIXES_H
#define CUBLAS_LINT_REPORT_FIXES_H

#include "Report/Finding.h"
#include "Report/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace cublas_lint::report {

struct Edited {
  unsigned Findings = 0; ///< Those whose fixes were applied.
  /// The text that each changed file had, with which it can be put back.
  std::map<std::string, std::string> Originals;
};

/// Applies the fixes of each finding, all or none. A fix that overlaps an
/// earlier one is left out. Files keep their line ends. If one differs from
/// Code or cannot be written, none is changed.
llvm::Expected<Edited> applyFixes(llvm::ArrayRef<Finding> Findings,
                                  Sources &Code);

} // namespace cublas_lint::report

#endif
