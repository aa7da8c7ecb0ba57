// The shim leaves the program's behaviour alone, and survives what it does.
// RUN: %compile %s -o %t %with_doubles
// RUN: %expect %s -- %t

#include "scenario.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static cublasHandle_t h;
static float *x, *onHost;

static void keepsErrno() {
  errno = EDOM;
  cublasSscal(h, 4, &one, (float *)64, 1); // fault: use-after-free: 'x'
  REQUIRE(errno == EDOM);
  CublasDoubleHook = [](const char *) { return errno = ERANGE, 13; };
  REQUIRE(cublasSscal(h, 4, &one, x, 1) == 13 && errno == ERANGE);
}

static void reportsFailures() {
  CublasDoubleHook = [](const char *) { return 15; };
  cublasSscal(h, 4, &one, x, 1); // fault: unchecked-status: returned CUBLAS_STATUS_NOT_SUPPORTED
  // One fault is one report, and a query may be answered with no.
  cublasSscal(h, 5, &one, x, 1); // fault: buffer-overrun: 'x'
  cublasSetAtomicsMode(h, CUBLAS_ATOMICS_ALLOWED);
  // A call that failed has changed nothing.
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  CublasDoubleHook = nullptr;
  OK(cublasSscal(h, 4, &one, x, 1));
}

static void ignoresCallsWithinCublas() {
  CublasDoubleHook = [](const char *symbol) {
    return strcmp(symbol, "cublasSscal_v2") ? 0 : (int)cublasScopy(nullptr, 4, onHost, 1, onHost, 1);
  };
  OK(cublasSscal(h, 4, &one, x, 1));
}

static void seesAChangeDuringAnotherThreadsCall() {
  CublasDoubleHook = [](const char *symbol) {
    pthread_t thread;
    auto change = [](void *) -> void * {
      OK(cublasSetStream(h, newStream())); // fault: shared-handle: another thread is using
      return nullptr;
    };
    return strcmp(symbol, "cublasSscal_v2") ? 0 : pthread_create(&thread, nullptr, change, nullptr) + pthread_join(thread, nullptr);
  };
  OK(cublasSscal(h, 4, &one, x, 1));
}

static void *work(void *) {
  cublasHandle_t own = newHandle();
  for (int turn = 0; turn < 2000; ++turn) {
    cublasLtMatrixLayout_t layout;
    OK(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 1, 1, 1));
    OK(cublasLtMatrixLayoutDestroy(layout));
    OK(cublasSetPointerMode(own, cublasPointerMode_t(turn % 2)));
    OK(cublasSscal(own, 4, turn % 2 ? x : &one, x, 1));
    cublasSswap(own, 4, onHost, 1, x, 1); // fault: host-pointer: 'x'
  }
  OK(cublasDestroy(own));
  return nullptr;
}

static void survivesThreadsAndForks() {
  pthread_t threads[4];
  for (pthread_t &each : threads)
    OK(pthread_create(&each, nullptr, work, nullptr));
  for (int child = 0; child < 8; ++child) {
    if (fork() == 0) {
      OK(chdir("/"));
      closefrom(3);
      cublasSetStream(nullptr, nullptr); // fault: handle-lifetime: 'handle'
      exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
  }
  for (pthread_t each : threads)
    OK(pthread_join(each, nullptr));
}

int main() {
  start();
  h = newHandle(), x = device(4), onHost = host(4);
  for (auto *scenario : {keepsErrno, reportsFailures, ignoresCallsWithinCublas, seesAChangeDuringAnotherThreadsCall, survivesThreadsAndForks}) {
    scenario();
    CublasDoubleHook = nullptr;
  }
}
