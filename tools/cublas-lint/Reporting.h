// What a run prints at its end.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_REPORTING_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_REPORTING_H

#include "Pass.h"

namespace cublas_lint::command {

/// The findings go to standard output, and all else to standard error.
void printResults(Pass &Done);

} // namespace cublas_lint::command

#endif
