// The checks, one to a file. Each looks at facts and appends what it finds.

#ifndef CUBLAS_LINT_CHECKS_CHECKS_H
#define CUBLAS_LINT_CHECKS_CHECKS_H

#include "Checks/Analysis.h"
#include "Flow/Engine/CublasCall.h"
#include "Flow/Link/Statuses.h"

namespace cublas_lint::checks {

using flow::Access;
using flow::CublasCall;
using flow::Suspicions;

using CallCheck = void(CublasCall &Call, const Settings &Options,
                       Suspicions &Found);
CallCheck checkAliasedOutput, checkBufferOverrun, checkCharArgument,
    checkDevicePointer, checkDeviceSymbol, checkHandleLifetime,
    checkHeuristicCount, checkHostPointer, checkInvalidArgument,
    checkMisaligned, checkOneBasedOperand, checkPitchIgnored, checkPointerMode,
    checkSizeOverflow, checkStreamOrder, checkTypeMismatch,
    checkUninitializedRead, checkUseAfterFree, checkWorkspaceReset;

using UseCheck = void(const flow::Moment &At, const flow::MemoryUse &Use,
                      Suspicions &Found);
UseCheck checkHostDereference, checkMissingSync, checkOneBasedUse,
    checkUnorderedUse;

using HandleCheck = void(const flow::Moment &At, flow::RegionId Handle,
                         Suspicions &Found);
HandleCheck reportChurn, reportLeak;

using ProgramCheck = void(const flow::Program &Code,
                          const flow::Statuses &Fates, const Settings &Options,
                          Suspicions &Found);
ProgramCheck checkDeviceCall, checkStatusType, checkUncheckedStatus;

/// Reports the routine's broken constraints of one Kind as Check.
void checkConstraints(CublasCall &Call, api::Fault Kind, llvm::StringRef Check,
                      Suspicions &Found);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_CHECKS_H
