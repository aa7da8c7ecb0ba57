// RUN: %check %s
//
// A cuBLAS status is not a cudaError_t.
#include "Inputs/prelude.h"

void stored(cublasHandle_t h, float *x) {
  cudaError_t error = cublasSscal(h, 16, &one, x, 1);
  // CHECK: :[[@LINE-1]]:23: warning: the cublasStatus_t of cublasSscal is used as a cudaError_t, whose values mean other things [cublas-status-type]
  OK(error);
}

void checkCuda(cudaError_t error);
void passed(cublasHandle_t h, float *x) {
  checkCuda(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:13: warning: the cublasStatus_t of cublasSscal is used as a cudaError_t, whose values mean other things [cublas-status-type]
}

cudaError_t returned(cublasHandle_t h, float *x) {
  return cublasSscal(h, 16, &one, x, 1);
  // CHECK: :[[@LINE-1]]:10: warning: the cublasStatus_t of cublasSscal is used as a cudaError_t, whose values mean other things [cublas-status-type]
}

#define CUDA_OK(call)                                                          \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess)                                                  \
      puts(cudaGetErrorString(error));                                         \
  } while (0)
void checkedByTheWrongMacro(cublasHandle_t h, float *x) {
  CUDA_OK(cudaMemset(x, 0, 64));
  CUDA_OK(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:3: warning: the cublasStatus_t of cublasSscal is used as a cudaError_t, whose values mean other things [cublas-status-type]
}

void described(cublasStatus_t status) {
  puts(cudaGetErrorString(status));
  // CHECK: :[[@LINE-1]]:27: warning: a cublasStatus_t is used as a cudaError_t, whose values mean other things [cublas-status-type]
}

int comparedWithCudaError(cublasStatus_t status) {
  return status == cudaErrorMemoryAllocation;
  // CHECK: :[[@LINE-1]]:10: warning: a cublasStatus_t is used as a cudaError_t, whose values mean other things [cublas-status-type]
}

int keptInInt(cublasHandle_t h, float *x) {
  int status = cublasSscal(h, 16, &one, x, 1);
  return status != 0;
}

cudaError_t mapped(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}
