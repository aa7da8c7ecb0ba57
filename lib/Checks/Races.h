// What missing-sync and stream-order share: a use of memory that may overtake
// work which is still queued.

#ifndef CUBLAS_LINT_CHECKS_RACES_H
#define CUBLAS_LINT_CHECKS_RACES_H

#include "Checks/Check.h"

namespace cublas_lint::checks {

/// Reports the first operand that Call reads too early: of those that the host
/// waits for, or of the others.
void reportRacingOperand(CublasCall &Call, bool HostWaits, Suspicions &Found);
/// Notes the earlier access and the two streams.
void explainRace(flow::Suspicion &Made, const flow::Moment &At,
                 const flow::PendingAccess &Earlier, flow::Queue Later);
/// A cuBLAS call's access that Use may overtake, by writing or freeing the
/// memory, or by handing it to a kernel that may.
const flow::PendingAccess *overtakenByChange(const flow::Moment &At,
                                             const flow::MemoryUse &Use);
/// "reads" or "writes".
llvm::StringRef verb(const flow::PendingAccess &Earlier);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_RACES_H
