// What the shim saw, in the form of findings.

#ifndef CUBLAS_LINT_CONFIRM_DESCRIBE_H
#define CUBLAS_LINT_CONFIRM_DESCRIBE_H

#include "Confirm/Log.h"

namespace cublas_lint::confirm {

/// One finding for each place, check and operand, in the order of the run. Its
/// notes give the callers of the first such event. Without debug information
/// the place is a binary.
std::vector<report::Finding> describe(llvm::ArrayRef<const Event *> Events);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_DESCRIBE_H
