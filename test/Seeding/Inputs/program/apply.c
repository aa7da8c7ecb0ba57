#include <cublas_v2.h>
#include <stdlib.h>

void require(int status) {
  if (status)
    abort();
}

void apply(cublasHandle_t handle, int m, int n, const float *a, const float *x, float *y) {
  const float one = 1, zero = 0;
  cublasStatus_t status = cublasSgemv(handle, CUBLAS_OP_N, m, n, &one, a, m, x, 1, &zero, y, 1);
  require(status);
}
