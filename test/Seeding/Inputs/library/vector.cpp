// A library class that nothing calls, in a configuration that nothing selects.
#ifdef WITH_VECTORS
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

class Vectors {
  float *data;
  int total;

  static float *allocate(int floats) {
    float *memory;
    cudaMalloc((void **)&memory, floats * sizeof(float));
    return memory;
  }

public:
  Vectors(int count, int length) : data(allocate(count * length)), total(count * length) {}
  cublasStatus_t scale(cublasHandle_t handle, float factor) {
    return cublasSscal(handle, total, &factor, data, 1);
  }
};
#endif
