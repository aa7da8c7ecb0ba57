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

/// Asking the C library for errno's address would touch two more pages.
static int &threadErrno() {
  static thread_local int *Address;
  if (!Address) [[unlikely]]
    Address = &errno;
  return *Address;
}

bool isInsideCublas() { return IsInside; }

[[gnu::cold, gnu::noinline]] static void checkInFull(Call &Now,
                                                     uint64_t PlanKey) {
  const int64_t Groups = Now.value(Now.Routine.GroupCount).value_or(1);
  int64_t FirstEntry = 0;
  do {
    Now.HasSizes = checkValues(Now);
    checkOperands(Now);
    checkBatches(Now);
    FirstEntry += checkTables(Now, FirstEntry);
  } while (!Now.IsFaulty && ++Now.Group < Groups);
  Now.Group = 0;
  if (!Now.IsFaulty)
    makePlan(Now, PlanKey);
}

void Interception::check() {
  checkLifetimes(Now);
  if (Now.IsFaulty) [[unlikely]]
    return;
  enterHandle(Now);
  if (Now.Brief.DemandsNothing)
    return;
  if (uint64_t Key = 0; !followPlan(Now, Key))
    checkInFull(Now, Key);
  if (!Now.Brief.IsCompute && !Now.Brief.IsTransfer)
    return;
  checkOverlaps(Now);
  checkWorkspace(Now);
  if (deep::isOn() && !Now.IsFaulty)
    deep::checkInputs(Now);
}

[[gnu::cold, gnu::noinline]] void
Interception::passUnchecked(unsigned RoutineIndex, uintptr_t Caller) {
  const api::Routine &Wanted = api::routines()[RoutineIndex];
  Real = findRealRoutine(Wanted.Symbol, Caller);
  constexpr int NotInitialized = 1;
  Refusal = Wanted.Returns == api::Result::Status ? NotInitialized : 0;
  if (!Real)
    dprintf(STDERR_FILENO, "cublas-shim: no loaded library has %s\n",
            Wanted.Symbol);
}

Interception::Interception(unsigned RoutineIndex, void *ReturnAddress,
                           std::span<const int64_t> Arguments) {
  const int SavedErrno = threadErrno();
  const auto Caller = reinterpret_cast<uintptr_t>(ReturnAddress);
  Site *From = findSite(RoutineIndex, Caller);
  if (!From) {
    passUnchecked(RoutineIndex, Caller);
  } else if (IsInside || From->IsInternal) {
    Real = From->Real;
  } else [[likely]] {
    // A count lost to a race matters less than a locked instruction.
    From->Calls = From->Calls + 1;
    if (From->Calls <= UnwoundRepeats)
      logReached(*From);
    new (&Now) Call(*From, Arguments);
    check();
    if (Now.IsFaulty && options().Reaction == OnFault::Skip) {
      Refusal = refuse(Now);
      leaveHandle(Now);
    } else {
      applyDestruction(Now);
      Real = From->Real;
      IsInside = IsChecked = true;
    }
  }
  threadErrno() = SavedErrno;
}

int Interception::finish(int Status) {
  if (!IsChecked) [[unlikely]]
    return Status;
  const int SavedErrno = threadErrno();
  IsInside = false;
  if (Status == 0 || !Now.Brief.ReturnsStatus) [[likely]] {
    applyEffects(Now);
    if (deep::isOn())
      deep::noteOutputs(Now);
  }
  leaveHandle(Now);
  Status = checkStatus(Now, Status);
  threadErrno() = SavedErrno;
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
