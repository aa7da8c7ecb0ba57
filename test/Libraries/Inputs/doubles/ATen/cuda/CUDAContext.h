// A test double of PyTorch's header.
#pragma once
#include <cublas_v2.h>

namespace at::cuda {
cublasHandle_t getCurrentCUDABlasHandle();
} // namespace at::cuda
