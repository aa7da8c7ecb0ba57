#include <cublas_v2.h>
#include <cuda_runtime_api.h>

struct OnHost {
  float *values;
};

struct OnDevice {
  float *values;
  int count;

  void upload(const OnHost &source) {
    cudaMemcpy(values, source.values, count * sizeof(float), cudaMemcpyHostToDevice);
  }
  void sum(cublasHandle_t handle, float *result) {
    cublasSasum(handle, count, values, 1, result);
  }
};
