// The matchers also read templates that do not compile.
// RUN: %dump-ir -- -std=c++20 | FileCheck %s
#include <cublas_v2.h>

// CHECK:      match @cublasSscal_v2 in @broken at [[@LINE+3]]:3 dropped
// CHECK-NEXT: argument 1: character 110
template <class T> void broken(cublasHandle_t h, T *x) {
  cublasSscal(h, 'n', ABSENT, x, 1);
}

// CHECK-NEXT: match @cublasGetVersion_v2 in @asks at [[@LINE+4]]:10 as-cuda-error
// CHECK-NEXT: argument 1: local version
bool asks(cublasHandle_t h) {
  int version;
  return cublasGetVersion(h, &version) == cudaSuccess;
}
