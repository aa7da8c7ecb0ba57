// RUN: %check %s
//
// The interface of cublas.h.
#define LEGACY
#include "Inputs/prelude.h"

void correct(void) {
  float host[16] = {0}, *x;
  OK(cublasInit());
  OK(cublasAlloc(16, sizeof *x, (void **)&x));
  OK(cublasSetVector(16, sizeof *x, host, 1, x, 1));
  cublasSscal(16, 2, x, 1);
  cublasSgemv('t', 4, 4, 1, x, 4, deviceFloats(4), 1, 0, deviceFloats(4), 1);
  OK(cublasGetError());
  cublasFree(x);
  cublasShutdown();
}

void hostOperand(void) {
  cublasSscal(16, 2, hostFloats(16), 1);
  // CHECK: :[[@LINE-1]]:22: warning: 'hostFloats(16)' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
  OK(cublasGetError());
}

void enumeratorForLetter(float *a, float *x, float *y) {
  cublasSgemv(CUBLAS_OP_T, 4, 4, 1, a, 4, x, 1, 0, y, 1);
  // CHECK: :[[@LINE-1]]:15: warning: 'CUBLAS_OP_T' is an enumerator, but the legacy cublasSgemv takes a letter for 'trans', such as 'T' [cublas-char-argument]
  OK(cublasGetError());
}

void unknownLetter(float *a, float *x, float *y) {
  cublasSgemv('X', 4, 4, 1, a, 4, x, 1, 0, y, 1);
  // CHECK: :[[@LINE-1]]:15: warning: 'X' is 88, which is no letter that cublasSgemv accepts for 'trans' [cublas-invalid-argument]
  OK(cublasGetError());
}

void allocationTooSmall(void) {
  float *x;
  OK(cublasAlloc(15, sizeof *x, (void **)&x));
  cublasScopy(16, deviceFloats(16), 1, x, 1);
  // CHECK: :[[@LINE-1]]:40: warning: cublasScopy writes 16 floats of 'y', which holds 15 [cublas-buffer-overrun]
  OK(cublasGetError());
}

void freedByCublas(void) {
  float *x;
  OK(cublasAlloc(16, sizeof *x, (void **)&x));
  cublasFree(x);
  cublasScopy(16, deviceFloats(16), 1, x, 1);
  // CHECK: :[[@LINE-1]]:40: warning: 'x' has been freed, but cublasScopy writes 'y' [cublas-use-after-free]
  OK(cublasGetError());
}

static void scale(float *x) { cublasSscal(16, 2, x, 1); }
static void verify(void) { OK(cublasGetError()); }
void errorFetchedByCaller(float *x) {
  scale(x);
  verify();
}

float returnedIndex(const float *host, const float *x) {
  int position = cublasIsamax(16, x, 1);
  OK(cublasGetError());
  return host[position];
  // CHECK: :[[@LINE-1]]:10: warning: a 1-based index is used as a 0-based one, so this reads the next element [cublas-one-based-index]
}

int main(void) {
  OK(cublasInit());
  printf("%f\n", cublasSasum(16, deviceFloats(16), 1));
  // CHECK: :[[@LINE-1]]:18: warning: cublasSasum reports failure only through cublasGetError, which is never called after it [cublas-unchecked-status]
  OK(cudaGetLastError());
}
