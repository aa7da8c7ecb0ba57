// In C an undeclared name is taken for a function, but the missing header may
// define a macro.
// RUN: %findings | FileCheck %s --implicit-check-not='{{warning|error}}:'
// The command invents declarations for unknown names; the plugin has only
// Clang's own recovery.
// RUN: %plugin-findings | FileCheck %s --implicit-check-not=warning:
#include "absent.h"
#include <cublas_v2.h>

static const float Two = 2;

void checked(cublasHandle_t h) {
  float x[4] = {1, 2, 3, 4};
  // CHECK: :[[@LINE+1]]:40: warning: {{.*}} [cublas-host-pointer]
  ABSENT_CHECK(cublasSscal(h, 4, &Two, x, 1));
}

cublasStatus_t brokenArgument(cublasHandle_t h, absent_t *options) {
  float x[4] = {1, 2, 3, 4};
  // CHECK: :[[@LINE+1]]:34: warning: {{.*}} [cublas-host-pointer]
  return cublasSscal(h, 4, &Two, x, options->step * 0 + ABSENT);
}

cublasStatus_t mayAssign(cublasHandle_t h) {
  float *x = 0;
  DEVICE_ALLOCATE(x, 4);
  return cublasSscal(h, 4, &Two, x, 1);
}
