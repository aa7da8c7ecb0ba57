// The part of cublas-host-pointer that no single path shows: host memory is
// stored in a field, and somewhere else that field is given to cuBLAS.

#ifndef CUBLAS_LINT_CHECKS_STRAYHOSTSTORES_H
#define CUBLAS_LINT_CHECKS_STRAYHOSTSTORES_H

#include "Checks/Check.h"

namespace cublas_lint::checks {

class StrayHostStores {
public:
  /// Remembers where undecided device operands come from.
  void observe(CublasCall &Call);
  /// Leaves out memory that a finding on some path is already about.
  void report(const Analysed &Whole, Suspicions &Found) const;

private:
  struct Use {
    flow::Site Call = 0;
    llvm::StringRef Routine, Verb, Operand;
  };
  llvm::DenseMap<flow::Site, Use> Undecided; ///< By the load or call.
};

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_STRAYHOSTSTORES_H
