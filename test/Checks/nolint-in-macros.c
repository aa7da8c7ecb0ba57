// A NOLINT counts in each macro that a finding's token comes through, as in clang-tidy.
// RUN: %check %s
#include <cublas_v2.h>

#define HINT(h) cublasSetMathMode(h, CUBLAS_DEFAULT_MATH) // NOLINT(cublas-unchecked-status)
#define OTHER(h) cublasSetMathMode(h, CUBLAS_DEFAULT_MATH) // NOLINT(cublas-host-pointer)
#define PLAIN(call) call
#define NESTED(h) HINT(h)
// NOLINTNEXTLINE(cublas-*)
#define QUIETLY(call) PLAIN(call)
#define BOTH(h)                                                                \
  cublasSetStream(h, 0); /* NOLINT */                                          \
  cublasSetMathMode(h, CUBLAS_DEFAULT_MATH)
#define TWO(h)                                                                 \
  cublasSetStream(h, 0);                                                       \
  cublasSetMathMode(h, CUBLAS_DEFAULT_MATH)

void settings(cublasHandle_t h) {
  float x[4] = {0}, two = 2;
  HINT(h);
  NESTED(h);
  QUIETLY(cublasSscal(h, 4, &two, x, 1));
  PLAIN( // NOLINT
      cublasSetStream(h, 0));
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cublas-unchecked-status]
  OTHER(h);
  // CHECK: :[[@LINE+1]]:9: warning: {{.*}} [cublas-unchecked-status]
  PLAIN(cublasSetStream(h, 0));
  // CHECK: :[[@LINE+1]]:3: warning: the status of cublasSetMathMode
  BOTH(h);
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cublas-unchecked-status]
  TWO(h);
}
