#include <cublas_v2.h>
float *pool(int);
namespace blas {
void scale(cublasHandle_t handle, float *a, float *x) {
  float two = 2;
  cublasSscal(handle, 4, &two, pool(4), 1); // café
  cublasSgemv(handle, (cublasOperation_t)'N', 2, 2, &two, a, 2, x, 1, &two, a + 4, 1);
  cublasDestroy(handle);
}
} // namespace blas
