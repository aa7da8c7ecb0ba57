#include <cublas_v2.h>
#include <stdlib.h>

cublasStatus_t halve(cublasHandle_t handle, float *device, int small) {
  static const float half = 0.5f;
  float *x = device;
  if (small)
    x = calloc(4, sizeof(float));
  return cublasSscal(handle, 4, &half, x, 1);
}
