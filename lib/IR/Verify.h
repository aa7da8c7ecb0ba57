// Checks the rules of IR.h that the engine relies on without testing them.

#ifndef CUBLAS_LINT_IR_VERIFY_H
#define CUBLAS_LINT_IR_VERIFY_H

#include "IR/IR.h"

#include "llvm/Support/Error.h"

namespace cublas_lint::flow {

/// Names the first broken rule, and the instruction that breaks it.
llvm::Error verify(const Module &Code);
/// Aborts if verify() fails. Does nothing in a build without assertions.
void assertValid(const Module &Code);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_IR_VERIFY_H
