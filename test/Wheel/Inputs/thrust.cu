#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

cublasStatus_t halve(cublasHandle_t handle) {
  const float half = 0.5f;
  thrust::host_vector<float> host(8, 1);
  thrust::device_vector<float> device = host;
  return cublasSscal(handle, 8, &half, thrust::raw_pointer_cast(host.data()), 1);
}
