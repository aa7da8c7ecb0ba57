// Runs a program under the shim.

#ifndef CUBLAS_LINT_CONFIRM_LAUNCH_H
#define CUBLAS_LINT_CONFIRM_LAUNCH_H

#include "Confirm/Log.h"

namespace cublas_lint::confirm {

struct LaunchOptions {
  std::string Shim, Log;
  std::string OnFault; ///< "log", "skip" or "abort".
  bool IsDeep = false;
  bool PageableAccess = false;
  bool FindsNonFinite = false;
  bool FollowsPools = true;
  /// Keeps stdout for the report.
  bool OutputToStderr = false;
};

/// The shim in the lib folder beside this program's.
llvm::Expected<std::string> findShim(const char *Argv0);

/// Waits for the program. An interrupt ends the program, not the caller.
llvm::Expected<Ending> launch(llvm::ArrayRef<std::string> Command,
                              const LaunchOptions &Options);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_LAUNCH_H
