#include <cublas_v2.h>
#include <vector>

cublasStatus_t scale(cublasHandle_t handle, float factor, int n) {
  std::vector<float> row(n, 1.0f);
  float *gpuRow;
  cudaMalloc(&gpuRow, n * sizeof(float));
  cudaMemcpy(gpuRow, row.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cublasStatus_t status = cublasSscal(handle, n, &factor, row.data(), 1);
  cudaFree(gpuRow);
  return status;
}
