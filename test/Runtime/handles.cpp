// RUN: %compile %s -o %t %with_doubles
// RUN: %expect %s --on-fault=skip -- %t
#include "scenario.h"

#include <pthread.h>

static float *x, *y;

static void lifetime() {
  cublasHandle_t h = newHandle();
  OK(cublasDestroy(h));
  cublasSscal(h, 4, &one, x, 1);       // fault: handle-lifetime: already destroyed
  cublasDestroy(h);                    // fault: handle-lifetime: already destroyed
  cublasSscal(nullptr, 4, &one, x, 1); // fault: handle-lifetime: not a cuBLAS handle that was created
  cublasSscal((cublasHandle_t)&h, 4, &one, x, 1); // fault: handle-lifetime: not a cuBLAS handle

  // A new handle at an old address starts with the default pointer mode.
  h = newHandle();
  OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasDestroy(h));
  OK(cublasSscal(newHandle(), 4, &one, x, 1));
}

static void churnAndLeaks() {
  cublasHandle_t h, pool[40];
  for (int turn = 0; turn < 40; ++turn) {
    OK(cublasCreate(&h)); // fault: handle-churn: 32 handles
    OK(cublasDestroy(h));
  }
  for (int turn = 0; turn < 4; ++turn)
    OK(cublasDestroy(newHandle()));
  for (cublasHandle_t &each : pool)
    OK(cublasSscal(each = newHandle(), 4, &one, x, 1));
  for (cublasHandle_t each : pool)
    OK(cublasSscal(each, 4, &one, x, 1));
  static cublasHandle_t cached;
  for (int turn = 0; turn < 5; ++turn) {
    OK(cublasCreate(&cached)); // fault: handle-lifetime: 4 handles .* never destroyed
    OK(cublasSscal(cached, 4, &one, x, 1));
  }
}

static void workspace() {
  cublasHandle_t h = newHandle();
  char *scratch = device<char>(1 << 20);
  OK(cublasSetWorkspace(h, scratch, 1 << 20));
  OK(cublasSetStream(h, newStream())); // fault: workspace-reset: cublasSscal ran without it
  OK(cublasSscal(h, 4, &one, x, 1));

  OK(cublasSetWorkspace(h, scratch, 1 << 20));
  OK(cublasSetStream(h, nullptr));
  OK(cublasSetWorkspace(h, scratch, 1 << 20));
  OK(cublasSscal(h, 4, &one, x, 1));

  OK(cuMemFree((CUdeviceptr)scratch));
  cublasSgemv(h, N, 2, 2, &one, x, 2, x, 1, &zero, y, 1); // fault: use-after-free: workspace
  cublasSetWorkspace(h, host<char>(4096), 4096);          // fault: host-pointer: 'workspace'
}

static cublasHandle_t shared;

static void onAnotherThread(void *(*work)(void *), void *argument) {
  pthread_t thread;
  OK(pthread_create(&thread, nullptr, work, argument));
  OK(pthread_join(thread, nullptr));
}

static void *setAndUse(void *stream) {
  start();
  OK(cublasSetStream(shared, (CUstream)stream));
  OK(cublasSscal(shared, 4, &one, x, 1));
  return nullptr;
}

static void threads() {
  shared = newHandle();
  CUstream mine = newStream(), theirs = newStream();
  for (int turn = 0; turn < 5; ++turn) { // As under a lock.
    setAndUse(mine);
    onAnotherThread(setAndUse, theirs);
  }
  for (int turn = 0; turn < 5; ++turn) {
    OK(cublasSetStream(shared, mine));
    onAnotherThread(setAndUse, theirs);
    OK(cublasSscal(shared, 4, &one, y, 1)); // fault: shared-handle: changed the handle's stream
  }
}

int main() {
  start();
  x = device(4), y = device(4);
  for (auto *scenario : {lifetime, churnAndLeaks, workspace, threads})
    scenario();
  OK(cuCtxSynchronize());
}
