// RUN: %check %s
//
// Letters where cublas_v2.h wants enumerators or numbers.
#include "Inputs/prelude.h"

void letterForOperation(cublasHandle_t h, float *a, float *x, float *y) {
  OK(cublasSgemv(h, 'T', 4, 4, &one, a, 4, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:21: warning: 'T' is a character (code 84), but cublasSgemv takes a cublasOperation_t for 'trans' [cublas-char-argument]
}

void letterForFillMode(cublasHandle_t h, float *a, float *x) {
  OK(cublasStrsv(h, 'L', OP_N, CUBLAS_DIAG_UNIT, 4, a, 4, x, 1));
  // CHECK: :[[@LINE-1]]:21: warning: 'L' is a character (code 76), but cublasStrsv takes a cublasFillMode_t for 'uplo' [cublas-char-argument]
}

void letterForLength(cublasHandle_t h, int n) {
  OK(cublasSscal(h, 'n', &one, deviceFloats(n), 1));
  // CHECK: :[[@LINE-1]]:21: warning: 'n' is a character (code 110), but cublasSscal takes a number for 'n' [cublas-char-argument]
}

void letterInVariable(cublasHandle_t h, float *a, float *x, float *y) {
  char operation = 'n';
  OK(cublasSgemv(h, operation, 4, 4, &one, a, 4, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:21: warning: 'operation' is the character 'n' (code 110), but cublasSgemv takes a cublasOperation_t for 'trans' [cublas-char-argument]
}

static void castLetter(cublasHandle_t h, char operation, float *a, float *x, float *y) {
  OK(cublasSgemv(h, (cublasOperation_t)operation, 4, 4, &one, a, 4, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:40: warning: 'operation' is the character 'N' (code 78), but cublasSgemv takes a cublasOperation_t for 'trans' [cublas-char-argument]
}
void letterThroughWrapper(cublasHandle_t h, float *a, float *x, float *y) { castLetter(h, 'N', a, x, y); }

static cublasOperation_t translate(char letter) { return letter == 'N' ? OP_N : OP_T; }
void translatedLetter(cublasHandle_t h, float *a, float *x, float *y) {
  OK(cublasSgemv(h, translate('N'), 4, 4, &one, a, 4, x, 1, &zero, y, 1));
}

void sizeInByte(cublasHandle_t h, float *x) {
  uint8_t n = 110;
  OK(cublasSscal(h, n, &one, x, 1));
}

void digitToNumber(cublasHandle_t h, const char *text, float *x) {
  OK(cublasSscal(h, text[0] - '0', &one, x, 1));
}

void truthValueAsOperation(cublasHandle_t h, char letter, float *a, float *x, float *y) {
  OK(cublasSgemv(h, letter == 'T', 4, 4, &one, a, 4, x, 1, &zero, y, 1));
}
