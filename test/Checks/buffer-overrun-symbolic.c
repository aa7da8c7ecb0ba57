// RUN: %check %s
//
// Extents with sizes that only a run knows.
#include "Inputs/prelude.h"
#include <assert.h>

void rectangularProduct(cublasHandle_t h) {
  int m = input(), n = input(), k = input();
  float *a = deviceFloats(m * k), *b = deviceFloats(k * n), *c = deviceFloats(m * n);
  OK(cublasSgemm(h, OP_N, OP_N, m, n, k, &one, a, m, b, k, &zero, c, m));
  OK(cublasSgemm(h, OP_T, OP_T, m, n, k, &one, a, k, b, n, &zero, c, m));
  OK(cublasSgemm(h, OP_N, OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}

void withoutSizeof(cublasHandle_t h, int n) {
  OK(cublasSscal(h, n, &one, deviceBytes(n), 1));
  // CHECK: :[[@LINE-1]]:30: warning: cublasSscal writes n floats of 'x', which holds n bytes [cublas-buffer-overrun]
}

void oneTooMany(cublasHandle_t h, int n) {
  OK(cublasSscal(h, n + 1, &one, deviceFloats(n), 1));
  // CHECK: :[[@LINE-1]]:34: warning: cublasSscal writes n + 1 floats of 'x', which holds n [cublas-buffer-overrun]
}

void worksOnlyWhenSquare(cublasHandle_t h, float *x, float *y) {
  int m = input(), n = input();
  OK(cublasSgemv(h, OP_N, m, n, &one, deviceFloats(m * n), n, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:60: warning: 'lda' of cublasSgemv is n, but must be at least the number of rows stored in A (m), for example when m = 3, n = 2 [cublas-invalid-argument]
}

void allocatedByTheOtherSize(cublasHandle_t h, float *a, float *x) {
  int m = input(), n = input();
  OK(cublasSgemv(h, OP_N, m, n, &one, a, m, x, 1, &zero, deviceFloats(n), 1));
  // CHECK: :[[@LINE-1]]:58: warning: cublasSgemv writes m floats of 'y', which holds n, for example when m = 3, n = 2 [cublas-buffer-overrun]
}

void squareByTest(cublasHandle_t h, float *x, float *y) {
  int m = input(), n = input();
  if (m != n)
    return;
  OK(cublasSgemv(h, OP_N, m, n, &one, deviceFloats(m * n), n, x, 1, &zero, y, 1));
}

void boundedByAssertion(cublasHandle_t h) {
  int capacity = input(), n = input();
  assert(n <= capacity);
  OK(cublasSscal(h, n, &one, deviceFloats(capacity), 1));
}

void sizesOfUnknownCaller(cublasHandle_t h, int m, int n, int lda, float *x, float *y) {
  OK(cublasSgemv(h, OP_N, m, n, &one, deviceFloats(m * n), lda, x, 1, &zero, y, 1));
}

void paddedRows(cublasHandle_t h, float *x, float *y) {
  int m = input(), n = input(), lda = (m + 31) / 32 * 32;
  OK(cublasSgemv(h, OP_N, m, n, &one, deviceFloats(lda * n), lda, x, 1, &zero, y, 1));
}

void paddedByMask(cublasHandle_t h) {
  int n = input();
  OK(cublasSscal(h, n, &one, deviceFloats((n + 63) & ~63), 1));
}

void largerOfTwo(cublasHandle_t h) {
  int m = input(), n = input();
  float *x = deviceFloats(m > n ? m : n);
  OK(cublasSscal(h, m, &one, x, 1));
  OK(cublasSscal(h, n, &one, x, 1));
}

void inChunks(cublasHandle_t h) {
  int n = input();
  float *x = deviceFloats(n);
  for (int start = 0; start < n; start += 256)
    OK(cublasSscal(h, n - start < 256 ? n - start : 256, &one, x + start, 1));
}

void diagonalAndTrailingColumns(cublasHandle_t h) {
  int n = input();
  float *a = deviceFloats(n * n);
  OK(cublasSscal(h, n, &one, a, n + 1));
  for (int j = 0; j < n; ++j)
    OK(cublasSscal(h, n - j - 1, &one, a + j * n + j + 1, 1));
}

void splitIntoHeads(cublasHandle_t h, float *b, float *c) {
  int length = input(), width = input(), heads = input(), size = width / heads;
  OK(cublasSgemmStridedBatched(h, OP_T, OP_N, length, length, size, &one, deviceFloats(length * width), size,
                               length * size, b, size, 0, &zero, c, length, length * length, heads));
}

void packedTriangle(cublasHandle_t h, float *x) {
  int n = input();
  OK(cublasStpmv(h, CUBLAS_FILL_MODE_LOWER, OP_N, CUBLAS_DIAG_UNIT, n, deviceFloats(n * (n + 1) / 2), x, 1));
}

int countOf(int n);
void sizeFromUnknownFunction(cublasHandle_t h) {
  int n = input();
  OK(cublasSscal(h, n, &one, deviceFloats(countOf(n)), 1));
}

static float *scratch;
static int capacity;
void grownOnDemand(cublasHandle_t h, int n) {
  if (n > capacity) {
    OK(cudaFree(scratch));
    scratch = deviceFloats(n);
    capacity = n;
  }
  OK(cublasSscal(h, n, &one, scratch, 1));
}

void sizesFromCommandLine(cublasHandle_t h, char **argv, float *b, float *c) {
  int m = atoi(argv[1]), n = atoi(argv[2]), k = atoi(argv[3]);
  OK(cublasSgemm(h, OP_N, OP_N, m, n, k, &one, deviceFloats(m * n), m, b, k, &zero, c, m));
  // CHECK: :[[@LINE-1]]:48: warning: cublasSgemm reads m*k floats of 'A' (m + (k - 1)*m), which holds m*n, for example when m = 4, n = 3, k = 5 [cublas-buffer-overrun]
}

// A step that the user chooses is the user's to get right.
void leadingDimensionFromInput(cublasHandle_t h) {
  int m = input(), n = input(), lda = input();
  float *a = deviceFloats(lda * n), *x = deviceFloats(n), *y = deviceFloats(m);
  OK(cublasSgemv(h, OP_N, m, n, &one, a, lda, x, 1, &zero, y, 1));
  OK(cublasSgemv(h, OP_N, m, n, &one, a, n, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:42: warning: 'lda' of cublasSgemv is n, {{.*}} [cublas-invalid-argument]
}

void roomForOneSample(cublasHandle_t h, int n, int batch, float *x, float *y) {
  OK(cublasSger(h, n, batch, &one, x, 1, y, 1, deviceFloats(n), n));
  // CHECK: :[[@LINE-1]]:48: warning: {{.*}} so the call works only if batch is 1 [cublas-buffer-overrun]
}

void onlyOneSample(cublasHandle_t h, int n, int batch, float *x, float *y) {
  if (batch > 1)
    abort();
  OK(cublasSger(h, n, batch, &one, x, 1, y, 1, deviceFloats(n), n));
}

void demandEqual(const int *, const int *);
void checkedOutOfSight(cublasHandle_t h, int n, int batch, float *x, float *y) {
  const int single = 1;
  demandEqual(&batch, &single);
  OK(cublasSger(h, n, batch, &one, x, 1, y, 1, deviceFloats(n), n));
}

void lastTurn(cublasHandle_t h, int n, int steps) {
  float *tight = deviceFloats(n * steps), *roomy = deviceFloats(n * (steps + 1));
  for (int j = 0; j < steps; ++j) {
    OK(cublasScopy(h, n, roomy + j * n, 1, roomy + (j + 1) * n, 1));
    OK(cublasScopy(h, n, tight + j * n, 1, tight + (j + 1) * n, 1));
    // CHECK: :[[@LINE-1]]:44: warning: {{.*}} on a later turn of the loop [cublas-buffer-overrun]
  }
}

void lastTurnIsLeftOut(cublasHandle_t h, int n, int steps) {
  float *a = deviceFloats(n * steps);
  for (int j = 0; j < steps; ++j)
    if (j + 1 < steps)
      OK(cublasScopy(h, n, a + j * n, 1, a + (j + 1) * n, 1));
  for (int j = 0; j < steps; ++j) {
    if (j == steps - 1)
      break;
    OK(cublasScopy(h, n, a + j * n, 1, a + (j + 1) * n, 1));
  }
}

void demandedToBeLarger(cublasHandle_t h, int rows, int columns) {
  if (rows <= columns)
    abort();
  OK(cublasSscal(h, rows, &one, deviceFloats(columns), 1));
  // CHECK: :[[@LINE-1]]:33: warning: {{.*}} which holds columns [cublas-buffer-overrun]
}

void onlyTestedToBeLarger(cublasHandle_t h, int rows, int columns) {
  float factor = 1;
  if (rows > columns)
    factor = 2;
  OK(cublasSscal(h, rows, &factor, deviceFloats(columns), 1));
}

void halved(cublasHandle_t h, int n) {
  float *x = deviceFloats(n / 2);
  OK(cublasSscal(h, n, &one, x, 1)); // CHECK: :[[@LINE]]:30: warning: cublasSscal writes n floats of 'x', which holds (n/2)
}

void roundedDownIsRightForMultiples(cublasHandle_t h, int n) {
  float *x = deviceFloats(n / 32 * 32);
  OK(cublasSscal(h, n, &one, x, 1));
}

void packedWithDiagonal(cublasHandle_t h, int n, float *x) {
  float *a = deviceFloats(n * (n + 1) / 2);
  OK(cublasStpmv(h, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, n, a, x, 1));
}

void packedTriangleWithoutDiagonal(cublasHandle_t h, int n, float *x) {
  float *a = deviceFloats(n * (n - 1) / 2);
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: cublasStpmv reads
  OK(cublasStpmv(h, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n, a, x, 1));
}
