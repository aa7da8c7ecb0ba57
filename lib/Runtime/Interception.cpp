#include "Runtime/Interception.h"

#include "Runtime/Deep/Deep.h"
#include "Runtime/Library.h"
#include "Runtime/Options.h"
#include "Runtime/Plan.h"

#include <cerrno>
#include <cstdio>
#include <pthread.h>
#include <unistd.h>

namespace cublas_lint::runtime {

static thread_local bool IsInside;

bool isInsideCublas() { return IsInside; }

[[gnu::noinline]] static void checkInFull(Call &Now) {
  const int64_t Groups = Now.value(Now.Routine.GroupCount).value_or(1);
  int64_t FirstEntry = 0;
  do {
    Now.HasSizes = checkValues(Now);
    checkOperands(Now);
    checkBatches(Now);
    FirstEntry += checkTables(Now, FirstEntry);
  } while (!Now.IsFaulty && ++Now.Group < Groups);
  Now.Group = 0;
}

void Interception::check() {
  checkLifetimes(Now);
  if (Now.IsFaulty)
    return;
  enterHandle(Now);
  if (Now.From.DemandsNothing)
    return;
  if (uint64_t Key = 0; !followPlan(Now, Key)) {
    checkInFull(Now);
    if (!Now.IsFaulty)
      makePlan(Now, Key);
  }
  if (!Now.Routine.IsCompute && !Now.Routine.IsTransfer)
    return;
  checkOverlaps(Now);
  checkWorkspace(Now);
  if (deep::isOn() && !Now.IsFaulty)
    deep::checkInputs(Now);
}

Interception::Interception(unsigned RoutineIndex, void *ReturnAddress,
                           std::span<const int64_t> Arguments) {
  const int SavedErrno = errno;
  const auto Caller = reinterpret_cast<uintptr_t>(ReturnAddress);
  Site *From = findSite(RoutineIndex, Caller);
  if (!From) {
    const api::Routine &Wanted = api::routines()[RoutineIndex];
    Real = findRealRoutine(Wanted.Symbol, Caller);
    constexpr int NotInitialized = 1;
    Refusal = Wanted.Returns == api::Result::Status ? NotInitialized : 0;
    if (!Real)
      dprintf(STDERR_FILENO, "cublas-shim: no loaded library has %s\n",
              Wanted.Symbol);
  } else if (IsInside || From->IsInternal) {
    Real = From->Real;
  } else {
    // A count lost to a race matters less than a locked instruction.
    From->Calls = From->Calls + 1;
    logReached(*From);
    new (&Now) Call(*From, Arguments);
    check();
    if (Now.IsFaulty && options().Reaction == OnFault::Skip) {
      Refusal = refuse(Now);
      leaveHandle(Now);
    } else {
      if (Now.Routine.IsCleanup)
        applyDestruction(Now);
      Real = From->Real;
      IsInside = IsChecked = true;
    }
  }
  errno = SavedErrno;
}

int Interception::finish(int Status) {
  if (!IsChecked)
    return Status;
  const int SavedErrno = errno;
  IsInside = false;
  if (Status == 0 || Now.Routine.Returns != api::Result::Status) {
    if (!Now.Routine.IsCompute)
      applyEffects(Now);
    if (deep::isOn())
      deep::noteOutputs(Now);
  }
  leaveHandle(Now);
  Status = checkStatus(Now, Status);
  errno = SavedErrno;
  return Status;
}

static bool IsForked;

[[gnu::constructor]] static void start() {
  const int SavedErrno = errno;
  logStart();
  pthread_atfork(nullptr, nullptr, [] {
    IsForked = true;
    takeCallCount();
  });
  // Registered this early, it runs after every library's destructors.
  on_exit(
      [](int, void *) {
        logCallCount(takeCallCount());
        if (!IsForked)
          checkLeaksAtExit();
      },
      nullptr);
  errno = SavedErrno;
}

} // namespace cublas_lint::runtime
