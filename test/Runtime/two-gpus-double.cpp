// This needs two GPUs, and has only ever run against the driver's test double.
// RUN: %compile %s -o %t %with_doubles
// RUN: env DRIVER_DOUBLE_HAS_TWO_GPUS=1 %expect %s -- %t
#include "scenario.h"

static CUcontext select(int device) {
  CUcontext context;
  OK(cuDevicePrimaryCtxRetain(&context, device));
  OK(cuCtxSetCurrent(context));
  return context;
}

int main() {
  start();
  CUcontext firstContext = select(0);
  cublasHandle_t first = newHandle();
  CUstream firstStream = newStream();
  float *onFirst = device(1024), *shared = managed(4), *onHost = pinned(4);
  select(1);
  cublasHandle_t second = newHandle();
  float *x = device(4), *y = device(4);

  OK(cublasSscal(second, 4, &one, x, 1));
  OK(cublasScopy(second, 4, shared, 1, onHost, 1));
  OK(cublasGetVector(4, 4, onFirst, 1, onHost, 1));
  cublasSscal(first, 4, &one, x, 1); // fault: wrong-device: device 1 current, but its handle was created on device 0
  for (int turn = 0; turn < 101; ++turn)
    // fault: wrong-device: 'x' .* memory of device 0, to which the current device 1 has no peer access
    cublasSscal(second, 4, &one, turn == 100 ? onFirst : x, 1);

  OK(cublasSetWorkspace(second, onFirst, 4096));
  cublasSgemv(second, N, 2, 2, &one, x, 2, x, 1, &zero, y, 1); // fault: wrong-device: 'workspace'

  OK(cublasSetStream(second, firstStream));
  cublasSscal(second, 4, &one, x, 1); // fault: wrong-device: its stream belongs to device 0
  OK(cublasSetStream(second, newStream()));

  OK(cuCtxEnablePeerAccess(firstContext, 0));
  OK(cublasSscal(second, 4, &one, onFirst, 1));
}
