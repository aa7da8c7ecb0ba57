// A test double of PyTorch's header.
#pragma once
#include <cstdint>
#include <cublas_v2.h>

namespace c10 {
struct Stream {
  int64_t words_[2];
};
} // namespace c10

namespace c10::cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  operator Stream() const;
  cudaStream_t stream() const;
  Stream unwrap() const;
  void synchronize() const;
  bool query() const;
  Stream stream_;
};

CUDAStream getCurrentCUDAStream(int8_t device = -1);
CUDAStream getDefaultCUDAStream(int8_t device = -1);
CUDAStream getStreamFromPool(bool isHighPriority = false, int8_t device = -1);
CUDAStream getStreamFromExternal(cudaStream_t, int8_t device);
void setCurrentCUDAStream(CUDAStream);
} // namespace c10::cuda

namespace at::cuda {
using namespace c10::cuda;
cublasHandle_t getCurrentCUDABlasHandle(bool setup = true);
} // namespace at::cuda
