// RUN: %compile %s -o %t %with_doubles
// RUN: %expect %s --on-fault=skip -- %t
#define LEGACY
#include "scenario.h"

int main() {
  start();
  OK(cublasInit());
  float *a = device(16), *c = device(16);
  cublasSgemm('n', 'T', 4, 4, 4, 1, a, 4, a, 4, 0, c, 4);
  cublasCscal(8, make_cuComplex(1, 2), (cuComplex *)c, 1);
  cublasZscal(4, make_cuDoubleComplex(1, 2), (cuDoubleComplex *)c, 1);
  OK(cublasGetError());

  cublasSgemm(CUBLAS_OP_T, 'n', 4, 4, 4, 1, a, 4, a, 4, 0, c, 4); // fault: char-argument: must be a letter
  REQUIRE(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE);
  OK(cublasGetError());

  cublasSgemm('n', 'x', 4, 4, 4, 1, a, 4, a, 4, 0, c, 4); // fault: invalid-argument: 'transb'
  cublasSaxpy('n', 1, a, 1, device(110), 1);              // fault: buffer-overrun: 110 elements
  REQUIRE(cublasSdot(16, host(16), 1, a, 1) == 0);        // fault: host-pointer: 'x'
  REQUIRE(cublasIsamax(16, host(16), 1) == 0);            // fault: host-pointer: 'x'
}
