// The shim's settings, read once from the environment.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_OPTIONS_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_OPTIONS_H

#include <climits>
#include <cstdint>

namespace cublas_lint::runtime {

enum class OnFault : uint8_t { Log, Skip, Abort };

struct Options {
  char LogPath[PATH_MAX]; ///< Absolute. Empty: faults go to stderr as text.
  OnFault Reaction;
  bool PageableAccess; ///< The GPU may use ordinary host memory.
  bool FindsNonFinite;
  bool FollowsPools;
  bool IsLaunched; ///< cublas-confirm will add an "end" record to the log.
};

[[gnu::cold]] const Options &options();

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_OPTIONS_H
