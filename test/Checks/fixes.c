// RUN: %check %s
//
// A fix is offered only where the meaning is certain.
#include "Inputs/prelude.h"

void letter(cublasHandle_t h, float *a, float *x, float *y) {
  OK(cublasSgemv(h, 't', 4, 4, &one, a, 4, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:21: warning: {{.*}} [cublas-char-argument]
  // CHECK-FIXES: OK(cublasSgemv(h, CUBLAS_OP_T, 4, 4,
}

void sameLetterForAnotherParameter(cublasHandle_t h, float *a, float *x) {
  OK(cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, OP_N, 'N', 4, a, 4, x, 1));
  // CHECK: :[[@LINE-1]]:51: warning: {{.*}} [cublas-char-argument]
  // CHECK-FIXES: OP_N, CUBLAS_DIAG_NON_UNIT, 4,
}

void letterForNumber(cublasHandle_t h, float *x) {
  OK(cublasSscal(h, 'm', &one, x, 1));
  // CHECK: :[[@LINE-1]]:21: warning: {{.*}} [cublas-char-argument]
  // CHECK-FIXES: OK(cublasSscal(h, 'm', &one, x, 1));
}

#define TRANSPOSED 'T'
void letterInMacro(cublasHandle_t h, float *a, float *x, float *y) {
  OK(cublasSgemv(h, TRANSPOSED, 4, 4, &one, a, 4, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:21: warning: {{.*}} [cublas-char-argument]
  // CHECK-FIXES: #define TRANSPOSED 'T'
}
