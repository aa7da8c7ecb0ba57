// Tells the findings that a change introduced from those that were there
// before.
#ifndef CUBLAS_LINT_REPORT_DIFF_H
#define CUBLAS_LINT_REPORT_DIFF_H

#include "Report/Finding.h"
#include "Report/Sources.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <string>
#include <vector>

namespace cublas_lint::report {

class Diff {
public:
  /// Code has the text of the revision in which Before was found.
  Diff(llvm::ArrayRef<Finding> Before, Sources &Code);

  /// Removes the old findings, and returns how many. A finding is old if there
  /// was one of the same check and operand, with the same code on its line and
  /// on those of its notes. It may have moved, and its file or its function may
  /// have a new name. Each earlier finding excuses one.
  unsigned removeOld(std::vector<Finding> &Findings, Sources &Code) const;

private:
  /// What identifies a finding, from the strictest sense to the loosest.
  using Keys = std::array<std::string, 4>;
  static Keys keysOf(const Finding &Found, Sources &Code);

  std::vector<Keys> Old;
};

} // namespace cublas_lint::report

#endif
