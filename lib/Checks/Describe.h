// Answers --describe: what a call computes, in the program's own names, for a
// reader who thinks in columns and for one who thinks in rows.

#ifndef CUBLAS_LINT_CHECKS_DESCRIBE_H
#define CUBLAS_LINT_CHECKS_DESCRIBE_H

#include "Checks/Check.h"

namespace cublas_lint::checks {

/// Empty if the table has no formula for the routine.
std::string describeComputation(CublasCall &Call);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_DESCRIBE_H
