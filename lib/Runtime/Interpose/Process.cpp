// Follows the life of the process, so that the log shows whether it is
// complete: a process that calls cuBLAS logs its start, and logs its counts
// when it exits.
#include "Runtime/Checks/Checks.h"
#include "Runtime/Support/Library.h"
#include "Runtime/Support/Modes.h"
#include "Runtime/Support/Options.h"

#include <cerrno>
#include <csignal>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace cublas_lint::runtime {

static bool IsForked;

/// Found early, since a signal handler may call the functions that use them.
static void (*RealExit)(int);
static int (*RealKill)(pid_t, int);

[[gnu::constructor]] static void start() {
  const int SavedErrno = errno;
  RealExit = reinterpret_cast<void (*)(int)>(findSymbol(RTLD_NEXT, "_exit"));
  RealKill =
      reinterpret_cast<int (*)(pid_t, int)>(findSymbol(RTLD_NEXT, "kill"));
  setMode(Mode::NonFinite, options().FindsNonFinite);
  logStart();
  pthread_atfork(nullptr, nullptr, [] {
    IsForked = true;
    takeCounts();
  });
  at_quick_exit(logExit);
  // Registered this early, it runs after every library's destructors.
  on_exit(
      [](int Status, void *) {
        if (!IsForked && Status != 0)
          checkRefusalAtFailure();
        if (!IsForked)
          checkLeaksAtExit();
        logExit();
      },
      nullptr);
  errno = SavedErrno;
}

// NOLINTBEGIN(readability-identifier-naming,*-parameter-name)

/// Python's multiprocessing ends its workers this way.
extern "C" [[gnu::visibility("default")]] void _exit(int Status) {
  logExit();
  if (RealExit)
    RealExit(Status);
  for (;;)
    syscall(SYS_exit_group, Status);
}

extern "C" [[gnu::visibility("default")]] void _Exit(int Status) noexcept {
  _exit(Status);
}

/// A program that dismisses its own workers has not been cut short.
extern "C" [[gnu::visibility("default")]] int kill(pid_t Process,
                                                   int Signal) noexcept {
  if (Signal == SIGTERM && Process > 0 && Process != getpid()) {
    const int SavedErrno = errno;
    logDismissal(Process);
    errno = SavedErrno;
  }
  return RealKill ? RealKill(Process, Signal)
                  : int(syscall(SYS_kill, Process, Signal));
}

// NOLINTEND(readability-identifier-naming,*-parameter-name)

} // namespace cublas_lint::runtime
