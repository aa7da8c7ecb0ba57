// Which findings a change touched.
#ifndef CUBLAS_LINT_REPORT_DIFF_H
#define CUBLAS_LINT_REPORT_DIFF_H

#include "Report/Finding.h"

#include "llvm/ADT/ArrayRef.h"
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
  /// or code was deleted or commented out between or next to them.
  bool touches(const Finding &Found) const;

  /// Removes the findings that it does not touch, and returns how many.
  unsigned removeUntouched(std::vector<Finding> &Findings) const;

private:
  /// Lines [First, First + Count) of the new file.
  struct Hunk {
    unsigned First = 0, Count = 0;
    bool RemovesCode = false, AddsCode = false;

    bool touches(unsigned From, unsigned To) const;
    bool deletesAround(unsigned From, unsigned To) const;
  };
  llvm::ArrayRef<Hunk> hunks(llvm::StringRef File) const;

  llvm::StringMap<std::vector<Hunk>> Hunks;
};

} // namespace cublas_lint::report

#endif
