// The one pipeline from what the analysis found to what the user is shown. Its
// steps, in order, drop the findings that are:
//
//   1. of a disabled check, or outside the files that were asked for;
//   2. under a NOLINT;
//   3. a repeat of another;
//   4. in the baseline, or older than the change;
//   5. less severe than asked for.
//
// The rest is sorted by place.
#ifndef CUBLAS_LINT_REPORT_SELECTION_H
#define CUBLAS_LINT_REPORT_SELECTION_H

#include "Report/Finding.h"
#include "Report/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <map>
#include <string>

namespace cublas_lint::report {

class Diff;

struct Selection {
  /// The files that were asked for, and the checks that are enabled in each. A
  /// finding belongs to the first of them that it, its call or a note lies in.
  std::map<std::string, llvm::ArrayRef<llvm::StringRef>> Checks;
  /// No finding is shown in such a file, wherever its notes lie.
  std::function<bool(llvm::StringRef)> IsExcluded;
  /// Adds a finding for each NOLINT that suppresses nothing.
  bool ReportsUnusedNolint = false;
  std::string Baseline; ///< Its path, or empty.
  const Diff *Change = nullptr;
  Severity Least = Severity::Advice;
};

/// What a run did besides finding things.
struct Tally {
  unsigned Files = 0;
  unsigned Suppressed = 0;  ///< By NOLINT.
  unsigned InBaseline = 0;  ///< By --baseline.
  unsigned OutsideDiff = 0; ///< By --diff.
  unsigned LessSevere = 0;  ///< By --min-severity.
  unsigned Fixed = 0;       ///< By --fix.
};

/// Keeps the first finding of each fault, and sorts them. A fault is a check at
/// a place, and an operand, since a macro puts many arguments at one place.
/// Before NOLINT is applied, findings that came through different lines of a
/// macro stay apart, as a NOLINT may cover only one of them.
void keepOnePerFault(std::vector<Finding> &Findings, bool IsNolintApplied);

/// The finding's own place, then those of its call and its notes.
llvm::SmallVector<const Location *> placesOf(const Finding &Found);

/// Leaves in All the findings to show, and counts the others in Count. Fails if
/// the baseline cannot be read.
llvm::Error select(Results &All, const Selection &Wanted, Sources &Code,
                   Tally &Count);

} // namespace cublas_lint::report

#endif
