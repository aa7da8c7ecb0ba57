// RUN: %check_flow %s -- -DUNIFIED
// RUN: %check_flow %s --prefixes SEPARATE
#include <cublas_v2.h>

#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

void scale(cublasHandle_t h) {
  float factor = 2, x[8] = {0};
  // SEPARATE: :[[@LINE+2]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  // CHECK-NOT: warning
  cublasSscal(h, 8, &factor, x, 1);
}
