// The IR as text, for --dump-ir and for the tests of lowering:
//
//   function @twice(%0 n: i32)
//       %1 = mark i32 %0
//       %2 = mul i32 %1, 2
//       return i32 %2
//
// %N is a register, $name.N the address of a stack slot, @name a function or a
// global, LN the label at position N, and ? an unknown value. A call ends with
// its line and column. Nothing reads this text back.

#ifndef CUBLAS_LINT_IR_PRINT_H
#define CUBLAS_LINT_IR_PRINT_H

#include "IR/IR.h"

#include "llvm/Support/raw_ostream.h"

namespace cublas_lint::flow {

void print(const Module &Code, llvm::raw_ostream &OS);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_IR_PRINT_H
