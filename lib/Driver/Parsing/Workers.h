// Jobs in processes of their own, so that a crash or a hang loses only one.

#ifndef CUBLAS_LINT_DRIVER_PARSING_WORKERS_H
#define CUBLAS_LINT_DRIVER_PARSING_WORKERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

struct Outcome {
  std::string Bytes;
  /// "crashed (Segmentation fault)"; empty if the job returned Bytes.
  std::string Failure;
  bool TimedOut = false;
};

struct Workers {
  /// 0 runs the jobs in this process.
  unsigned Count = 1;
  /// Of processor time for one job, so that a busy machine changes no result.
  unsigned Seconds = 600;
  bool ShowProgress = false;

  /// Runs Job once for each of Names, which label the progress. A job sees the
  /// caller's memory as it is now, and cannot change it. The caller must have
  /// no other thread.
  std::vector<Outcome> run(llvm::StringRef Activity,
                           llvm::ArrayRef<std::string> Names,
                           llvm::function_ref<std::string(size_t)> Job) const;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PARSING_WORKERS_H
