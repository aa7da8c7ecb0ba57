// Which findings a change touched.
#ifndef CUBLAS_LINT_REPORT_DIFF_H
#define CUBLAS_LINT_REPORT_DIFF_H

#include "Report/Finding.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace cublas_lint::report {

class Diff {
public:
  /// Asks git how the work tree around Folder, untracked files included,
  /// differs from where HEAD and Revision parted.
  static llvm::Expected<Diff> since(llvm::StringRef Revision,
                                    llvm::StringRef Folder);
  /// Reads the output of `git diff -U0`, whose paths are relative to Root.
  static Diff parse(llvm::StringRef Patch, llvm::StringRef Root);

  /// Whether the finding, its call or one of its notes is on a changed line,
  /// or lines were deleted between them.
  bool touches(const Finding &Found) const;

  /// Removes the findings that it does not touch, and returns how many.
  unsigned removeUntouched(std::vector<Finding> &Findings) const;

private:
  /// Lines [First, First + Count) of the new file. With a Count of 0, lines
  /// were deleted after First.
  struct Hunk {
    unsigned First = 0, Count = 0;
  };
  llvm::StringMap<std::vector<Hunk>> Hunks;
};

} // namespace cublas_lint::report

#endif
