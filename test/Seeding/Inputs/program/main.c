#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>

void require(int status);
void apply(cublasHandle_t handle, int m, int n, const float *a, const float *x, float *y);

int main(void) {
  const int rows = 8, columns = 4;
  float *host = calloc(rows * columns, sizeof(float)), *a, *x, *y, *unrelated;
  cublasHandle_t handle;
  require(cublasCreate(&handle));
  require(cudaMalloc((void **)&a, rows * columns * sizeof(float)));
  require(cudaMallocManaged((void **)&x, 16, cudaMemAttachGlobal));
  require(cudaMalloc((void **)&y, 32));
  require(cudaMalloc((void **)&unrelated, rows * sizeof(float)));
  require(cudaMemcpy(a, host, rows * columns * sizeof(float), cudaMemcpyHostToDevice));
  require(cudaMemset(x, 0, 16));
  apply(handle, rows, columns, a, x, y);
#if 0
  require(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
#endif
  // require(cublasSetStream(handle, 0));
  require(cublasDestroy(handle));
}
