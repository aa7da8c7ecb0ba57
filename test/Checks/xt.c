// RUN: %check %s --decided
//
// cuBLASXt takes matrices on either side, and scalars on the host.
#include "Inputs/prelude.h"
#include <cublasXt.h>

void eitherSide(cublasXtHandle_t xt) {
  OK(cublasXtSgemm(xt, OP_N, OP_N, 4, 4, 4, &one, hostFloats(16), 4, deviceFloats(16), 4, &zero, hostFloats(16), 4));
}

void scalarOnDevice(cublasXtHandle_t xt, float *a, float *c) {
  OK(cublasXtSgemm(xt, OP_N, OP_N, 4, 4, 4, deviceFloats(1), a, 4, a, 4, &zero, c, 4));
  // CHECK: :[[@LINE-1]]:45: warning: 'deviceFloats(1)' is device memory, but cublasXtSgemm reads 'alpha' on the host [cublas-device-pointer]
}

void hostMatrixTooSmall(cublasXtHandle_t xt, float *a) {
  OK(cublasXtSgemm(xt, OP_N, OP_N, 4, 4, 4, &one, a, 4, a, 4, &zero, hostFloats(12), 4));
  // CHECK: :[[@LINE-1]]:70: warning: cublasXtSgemm writes 16 floats of 'C' (4 + 3*4), which holds 12 [cublas-buffer-overrun]
}

float callWaitsByItself(cublasXtHandle_t xt, float *a) {
  float *c;
  OK(cudaMallocHost((void **)&c, 64));
  OK(cublasXtSgemm(xt, OP_N, OP_N, 4, 4, 4, &one, a, 4, a, 4, &zero, c, 4));
  return c[0];
}
