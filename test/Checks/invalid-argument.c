// RUN: %check %s
//
// Values that cuBLAS refuses or ignores, and sizes that wrap on the way.
#include "Inputs/prelude.h"

void leadingDimensionBelowRows(cublasHandle_t h, float *a, float *b, float *c) {
  OK(cublasSgemm(h, OP_N, OP_N, 4, 6, 8, &one, a, 4, b, 8, &zero, c, 4));
  OK(cublasSgemm(h, OP_T, OP_N, 4, 6, 8, &one, a, 4, b, 8, &zero, c, 4));
  // CHECK: :[[@LINE-1]]:51: warning: 'lda' of cublasSgemm is 4, but must be at least the number of rows stored in A (8) [cublas-invalid-argument]
}

void symbolicLeadingDimension(cublasHandle_t h, int n, float *a, float *x, float *y) {
  OK(cublasSgemv(h, OP_N, n + 1, n, &one, a, n, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:46: warning: 'lda' of cublasSgemv is n, but must be at least the number of rows stored in A (n + 1) [cublas-invalid-argument]
}

void bandNeedsAllItsDiagonals(cublasHandle_t h, float *a, float *x, float *y) {
  OK(cublasSgbmv(h, OP_N, 8, 8, 1, 1, &one, a, 2, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:48: warning: 'lda' of cublasSgbmv is 2, but must be at least the number of rows stored in A (3) [cublas-invalid-argument]
}

void negativeLength(cublasHandle_t h, float *x, float *y) {
  OK(cublasSaxpy(h, 0, &one, x, 1, y, 1));
  OK(cublasSaxpy(h, -4, &one, x, 1, y, 1));
  // CHECK: :[[@LINE-1]]:21: warning: 'n' of cublasSaxpy is -4, but must not be negative; the call does nothing, and returns success [cublas-invalid-argument]
}

void ignoredIncrement(cublasHandle_t h, float *x) {
  OK(cublasSscal(h, 16, &one, x, -1));
  // CHECK: :[[@LINE-1]]:34: warning: 'incx' of cublasSscal is -1, but must be at least 1; the call does nothing, and returns success [cublas-invalid-argument]
}

void repeatedInput(cublasHandle_t h, float *y) { OK(cublasSaxpy(h, 16, &one, deviceFloats(1), 0, y, 1)); }

void enumeratorOfCblas(cublasHandle_t h, float *a, float *x, float *y) {
  enum { NoTranspose = 111 };
  OK(cublasSgemv(h, (cublasOperation_t)NoTranspose, 4, 4, &one, a, 4, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:40: warning: 'NoTranspose' is 111, which is no cublasOperation_t that cublasSgemv accepts for 'trans' [cublas-invalid-argument]
}

void nullOperandThatIsNotRead(float *a, float *c) {
  OK(cublasSgeam(newHandle(), OP_T, OP_N, 4, 4, &one, a, 4, &zero, NULL, 4, c, 4));
}

void guardedLength(cublasHandle_t h, float *x) {
  for (int n = 3; n > -3; --n)
    if (n > 0)
      OK(cublasSscal(h, n, &one, x, 1));
}

void productWraps(cublasHandle_t h, float *x) {
  int rows = 50000, columns = 50000;
  OK(cublasSscal_64(h, (int64_t)rows * columns, &one, x, 1));
  OK(cublasSscal_64(h, rows * columns, &one, x, 1));
  // CHECK: :[[@LINE-1]]:24: warning: 'rows * columns' has wrapped in 32 bits, so cublasSscal_64 gets -1794967296 for 'n' [cublas-size-overflow]
}

void wideSizeIsCut(cublasHandle_t h, float *x) {
  size_t n = (size_t)5 << 30;
  OK(cublasSscal(h, n, &one, x, 1));
  // CHECK: :[[@LINE-1]]:21: warning: 'n' has wrapped in 32 bits, so cublasSscal gets 1073741824 for 'n' [cublas-size-overflow]
}

void productMayFit(cublasHandle_t h, float *x) { OK(cublasSscal_64(h, input() * input(), &one, x, 1)); }

void aTestFixesTheSize(cublasHandle_t h, int rows, float *a, float *x, float *y) {
  if (rows != 8)
    abort();
  OK(cublasSgemv(h, OP_N, 64, 8, &one, a, rows, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:43: warning: 'lda' of cublasSgemv is 8, but must be at least
}

void oneValueIsOnlyTested(cublasHandle_t h, int lda, float *a, float *x, float *y) {
  if (lda == 1)
    x = y + 64;
  OK(cublasSgemv(h, OP_N, 64, 8, &one, a, lda, x, 1, &zero, y, 1));
}
