// What syntax alone decides is found in a template that is never instantiated,
// and is reported once where the interpreter finds it too.
// RUN: %check %s
#include <cublas_v2.h>
#include <cuda_runtime.h>

template <class T> void dropped(cublasHandle_t h, T *x, const T *a, bool twice) {
  // CHECK: :[[@LINE+1]]:3: warning: the status of cublasSscal is dropped [cublas-unchecked-status]
  cublasSscal(h, 4, a, x, 1);
  if (twice)
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} [cublas-unchecked-status]
    cublasSscal(h, 4, a, x, 1);
  (void)cublasSscal(h, 4, a, x, 1);
  if (({ cublasSscal(h, 4, a, x, 1); }))
    return;
  cublasDestroy(h);
}

template <class T> struct Layer {
  cublasStatus_t apply(cublasHandle_t h, const T *k, const T *a, T *y) {
    // CHECK: :[[@LINE+2]]:46: warning: 'T' is a character (code 84), but cublasSgemv takes a cublasOperation_t for 'trans' [cublas-char-argument]
    // CHECK-FIXES: (cublasOperation_t)CUBLAS_OP_T, 4, 4
    return cublasSgemv(h, (cublasOperation_t)'T', 4, 4, k, a, 4, a, 1, k, y, 1);
  }
};

template <class T> bool compared(cublasHandle_t h, T *x, const T *a) {
  const auto status = cublasSscal(h, 4, a, x, 1);
  // CHECK: :[[@LINE+1]]:7: warning: the cublasStatus_t of cublasSscal is used as a cudaError_t{{.*}} [cublas-status-type]
  if (status != cudaSuccess)
    return false;
  return cublasSscal(h, 4, a, x, 1) == CUBLAS_STATUS_SUCCESS;
}

template <int N> cublasStatus_t onTheStack(cublasHandle_t h, float *device) {
  float x[N], two = 2;
  x[0] = 1;
  cudaMemcpy(device, &x[0], sizeof x, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE+2]]:34: warning: 'x' is host memory, but cublasSaxpy reads 'x' on the GPU [cublas-host-pointer]
  // CHECK: :[[@LINE-4]]:9: note: 'x' is a local variable, declared here
  return cublasSaxpy(h, N, &two, x, 1, device, 1);
}

template <int N> cublasStatus_t registered(cublasHandle_t h) {
  float x[N] = {}, two = 2;
  cudaHostRegister(x, sizeof x, cudaHostRegisterDefault);
  return cublasSscal(h, N, &two, x, 1);
}

template <int N> cublasStatus_t offloaded(cublasHandle_t h) {
  float x[N] = {}, two = 2;
  cublasStatus_t status;
#pragma acc data copy(x)
#pragma acc host_data use_device(x)
  status = cublasSscal(h, N, &two, x, 1);
  return status;
}

template <class T> void instantiated(cublasHandle_t h) {
  T x[4] = {}, two = 2;
  // CHECK: :[[@LINE+3]]:3: warning: {{.*}} [cublas-unchecked-status]
  // CHECK: :[[@LINE+2]]:18: warning: {{.*}} [cublas-char-argument]
  // CHECK: :[[@LINE+1]]:29: warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, 'n', &two, x, 1);
}
template void instantiated<float>(cublasHandle_t);
