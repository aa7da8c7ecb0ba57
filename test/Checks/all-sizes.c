// RUN: %check %s
//
// Sizes from an unknown caller show a fault if no choice of them works.
#include "Inputs/prelude.h"

void forgetsBatch(cublasHandle_t h, int batch, int n) {
  float *x = deviceFloats(n);
  for (int i = 0; i < batch; ++i)
    OK(cublasSscal(h, n, &one, x + i * n, 1));
  // CHECK: :[[@LINE-1]]:32: warning: cublasSscal writes n floats of 'x', which holds 0 from there on [cublas-buffer-overrun]
}

void forgetsHeight(cublasHandle_t h, int height, int width, int size, int stride) {
  const int rows = (height - size) / stride + 1, columns = (width - size) / stride + 1;
  float *x = deviceFloats(columns);
  OK(cublasSscal(h, rows * columns, &one, x, 1));
  // CHECK: :[[@LINE-1]]:43: warning: cublasSscal writes past the end of 'x' for all sizes above 1: up to byte 16 of 8, for example when height = 4, width = 4, size = 2, stride = 2 [cublas-buffer-overrun]
}

void swapsSizes(cublasHandle_t h, int m, int n, int k, float *x, float *y) {
  float *w = deviceFloats(m * k), *out = deviceFloats(2 * m * n);
  OK(cublasSgemm(h, OP_T, OP_N, n, m, k, &one, w, k, x, k, &one, out + m * n, m));
  // CHECK: :[[@LINE-1]]:79: warning: 'ldc' of cublasSgemm is m, but must be at least the number of rows stored in C (n); a larger one overruns an operand, so the call works only if the two are equal [cublas-invalid-argument]
}

// Each of these works for the callers that obey some rule.
void roundsUp(cublasHandle_t h, int n, int block) {
  float *x = deviceFloats(n);
  OK(cublasSscal(h, (n + block - 1) / block * block, &one, x, 1));
}

void usesPart(cublasHandle_t h, int n, int k) {
  float *x = deviceFloats(n * n);
  OK(cublasSscal(h, n * k, &one, x, 1));
}

void splitsWorkspace(cublasHandle_t h, int length, int a, int b, int c, int d) {
  float *work = deviceFloats(length);
  OK(cublasSscal(h, a * b * c * d, &one, work + length / 2, 1));
}

void takesSteps(cublasHandle_t h, int m, int n, int lda, int inc, float *y) {
  float *a = deviceFloats(m * n), *x = deviceFloats(n);
  OK(cublasSgemv(h, CUBLAS_OP_N, m, n, &one, a, lda, x, inc, &one, y, 1));
}

// The inner sizes of a product are equal, so either may be named.
void namesEither(cublasHandle_t h, int rowsA, int columnsA, int rowsB, int columnsB, float *c) {
  float *a = deviceFloats(rowsA * columnsA), *b = deviceFloats(rowsB * columnsB);
  OK(cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, columnsB, rowsA, columnsA, &one, b,
                 columnsB, a, rowsB, &one, c, columnsB));
}

void checksSquare(cublasHandle_t h, int m, int n, int k, float *a, float *b) {
  if (m != n)
    return;
  float *c = deviceFloats(m * n);
  OK(cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, n, b, k, &one, c, n));
}

void checksOne(cublasHandle_t h, int n, int batch) {
  if (batch != 1)
    return;
  float *x = deviceFloats(n);
  OK(cublasSscal(h, n * batch, &one, x, 1));
}
