// RUN: %check %s
//
// Scalars and results against the handle's pointer mode.
#include "Inputs/prelude.h"

#define HOST CUBLAS_POINTER_MODE_HOST
#define DEVICE CUBLAS_POINTER_MODE_DEVICE

void deviceScalarOnNewHandle(void) {
  OK(cublasSscal(newHandle(), 16, deviceFloats(1), deviceFloats(16), 1));
  // CHECK: :[[@LINE-1]]:35: warning: 'deviceFloats(1)' is device memory, but cublasSscal reads 'alpha' on the host: the handle's pointer mode is CUBLAS_POINTER_MODE_HOST [cublas-pointer-mode]
}

void hostResultInDeviceMode(void) {
  cublasHandle_t h = newHandle();
  float sum;
  OK(cublasSetPointerMode(h, DEVICE));
  OK(cublasSasum(h, 16, deviceFloats(16), 1, &sum));
  // CHECK: :[[@LINE-1]]:46: warning: '&sum' is host memory, but cublasSasum writes 'result' on the GPU: the handle's pointer mode is CUBLAS_POINTER_MODE_DEVICE [cublas-pointer-mode]
}

void switchedAndRestored(void) {
  cublasHandle_t h = newHandle();
  cublasPointerMode_t saved;
  float *x = deviceFloats(16);
  OK(cublasGetPointerMode(h, &saved));
  OK(cublasSetPointerMode(h, DEVICE));
  OK(cublasSnrm2(h, 16, x, 1, deviceFloats(1)));
  OK(cublasSetPointerMode(h, saved));
  OK(cublasSscal(h, 16, &one, x, 1));
}

static void norm(cublasHandle_t h, int n, const float *x, float *result) {
  OK(cublasSetPointerMode(h, DEVICE));
  if (n == 0)
    return;
  OK(cublasSnrm2(h, n, x, 1, result));
  OK(cublasSetPointerMode(h, HOST));
}
void earlyReturnSkipsTheReset(int n) {
  cublasHandle_t h = newHandle();
  norm(h, n, deviceFloats(n), deviceFloats(1));
  OK(cublasSscal(h, 16, &one, deviceFloats(16), 1));
  // CHECK: :[[@LINE-1]]:25: warning: '&one' is host memory, but cublasSscal reads 'alpha' on the GPU: the handle's pointer mode is CUBLAS_POINTER_MODE_DEVICE [cublas-pointer-mode]
}

void leftOverFromTheLastTurn(void) {
  cublasHandle_t h = newHandle();
  float *x = deviceFloats(16), *length = deviceFloats(1);
  for (int i = 0; i < 100; ++i) {
    OK(cublasSscal(h, 16, &one, x, 1));
    // CHECK: :[[@LINE-1]]:27: warning: '&one' is host memory, but cublasSscal reads 'alpha' on the GPU: the handle's pointer mode is CUBLAS_POINTER_MODE_DEVICE [cublas-pointer-mode]
    OK(cublasSetPointerMode(h, DEVICE));
    OK(cublasSnrm2(h, 16, x, 1, length));
  }
}

void eachHandleHasItsOwnMode(cublasHandle_t handles[2]) {
  for (int i = 0; i < 2; ++i)
    OK(cublasCreate(&handles[i]));
  OK(cublasSetPointerMode(handles[0], DEVICE));
  OK(cublasSasum(handles[0], 16, deviceFloats(16), 1, deviceFloats(1)));
  OK(cublasSasum(handles[1], 16, deviceFloats(16), 1, deviceFloats(1)));
  // CHECK: :[[@LINE-1]]:55: warning: 'deviceFloats(1)' is device memory, but cublasSasum writes 'result' on the host: the handle's pointer mode is CUBLAS_POINTER_MODE_HOST [cublas-pointer-mode]
}

void copiesShareTheMode(void) {
  cublasHandle_t h = newHandle(), copy = h;
  OK(cublasSetPointerMode(copy, DEVICE));
  OK(cublasSasum(h, 16, deviceFloats(16), 1, deviceFloats(1)));
}

void modeAndScalarChosenTogether(int resident) {
  cublasHandle_t h = newHandle();
  const float *alpha = resident ? deviceFloats(1) : &one;
  OK(cublasSetPointerMode(h, resident ? DEVICE : HOST));
  OK(cublasSscal(h, 16, alpha, deviceFloats(16), 1));
}

void pinnedSuitsBothModes(void) {
  cublasHandle_t h = newHandle();
  float *alpha, *x = deviceFloats(16);
  OK(cudaMallocHost((void **)&alpha, sizeof *alpha));
  *alpha = 2;
  OK(cublasSscal(h, 16, alpha, x, 1));
  OK(cublasSetPointerMode(h, DEVICE));
  OK(cublasSscal(h, 16, alpha, x, 1));
}

void modeOfUnknownHandle(cublasHandle_t h) {
  OK(cublasSasum(h, 16, deviceFloats(16), 1, deviceFloats(1)));
}

void modeSetOnUnknownHandle(cublasHandle_t h) {
  OK(cublasSetPointerMode(h, HOST));
  OK(cublasSasum(h, 16, deviceFloats(16), 1, deviceFloats(1)));
  // CHECK: :[[@LINE-1]]:46: warning: 'deviceFloats(1)' is device memory, but cublasSasum writes 'result' on the host: the handle's pointer mode is CUBLAS_POINTER_MODE_HOST [cublas-pointer-mode]
}

void configure(cublasHandle_t h);
void modeSetByUnknownFunction(void) {
  cublasHandle_t h = newHandle();
  configure(h);
  OK(cublasSasum(h, 16, deviceFloats(16), 1, deviceFloats(1)));
}

void scalarsOnBothSides(cublasHandle_t h, float *a, float *x, float *y) {
  OK(cublasSgemv(h, OP_N, 4, 4, deviceFloats(1), a, 4, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:33: warning: 'deviceFloats(1)' is device memory and '&zero' is host memory, but cublasSgemv takes 'alpha' and 'beta' on the same side [cublas-pointer-mode]
}

void rotationParameters(void) {
  OK(cublasSrotm(newHandle(), 16, deviceFloats(16), 1, deviceFloats(16), 1, deviceFloats(5)));
  // CHECK: :[[@LINE-1]]:77: warning: 'deviceFloats(5)' is device memory, but cublasSrotm reads 'param' on the host: the handle's pointer mode is CUBLAS_POINTER_MODE_HOST [cublas-pointer-mode]
}
