#include <cublas_v2.h>

cublasStatus_t twice(cublasHandle_t handle) {
  float values[4] = {1, 2, 3, 4}, two = 2;
  return cublasSscal(handle, 4, &two, values, 1);
}
