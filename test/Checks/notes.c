// RUN: %check %s
//
// Notes lead from a finding to its cause.
#include "Inputs/prelude.h"

static void scale(cublasHandle_t h, float *x) { OK(cublasSscal(h, 16, &one, x, 1)); }
void allocationAndCaller(cublasHandle_t h) {
  float *values = calloc(16, sizeof(float));
  scale(h, values);
  // CHECK: :[[@LINE-4]]:77: warning: {{.*}} [cublas-host-pointer]
  // CHECK-DAG: :[[@LINE-3]]:19: note: allocated by calloc here
  // CHECK-DAG: :[[@LINE-3]]:{{[0-9]+}}: note: passed from here
}

void deviceCopy(cublasHandle_t h) {
  float values[16] = {1}, *uploaded = deviceFloats(16);
  OK(cudaMemcpy(uploaded, values, sizeof values, cudaMemcpyHostToDevice));
  OK(cublasSscal(h, 16, &one, values, 1));
  // CHECK: :[[@LINE-1]]:31: warning: {{.*}} [cublas-host-pointer]
  // CHECK: :[[@LINE-3]]:{{[0-9]+}}: note: its device copy is 'uploaded'
}

void modeSetting(cublasHandle_t h, float *x) {
  OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:25: warning: {{.*}} [cublas-pointer-mode]
  // CHECK: :[[@LINE-3]]:6: note: the pointer mode is set here
}

void release(cublasHandle_t h) {
  float *x = deviceFloats(16);
  OK(cudaFree(x));
  OK(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:31: warning: {{.*}} [cublas-use-after-free]
  // CHECK: :[[@LINE-3]]:6: note: freed here
}

int overwriting(cublasHandle_t h, float *x) {
  int status = cublasSscal(h, 16, &one, x, 1);
  status = 0;
  // CHECK: :[[@LINE-2]]:16: warning: {{.*}} [cublas-unchecked-status]
  // CHECK: :[[@LINE-2]]:{{[0-9]+}}: note: overwritten here
  return status;
}
