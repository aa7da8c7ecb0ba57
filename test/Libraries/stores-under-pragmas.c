// RUN: %check %s
//
// The statement under an unknown pragma may assign what the pragma names.
#include "../Checks/Inputs/prelude.h"

void allocates(cublasHandle_t h) {
  float *x = NULL;
#pragma accelerate watch(x)
  OK(cudaMalloc((void **)&x, 32));
  OK(cublasSscal(h, 8, &one, x, 1));
}

void assigns(cublasHandle_t h) {
  float *x = hostFloats(8);
#pragma accelerate watch(x)
  x = deviceFloats(8);
  OK(cublasSscal(h, 8, &one, x, 1));
}

void onlyReads(cublasHandle_t h) {
  float *x = deviceFloats(4);
#pragma accelerate watch(x)
  OK(cudaMemset(x, 0, 16));
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cublas-buffer-overrun]
  OK(cublasSscal(h, 8, &one, x, 1));
}
