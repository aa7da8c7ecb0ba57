// Without the flag only, since Clang's -fopenacc refuses members in use_device.
// RUN: %check_flow %s
#include <cublas_v2.h>
#include <stdlib.h>

#define N 64
static const float one = 1;

struct Grid {
  int count;
  float *values;
  float fixed[N];
};

void members(cublasHandle_t h) {
  struct Grid grid = {N, calloc(N, sizeof(float))}, *g = &grid;
#pragma acc data copy(g->values[0:g->count], grid.fixed)
  {
#pragma acc host_data use_device(g->values, grid.fixed)
    cublasSaxpy(h, g->count, &one, g->values, 1, grid.fixed, 1);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
    cublasSscal(h, g->count, &one, g->values, 1);
  }
  free(grid.values);
}
