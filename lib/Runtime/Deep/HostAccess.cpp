#include "Runtime/Deep/HostAccess.h"

#include "Runtime/Deep/Deep.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Host.h"

#include <cerrno>
#include <cinttypes>
#include <csignal>
#include <iterator>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <utility>

namespace cublas_lint::runtime::deep {

constinit thread_local bool IsInsideDriver = false;

namespace {

struct Guard {
  uint64_t Begin, Bytes;
  bool IsActive;
  Write Result;
};

constinit Guard Guards[64] = {};
struct sigaction ProgramsHandler;

} // namespace

static void release(Guard &Held) {
  mprotect(reinterpret_cast<void *>(Held.Begin), Held.Bytes,
           PROT_READ | PROT_WRITE);
  Held.IsActive = false;
}

void releaseAwaitedGuards() {
  for (Guard &Each : Guards)
    if (Each.IsActive && isAwaited(Each.Result.When))
      release(Each);
}

/// Returns whether the access can be tried again.
static bool handleAccess(uint64_t Address, uintptr_t Instruction) {
  const bool IsProgram = !IsInsideDriver && !IsInsideCublas;
  const Lock Held;
  auto Report = [&](const Write &Result, const char *Check, const char *Why) {
    if (IsProgram)
      observe({.Check = Check,
               .Call = Result.Call,
               .Access = Instruction + 1,
               .IsInSignalHandler = true,
               .Operand = Result.Operand,
               .Cause = Result.Call,
               .CauseText = "written by this call"},
              "the host touches '%s' of %s at %#" PRIx64 ", %s", Result.Operand,
              Result.Call->Routine->Name, Address, Why);
  };
  bool WasGuarded = false;
  for (Guard &Each : Guards) {
    if (Address - Each.Begin >= Each.Bytes)
      continue;
    WasGuarded = true;
    if (Each.IsActive) {
      release(Each);
      Report(Each.Result, check::MissingSync, "without having waited for it");
      return true;
    }
  }
  // Another thread may have lifted the guard since this one faulted.
  static thread_local uint64_t Retried;
  if (WasGuarded && std::exchange(Retried, Address) != Address)
    return true;
  if (const Write *Result = findResult({int64_t(Address), 1});
      Result && Result->IsOnDevice)
    Report(*Result, check::DevicePointer, "which is device memory");
  return false;
}

[[maybe_unused]] static void onFault(int Signal, siginfo_t *Info, void *State) {
#if defined(__x86_64__)
  const int SavedErrno = errno;
  const bool CanGoOn =
      isOn(Mode::Deep) && Info->si_code > 0 &&
      handleAccess(
          reinterpret_cast<uint64_t>(Info->si_addr),
          static_cast<ucontext_t *>(State)->uc_mcontext.gregs[REG_RIP]);
  errno = SavedErrno;
  if (CanGoOn)
    return;
#endif
  if (ProgramsHandler.sa_handler == SIG_DFL ||
      ProgramsHandler.sa_handler == SIG_IGN ||
      ProgramsHandler.sa_flags & SA_RESETHAND) {
    sigaction(Signal, &ProgramsHandler, nullptr);
    if (Info->si_code <= 0) // It was sent, and will not come again by itself.
      raise(Signal);
  } else if (ProgramsHandler.sa_flags & SA_SIGINFO) {
    ProgramsHandler.sa_sigaction(Signal, Info, State);
  } else {
    ProgramsHandler.sa_handler(Signal);
  }
}

void watchHostAccesses() {
  // On Arm the GPU may share the host's page tables, and so its protection.
#if defined(__x86_64__)
  struct sigaction Own = {};
  Own.sa_sigaction = onFault;
  Own.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &Own, &ProgramsHandler);
#endif
}

void guard(const Write &Result) {
  const uint64_t Page = getpagesize();
  const uint64_t Begin = (Result.Bytes.Begin + Page - 1) / Page * Page;
  const uint64_t End =
      (Result.Bytes.Begin + Result.Bytes.RunBytes) / Page * Page;
  struct sigaction Current;
  sigaction(SIGSEGV, nullptr, &Current);
  if (Begin >= End || isOnStack(Begin) || Current.sa_sigaction != onFault)
    return;
  for (Guard &Each : Guards)
    if (Each.IsActive && Each.Begin < End && Begin < Each.Begin + Each.Bytes)
      release(Each);
  Guard *Free = std::ranges::find(Guards, false, &Guard::IsActive);
  if (Free != std::end(Guards) &&
      mprotect(reinterpret_cast<void *>(Begin), End - Begin, PROT_NONE) == 0)
    *Free = {Begin, End - Begin, true, Result};
}

} // namespace cublas_lint::runtime::deep
