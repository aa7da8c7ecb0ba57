// RUN: %check %s
//
// The types behind void pointers.
#include "Inputs/prelude.h"

#define GEMM(alpha, beta, a, inputs, c, output, compute)                       \
  OK(cublasGemmEx(h, OP_N, OP_N, 8, 8, 8, alpha, a, inputs, 8, a, inputs, 8, beta, c, output, 8, compute, CUBLAS_GEMM_DEFAULT))

void halfStorageWithFloatCompute(cublasHandle_t h, __half *a, __half *c) {
  GEMM(&one, &zero, a, CUDA_R_16F, c, CUDA_R_16F, CUBLAS_COMPUTE_32F);
}

void doubleScalarWithFloatCompute(cublasHandle_t h, float *a, float *c) {
  const double alpha = 1;
  GEMM(&alpha, &zero, a, CUDA_R_32F, c, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  // CHECK: :[[@LINE-1]]:8: warning: '&alpha' points to double, but cublasGemmEx reads 'alpha' as float [cublas-type-mismatch]
}

void floatScalarWithIntegerCompute(cublasHandle_t h, int8_t *a, int32_t *c) {
  const int32_t alpha = 1, beta = 0;
  GEMM(&alpha, &beta, a, CUDA_R_8I, c, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  GEMM(&one, &beta, a, CUDA_R_8I, c, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  // CHECK: :[[@LINE-1]]:8: warning: '&one' points to float, but cublasGemmEx reads 'alpha' as int [cublas-type-mismatch]
}

void scalarsSwitchedWithTheComputeType(cublasHandle_t h, bool fast, __half *a, __half *c) {
  const __half halfOne = 1, halfZero = 0;
  const void *alpha = &one, *beta = &zero;
  cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
  if (fast) {
    alpha = &halfOne;
    beta = &halfZero;
    compute = CUBLAS_COMPUTE_16F;
  }
  GEMM(alpha, beta, a, CUDA_R_16F, c, CUDA_R_16F, compute);
}

void tagOfAnotherType(cublasHandle_t h, __half *a, __half *c) {
  GEMM(&one, &zero, a, CUDA_R_16F, c, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  // CHECK: :[[@LINE-1]]:36: warning: 'c' points to __half, but cublasGemmEx writes 'C' as float [cublas-type-mismatch]
}

void unsupportedCombination(cublasHandle_t h, double *a, float *c) {
  GEMM(&one, &zero, a, CUDA_R_64F, c, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  // CHECK: :[[@LINE-1]]:51: warning: 'computeType' of cublasGemmEx is CUBLAS_COMPUTE_32F, but must suit the type of A and B [cublas-type-mismatch]
}

void untypedStorage(cublasHandle_t h, char *a, void *c) {
  GEMM(&one, &zero, a, CUDA_R_16BF, c, CUDA_R_32F, CUBLAS_COMPUTE_32F);
}

void halvesKeptAsBits(cublasHandle_t h, uint16_t *a, uint16_t *c) {
  GEMM(&one, &zero, a, CUDA_R_16F, c, CUDA_R_16F, CUBLAS_COMPUTE_32F);
}

void elementSize(const double *host, double *x) {
  OK(cublasSetVector(16, sizeof *host, host, 1, x, 1));
  OK(cublasSetVector(16, sizeof(float), host, 1, x, 1));
  // CHECK: :[[@LINE-1]]:41: warning: 'host' points to double, of 8 bytes, but cublasSetVector is given an element size of 4 [cublas-type-mismatch]
}

void sizeOfThePointer(const float *host, float *x) {
  OK(cublasSetVector(16, sizeof host, host, 1, x, 1));
  // CHECK: :[[@LINE-1]]:39: warning: 'host' points to float, of 4 bytes, but cublasSetVector is given an element size of 8 [cublas-type-mismatch]
}

void complexAsPairsOfReals(cuComplex *x) {
  OK(cublasSscal(newHandle(), 32, &one, reinterpret_cast<float *>(x), 1));
}

void resultOfAnotherType(float *x) {
  double length;
  OK(cublasNrm2Ex(newHandle(), 16, x, CUDA_R_32F, 1, &length, CUDA_R_32F, CUDA_R_32F));
  // CHECK: :[[@LINE-1]]:54: warning: '&length' points to double, but cublasNrm2Ex writes 'result' as float [cublas-type-mismatch]
}

void packedMatrixOfAnotherSize(int m, int n, const double *host, double *a) {
  OK(cublasSetMatrix(m, n, sizeof(double), host, m, a, m));
  OK(cublasSetMatrix(m, n, sizeof(float), host, m, a, m));
  // CHECK: :[[@LINE-1]]:43: warning: 'host' points to double, of 8 bytes, {{.*}} [cublas-type-mismatch]
}

void anUploadConvertsNothing(int n, const float *host, double *device) {
  OK(cublasSetVector(n, sizeof(double), host, 1, device, 1));
  // CHECK: :[[@LINE-1]]:41: warning: 'host' points to float, of 4 bytes, but cublasSetVector is given an element size of 8
}

void deviceMemoryIsReused(int n, const float *host, double *device) {
  OK(cublasSetVector(n, sizeof(float), host, 1, device, 1));
}
