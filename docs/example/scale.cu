#include <cublas_v2.h>
#include <vector>

cublasStatus_t scale(cublasHandle_t handle, float factor, int n) {
  std::vector<float> x(n, 1.0f);
  float *gpuX;
  cudaMalloc(&gpuX, n * sizeof(float));
  cudaMemcpy(gpuX, x.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cublasStatus_t status = cublasSscal(handle, n, &factor, x.data(), 1);
  cudaFree(gpuX);
  return status;
}
