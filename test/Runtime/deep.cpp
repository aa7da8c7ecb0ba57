// RUN: %compile %s -o %t %with_doubles
// RUN: env CUBLAS_SHIM_CUPTI=%doubles/libcuda.so.1 %expect %s --deep -- %t

// Without CUPTI the run is no pass.
// RUN: env CUBLAS_SHIM_CUPTI=%t.absent %exits 2 cublas-confirm --deep -- %t 2>&1 | FileCheck %s
// CHECK: error: the deep checks did not run: libcupti was not found
#include "scenario.h"

#include <setjmp.h>
#include <signal.h>

static cublasHandle_t h;

static void fill(float *x, int count, CUstream stream) {
  OK(cuMemsetD32Async((CUdeviceptr)x, 0, count, stream));
}

static void unwrittenInputs() {
  float *a = device(16);
  OK(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &zero, unwritten(16), 4));
  // fault: uninitialized-read: reads 'C' .* neither its first nor its last
  OK(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &one, unwritten(16), 4));
  float *half = unwritten(32);
  fill(half, 16, nullptr);
  OK(cublasSaxpy(h, 16, &one, half, 1, a, 1));
  OK(cublasSaxpy(h, 16, &one, half + 8, 1, a, 1));  // Perhaps padding.
  OK(cublasSaxpy(h, 16, &one, half + 16, 1, a, 1)); // fault: uninitialized-read: 'x'
}

static void pitches() {
  CUdeviceptr grid;
  size_t pitch;
  OK(cuMemAllocPitch(&grid, &pitch, 5 * sizeof(float), 3, sizeof(float)));
  float *a = (float *)grid;
  fill(a, pitch / sizeof(float) * 3, nullptr);
  OK(cublasSgemv(h, N, 5, 3, &one, a, pitch / sizeof(float), device(3), 1, &zero, device(5), 1));
  // fault: pitch-ignored: 20 bytes apart .* pitch of 512
  OK(cublasSgemv(h, N, 5, 3, &one, a, 5, device(3), 1, &zero, device(5), 1));
}

static void streamOrder() {
  float *x = device(32);
  CUstream own = newStream(), other = newStream(), blocking = newStream(0);
  CUevent done;
  OK(cuEventCreate(&done, 0));
  OK(cublasSetStream(h, own));
  fill(x, 16, other);
  OK(cublasSscal(h, 16, &one, x + 16, 1));
  OK(cublasSscal(h, 16, &one, x, 1)); // fault: stream-order: after a memset

  fill(x, 16, other);
  OK(cuEventRecord(done, other));
  OK(cuStreamWaitEvent(own, done, 0));
  OK(cublasSscal(h, 16, &one, x, 1));

  fill(x, 16, other);
  OK(cuStreamSynchronize(other));
  OK(cublasSscal(h, 16, &one, x, 1));

  OK(cublasSetStream(h, other));
  OK(cublasSscal(h, 16, &one, x, 1)); // fault: stream-order: after a cuBLAS call
  OK(cuCtxSynchronize());

  // The legacy stream waits for blocking streams, and only for those.
  OK(cublasSetStream(h, nullptr));
  fill(x, 16, blocking);
  OK(cublasSscal(h, 16, &one, x, 1));
  fill(x + 16, 16, other);
  OK(cublasSscal(h, 16, &one, x + 16, 1)); // fault: stream-order: after a memset
  OK(cuCtxSynchronize());

  // A memset with no stream returns before it has written.
  OK(cublasSetStream(h, blocking));
  OK(cuMemsetD32((CUdeviceptr)x, 0, 32));
  OK(cublasSscal(h, 16, &one, x, 1));
  OK(cublasSetStream(h, own));
  OK(cublasSscal(h, 16, &one, x + 16, 1)); // fault: stream-order: after a memset
  OK(cuCtxSynchronize());
}

static sigjmp_buf recovery;

static void hostAccesses() {
  const int count = 1 << 14;
  float *x = device(count), result;
  volatile float *copy = pinned(count);
  CUstream own = newStream(), other = newStream();
  OK(cublasGetVectorAsync(count, 4, x, 1, (float *)copy, 1, own));
  OK(cuStreamSynchronize(own));
  result = copy[count / 2];

  OK(cublasGetVectorAsync(count, 4, x, 1, (float *)copy, 1, own));
  OK(cuStreamSynchronize(other));
  result = copy[count / 2]; // fault: missing-sync: 'hostPtr' of cublasGetVectorAsync

  // A result on the host waits for the handle's stream.
  OK(cublasSetStream(h, own));
  OK(cublasSscal(h, count, &one, (float *)copy, 1));
  OK(cublasSasum(h, count, x, 1, &result));
  result = copy[count / 2];

  OK(cublasSscal(h, count, &one, x, 1));
  OK(cuMemcpyAsync((CUdeviceptr)copy, (CUdeviceptr)x, count * 4, own));
  result = copy[count / 2]; // fault: missing-sync: 'x' of cublasSscal

  // The program's own handler still gets the faults that are not the shim's.
  if (!sigsetjmp(recovery, 1))
    result = ((volatile float *)x)[1]; // fault: device-pointer: 'x' of cublasSscal
}

int main(int argc, char **) {
  signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
  start();
  h = newHandle();
  for (auto *scenario : {unwrittenInputs, pitches, streamOrder, hostAccesses})
    scenario();
  OK(cuCtxSynchronize());
}
