// --dump-ir: what the front end makes of each file that was asked for.

#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_DUMPIR_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_DUMPIR_H

#include "Pass.h"

namespace cublas_lint::command {

bool dumpsIR();

/// Fails at the first file that has no IR, or whose IR is not valid.
llvm::Error dumpIR(Pass &Loaded);

} // namespace cublas_lint::command

#endif // CUBLAS_LINT_TOOLS_CUBLAS_LINT_DUMPIR_H
