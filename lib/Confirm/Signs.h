// For each static check: which of the shim's reports confirm it, and whether a
// run without such a report shows that the fault did not happen.

#ifndef CUBLAS_LINT_CONFIRM_SIGNS_H
#define CUBLAS_LINT_CONFIRM_SIGNS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>

namespace cublas_lint::confirm {

struct Signs {
  llvm::StringRef Check;
  /// The shim's other checks, by which the same fault may show.
  std::array<llvm::StringRef, 3> Symptoms;
  bool NeedsDeep;
  /// Why seeing nothing proves nothing. Empty if it does.
  llvm::StringRef BlindSpot;

  bool showsAs(llvm::StringRef Observed) const;
};

/// Null for a check of which a run shows nothing.
const Signs *signsOf(llvm::StringRef Check);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_SIGNS_H
