// A log that a kill cut short is never a pass, and every orderly end is one.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %compile %s -o program %with_doubles
// DEFINE: %{bare} = env LD_PRELOAD=%shim CUBLAS_SHIM_LOG

// RUN: for way in return _exit quick_exit; do %{bare}=whole.log ./program $way; done
// RUN: cublas-confirm --log whole.log 2>&1 | FileCheck %s --check-prefix=WHOLE
// WHOLE: No faults in 3 cuBLAS calls.

// RUN: %{bare}=killed.log ./program killed || true
// RUN: %exits 2 cublas-confirm --log killed.log 2>&1 | FileCheck %s
// CHECK:      error: the log is incomplete: a process was killed
// CHECK-NEXT: The run is incomplete, so it may hide faults.

// One rank of a job is killed, and its launcher does not say so.
// RUN: %exits 2 cublas-confirm --log whole.log --log killed.log 2>&1 | FileCheck %s
// RUN: %exits 2 cublas-confirm -- sh -c './program killed; ./program return' 2>&1 | FileCheck %s

// cublas-confirm is itself killed, between two programs.
// RUN: cublas-confirm --save-log job.log -- sh -c './program return; kill -9 $PPID' || true
// RUN: %exits 2 cublas-confirm --log job.log 2>&1 | FileCheck %s

// A program may dismiss its workers, if it is known to have succeeded.
// RUN: cublas-confirm -- ./program dismiss
// RUN: %{bare}=dismissed.log ./program dismiss
// RUN: %exits 2 cublas-confirm --log dismissed.log 2>&1 | FileCheck %s
#include "scenario.h"

#include <signal.h>
#include <string_view>
#include <sys/wait.h>
#include <unistd.h>

int main(int, char **words) {
  const std::string_view way = words[1];
  newHandle();
  if (way == "_exit")
    _exit(0);
  if (way == "quick_exit")
    quick_exit(0);
  if (way == "killed")
    raise(SIGKILL);
  if (way == "dismiss") {
    const pid_t worker = fork();
    if (worker == 0)
      newHandle(), raise(SIGSTOP), pause();
    waitpid(worker, nullptr, WUNTRACED);
    OK(kill(worker, SIGTERM) + kill(worker, SIGCONT));
    wait(nullptr);
  }
}
