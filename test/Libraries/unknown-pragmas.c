// RUN: %check_flow %s
#include <cublas_v2.h>
#include <cuda_runtime.h>

static const float one = 1;

void mayGiveANameAnotherMeaning(cublasHandle_t h) {
  float x[8] = {0};
#pragma accelerate on_device(x)
  cublasSscal(h, 8, &one, x, 1);
}

void mayWriteWhatItNames(cublasHandle_t h) {
  float *x;
  cudaMalloc((void **)&x, 8 * sizeof *x);
  {
#pragma accelerate fill(x)
  }
  cublasSscal(h, 8, &one, x, 1);
  cudaFree(x);
}

void harmlessOnesHideNothing(cublasHandle_t h) {
  float x[8] = {0};
#pragma GCC diagnostic push
#pragma nv_diag_suppress 177
#pragma unroll
  for (int i = 0; i < 2; ++i)
    // CHECK: :[[@LINE+1]]:29: warning: {{.*}} [cublas-host-pointer]
    cublasSscal(h, 8, &one, x, 1);
#pragma GCC diagnostic pop
}
