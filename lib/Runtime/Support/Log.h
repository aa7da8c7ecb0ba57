// Writes what the shim sees: JSON lines for cublas-confirm, or text on stderr.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_LOG_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_LOG_H

#include "Runtime/Support/Site.h"

#include <cstdarg>

namespace cublas_lint::runtime {

enum class Weight : uint8_t {
  Fault,
  /// A correct program may do this too, so it only confirms a static finding.
  Evidence,
  /// Something could not be checked, so silence about it proves nothing.
  Unchecked,
};

struct Observation {
  Weight Kind = Weight::Fault;
  const char *Check = "";
  const Site *Call; ///< The call that it is about.
  /// The instruction after the host access or graph launch that is at fault; 0
  /// if the call itself is.
  uintptr_t Access = 0;
  bool IsInSignalHandler = false;
  /// For a call that has returned, its stack if that was kept.
  const Stack *PastStack = nullptr;
  bool IsPast = false; ///< The call has returned, and its stack is gone.
  const char *Operand = "", *OtherOperand = "";
  const Site *Cause = nullptr;
  const char *CauseText = "";
};

/// Logs \p Seen unless it was logged before, and aborts on a fault if the
/// options say so. The record has been written when this returns.
[[gnu::cold, gnu::format(printf, 2, 3)]] void observe(const Observation &Seen,
                                                      const char *Format, ...);
[[gnu::format(printf, 2, 0)]] void
observeList(const Observation &Seen, const char *Format, va_list Arguments);

/// The stack is read for this many calls from a site, to tell its callers
/// apart.
inline constexpr unsigned UnwoundRepeats = 64;

/// Starts the log, if no other process has.
void logStart();
[[gnu::cold]] void logReached(const Site &Call);
/// The counts of this process, if it has called cuBLAS. A signal handler may
/// call this, and the next.
void logExit();
/// This process is telling \p Process to end.
void logDismissal(int Process);
/// \p Failure is empty if the deep checks are running.
void logDeepMode(const char *Failure);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_LOG_H
