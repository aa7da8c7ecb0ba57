// RUN: %check %s
//
// Device memory where the host reads or writes.
#include "Inputs/prelude.h"

void copyOnTheDevice(void) {
  OK(cublasGetVector(16, sizeof(float), deviceFloats(16), 1, deviceFloats(16), 1));
}

void roundTrip(void) {
  float *host = hostFloats(16), *device = deviceFloats(16);
  OK(cublasSetMatrix(4, 4, sizeof(float), host, 4, device, 4));
  OK(cublasGetMatrix(4, 4, sizeof(float), device, 4, host, 4));
}

void solveInfoOnDevice(cublasHandle_t h, const float **a, float **b) {
  OK(cublasSgetrsBatched(h, OP_N, 4, 1, a, 4, NULL, b, 4, deviceBytes(4), 1));
  // CHECK: :[[@LINE-1]]:59: warning: 'deviceBytes(4)' is device memory, but cublasSgetrsBatched writes 'info' on the host [cublas-device-pointer]
}

int solveInfoOnHost(cublasHandle_t h, const float **a, float **b) {
  int info;
  OK(cublasSgetrsBatched(h, OP_N, 4, 1, a, 4, NULL, b, 4, &info, 1));
  return info;
}

int factorInfoOnHost(cublasHandle_t h, float **a) {
  int info = 0;
  OK(cublasSgetrfBatched(h, 4, a, 4, NULL, &info, 1));
  // CHECK: :[[@LINE-1]]:44: warning: '&info' is host memory, but cublasSgetrfBatched writes 'info' on the GPU [cublas-host-pointer]
  return info;
}

float readOnHost(cublasHandle_t h) {
  float *x = deviceFloats(16);
  OK(cublasSscal(h, 16, &one, x, 1));
  return x[3];
  // CHECK: :[[@LINE-1]]:10: warning: host code reads device memory that cuBLAS uses [cublas-device-pointer]
}

void writtenOnHostBeforeTheCall(cublasHandle_t h) {
  float *x = deviceFloats(16);
  for (int i = 0; i < 16; ++i)
    x[i] = i;
    // CHECK: :[[@LINE-1]]:5: warning: host code writes device memory that cuBLAS uses [cublas-device-pointer]
  OK(cublasSscal(h, 16, &one, x, 1));
}

static void show(const float *x) {
  printf("%f\n", *x);
  // CHECK: :[[@LINE-1]]:18: warning: host code reads device memory that cuBLAS uses [cublas-device-pointer]
}
void readInHelper(cublasHandle_t h) {
  float *x = deviceFloats(16);
  OK(cublasSscal(h, 16, &one, x, 1));
  show(x);
}

void copiedByLibc(cublasHandle_t h, float *out) {
  float *x = deviceFloats(16);
  OK(cublasSscal(h, 16, &one, x, 1));
  memcpy(out, x, 64);
  // CHECK: :[[@LINE-1]]:3: warning: host code reads device memory that cuBLAS uses [cublas-device-pointer]
}

void addressesReadNothing(cublasHandle_t h) {
  float *x = deviceFloats(16);
  OK(cublasSscal(h, 8, &one, &x[8], 1));
  printf("%p %zu\n", (void *)&*x, sizeof x[0]);
}

void tableFilledOnHost(cublasHandle_t h) {
  float **table = deviceBytes(sizeof *table);
  table[0] = deviceFloats(16);
  // CHECK: :[[@LINE-1]]:3: warning: host code writes device memory that cuBLAS uses [cublas-device-pointer]
  OK(cublasSgetrfBatched(h, 4, table, 4, NULL, deviceBytes(4), 1));
}
