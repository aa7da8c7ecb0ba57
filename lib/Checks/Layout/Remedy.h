// Writes out the call that would take row-major operands as they are stored.

#ifndef CUBLAS_LINT_CHECKS_LAYOUT_REMEDY_H
#define CUBLAS_LINT_CHECKS_LAYOUT_REMEDY_H

#include "Checks/Wording.h"

namespace cublas_lint::checks {

/// Advice on a call whose operands RowMajor are stored by rows. The others are
/// taken to be right, except that the result of a product of two row-major
/// matrices is taken to be meant by rows too, unless ResultIsKnown.
std::string remedyForRows(const api::Routine &Routine,
                          const flow::Call &Written,
                          llvm::ArrayRef<Value> Arguments,
                          llvm::ArrayRef<const api::Operand *> RowMajor,
                          bool ResultIsKnown);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_LAYOUT_REMEDY_H
