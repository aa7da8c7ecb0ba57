// --describe: what each call computes.
#ifndef CUBLAS_LINT_COMMAND_DESCRIBE_H
#define CUBLAS_LINT_COMMAND_DESCRIBE_H

#include "Pass.h"

namespace cublas_lint::command {

bool describes();
/// Lints, and prints the descriptions in place of the findings.
llvm::Error describe(Pass &Loaded);

} // namespace cublas_lint::command

#endif // CUBLAS_LINT_COMMAND_DESCRIBE_H
