// Calls that fail, and calls that the shim makes fail.
#include "Runtime/Checks/Checks.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Mutex.h"

#include <utility>

namespace cublas_lint::runtime {

using namespace api;

static constexpr int InvalidValue = 7, NotSupported = 15;

/// The legacy interface reports a failure at the next cublasGetError.
static thread_local bool LegacyCallWasFaulty, LegacyCallWasSkipped;

namespace {

/// The last query that cuBLAS answered with CUBLAS_STATUS_NOT_SUPPORTED.
struct Refusal {
  const Site *Query;
  Stack Frames;
  uint64_t ComputationsBefore;
};

} // namespace

static void noteRefusal(const Site &Query) {
  const Refusal Latest{&Query, captureStack(Query.ReturnAddress),
                       countComputations()};
  *Locked<Refusal>() = Latest;
}

void checkRefusalAtFailure() {
  const Refusal Last = *Locked<Refusal>();
  if (Last.Query && Last.ComputationsBefore == countComputations())
    observe({.Check = check::UncheckedStatus,
             .Call = Last.Query,
             .PastStack = &Last.Frames},
            "%s returned CUBLAS_STATUS_NOT_SUPPORTED, and the program failed "
            "without another computation",
            Last.Query->Routine->Name);
}

static const char *statusName(int Status) {
  for (const Enumerator &Each : statuses().Values)
    if (Each.Value == Status)
      return Each.Name;
  return "an unknown status";
}

static bool fetchesError(const Routine &Called) {
  return std::ranges::count(Called.Effects, EffectKind::FetchError,
                            &Effect::Kind);
}

[[gnu::cold, gnu::noinline]] static int judgeStatus(Call &Now, int Status) {
  static Relaxed<bool> SawFaultyCall;
  if (Now.IsFaulty)
    SawFaultyCall = true;
  bool IsExplained = Now.IsFaulty;
  if (Now.Routine.Returns == Result::DeferredStatus)
    LegacyCallWasFaulty |= Now.IsFaulty;
  if (Now.Routine.Returns != Result::Status)
    return Status;
  if (fetchesError(Now.Routine)) {
    IsExplained = std::exchange(LegacyCallWasFaulty, false);
    if (std::exchange(LegacyCallWasSkipped, false) && Status == 0)
      Status = InvalidValue;
  }
  if (Status == 0)
    return Status;
  // After an illegal address on the GPU, every call fails.
  IsExplained |=
      SawFaultyCall && Status != InvalidValue && Status != NotSupported;
  // A query may well be answered with no, and cleanup may outlive the driver.
  const bool IsAnswer = !Now.Routine.IsCompute && Status == NotSupported;
  if (IsAnswer && !IsExplained)
    noteRefusal(Now.From);
  const bool IsOwnFault = !IsExplained && !IsAnswer && !Now.Routine.IsCleanup &&
                          !explainFailure(Now);
  observe({.Kind = IsOwnFault ? Weight::Fault : Weight::Evidence,
           .Check = check::UncheckedStatus,
           .Call = &Now.From},
          "%s returned %s (%d)", Now.Routine.Name, statusName(Status), Status);
  return Status;
}

int checkStatus(Call &Now, const Outline &Brief, int Status) {
  // A legacy call may have a failure to carry over from an earlier one.
  if (Status == 0 && !Now.IsFaulty && Brief.Family != Interface::Legacy)
      [[likely]]
    return Status;
  return judgeStatus(Now, Status);
}

int refuse(Call &Now) {
  if (Now.Routine.Returns == Result::DeferredStatus)
    LegacyCallWasFaulty = LegacyCallWasSkipped = true;
  return Now.Routine.Returns == Result::Status ? InvalidValue : 0;
}

} // namespace cublas_lint::runtime
