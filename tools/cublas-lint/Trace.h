// --trace: what the analysis knows at the calls on a line.
#ifndef CUBLAS_LINT_COMMAND_TRACE_H
#define CUBLAS_LINT_COMMAND_TRACE_H

#include "Pass.h"

namespace cublas_lint::command {

bool traces();
/// Lints, and prints the traces in place of the findings.
llvm::Error trace(Pass &Loaded);

} // namespace cublas_lint::command

#endif // CUBLAS_LINT_COMMAND_TRACE_H
