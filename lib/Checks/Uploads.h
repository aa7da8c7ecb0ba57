// Remembers, on each path, where host memory was copied to the device, so that
// a message about that memory can name its device copy.

#ifndef CUBLAS_LINT_CHECKS_UPLOADS_H
#define CUBLAS_LINT_CHECKS_UPLOADS_H

#include "Checks/Check.h"

namespace cublas_lint::checks {

void noteUpload(const CublasCall &Call);
void noteUpload(const flow::Moment &At, const flow::ExternalCall &Call);
/// The latest call that uploaded the memory, or 0.
flow::Site uploadOf(const flow::State &Path, flow::RegionId Memory);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_UPLOADS_H
