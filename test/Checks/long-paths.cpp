// RUN: %check %s
//
// Faults that lie behind long loops, option parsing and other libraries.
#include "Inputs/prelude.h"

void describe(void **descriptor, int n, float *x);
void behindAnotherLibrary(cublasHandle_t h, float *y) {
  float *x = (float *)deviceBytes(16384);
  void *descriptor;
  describe(&descriptor, 16384, x);
  OK(cublasScopy(h, 16384, y, 1, x, 1));
  // CHECK: :[[@LINE-1]]:34: warning: cublasScopy writes 16384 floats of 'y', which holds 4096 [cublas-buffer-overrun]
}

void behindTwoSolvers(cublasHandle_t h, float *y, float *host) {
  const int n = 16384;
  float *x = (float *)deviceBytes(n), residual = 1;
  for (int k = 0; residual > 1e-6f && k <= 1000; ++k)
    OK(cublasSdot(h, n, y, 1, y, 1, &residual));
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < host[i]; ++j)
      if (host[j] > residual)
        residual = host[j];
  for (int k = 0; residual > 1e-6f && k <= 1000; ++k)
    OK(cublasScopy(h, n, y, 1, x, 1));
    // CHECK: :[[@LINE-1]]:32: warning: cublasScopy writes 16384 floats of 'y', which holds 4096 [cublas-buffer-overrun]
}

int option(const char *name);
void multiplesOfOneUnknown(cublasHandle_t h, float *a, float *b, float *c) {
  const unsigned scale = option("scale"), rows = 128 * scale, columns = 64 * scale;
  OK(cublasSgemm(h, OP_N, OP_N, rows, columns, 8, &one, a, columns, b, 8, &zero, c, rows));
  // CHECK: :[[@LINE-1]]:60: warning: 'lda' of cublasSgemm is 64*?, but must be at least the number of rows stored in A (128*?) [cublas-invalid-argument]
}
