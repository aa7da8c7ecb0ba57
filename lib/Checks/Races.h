// What missing-sync and stream-order share: a cuBLAS call that may overtake a
// write which is still queued.

#ifndef CUBLAS_LINT_CHECKS_RACES_H
#define CUBLAS_LINT_CHECKS_RACES_H

#include "Checks/Check.h"

namespace cublas_lint::checks {

/// Reports the first such operand: of those that the host waits for, or of the
/// others.
void reportRacingOperand(CublasCall &Call, bool HostWaits, Suspicions &Found);
/// Notes the write and the two streams.
void explainRace(flow::Suspicion &Made, const flow::Moment &At,
                 const flow::PendingWrite &Write, flow::Queue Reader);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_RACES_H
