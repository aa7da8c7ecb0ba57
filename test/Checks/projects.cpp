// RUN: %check %s
//
// Shapes of correct code that public projects have.
#include "Inputs/prelude.h"

static int atLeastOne(int x) { return 1 > x ? 1 : x; }
void clampedSizesOfManyPaths(cublasHandle_t h, float *a, float *b, float *c) {
  for (int test = 0; test < input(); ++test) {
    const int m = input(), n = input(), k = input();
    const int rowsA = atLeastOne(m), columnsA = atLeastOne(k), rowsB = atLeastOne(k), columnsB = atLeastOne(n);
    const int rowsC = atLeastOne(m), columnsC = atLeastOne(n);
    printf("%d %d %d\n", columnsA, columnsB, columnsC);
    for (int i = 0; i < input(); ++i)
      OK(cublasSgemm(h, OP_N, OP_N, m, n, k, &one, a, rowsA, b, rowsB, &zero, c, rowsC));
  }
}

void sizeThatALoopTested(cublasHandle_t h, int rows, float *host, float *a, float *x, float *y) {
  for (int i = 0; i < rows; ++i)
    host[i] = 0;
  int lda = -1;
  if (lda < 0)
    lda = rows;
  OK(cublasSgemv(h, OP_N, rows, 4, &one, a, lda, x, 1, &zero, y, 1));
}

void sizeThatWasComparedWithZero(cublasHandle_t h, int rows, float *a, float *x, float *y) {
  if (rows == 0)
    puts("empty");
  OK(cublasSgemv(h, OP_N, rows, 4, &one, a, rows, x, 1, &zero, y, 1));
}
