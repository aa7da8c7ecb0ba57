// Evaluates an instruction whose operands are integer constants.

#ifndef CUBLAS_LINT_IR_FOLD_H
#define CUBLAS_LINT_IR_FOLD_H

#include "IR/IR.h"

#include <optional>

namespace cublas_lint::flow {

/// The result of an integer operation, unless it is undefined or overflows.
std::optional<int64_t> fold(Opcode Op, int64_t A, int64_t B);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_IR_FOLD_H
