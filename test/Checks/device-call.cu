// RUN: %check %s -- -fgpu-defer-diag
//
// cuBLAS has no device-side library.
#include "Inputs/prelude.h"

__global__ void inKernel(cublasHandle_t h, float *x, int *failed) {
  *failed = cublasSscal(h, 16, x, x + 1, 1);
  // CHECK: :[[@LINE-1]]:13: warning: cublasSscal is called from device code, but cuBLAS can only be called from the host [cublas-device-call]
}

__device__ bool inDeviceFunction(cublasHandle_t *h) {
  return cublasCreate(h) == CUBLAS_STATUS_SUCCESS;
  // CHECK: :[[@LINE-1]]:10: warning: cublasCreate is called from device code, but cuBLAS can only be called from the host [cublas-device-call]
}

template <typename T> __global__ void inTemplate(cublasHandle_t h, T *x, int *failed) {
  *failed = cublasSscal(h, 16, x, x + 1, 1);
  // CHECK: :[[@LINE-1]]:13: warning: cublasSscal is called from device code, but cuBLAS can only be called from the host [cublas-device-call]
}
void launch(cublasHandle_t h, float *x, int *failed) { inTemplate<<<1, 1>>>(h, x, failed); }

__host__ __device__ int onEitherSide(cublasHandle_t h, float *x) {
#ifdef __CUDA_ARCH__
  return 0;
#else
  return cublasSscal(h, 16, &one, x, 1);
#endif
}
