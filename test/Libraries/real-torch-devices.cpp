// What establishes a tensor's device. A scalar on the GPU shows that it is known.
// REQUIRES: torch
// RUN: %check_flow %s -- %torch_flags
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

using at::Tensor;

#define SCALE_BY(t) cublasSscal(at::cuda::getCurrentCUDABlasHandle(), 4, (t).data_ptr<float>(), p, 1)

void typeAsOptions(Tensor x, float *p) {
  AT_ASSERTM(x.type().is_cuda(), "on the GPU");
  const Tensor y = at::zeros({1}, x.type()), z = at::empty_strided({1}, {1}, x.type().options());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(y);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(z);
}

void sameType(Tensor x, Tensor y, Tensor other, float *p) {
  TORCH_CHECK(x.is_cuda() && y.type() == x.type() && other.type() != x.type());
  SCALE_BY(other);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(y);
}

void guards(Tensor x, Tensor y, Tensor other, float *p) {
  const c10::cuda::CUDAGuard one(x.device());
  const c10::cuda::OptionalCUDAGuard two(device_of(y));
  const c10::OptionalDeviceGuard anyKind(device_of(other));
  SCALE_BY(other);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(y);
}

void lists(Tensor x, Tensor other, at::TensorList given, float *p) {
  TORCH_CHECK(x.is_cuda() && given[0].is_cuda());
  const std::vector<Tensor> made{other, x};
  SCALE_BY(made[0]);
  SCALE_BY(given[1]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(made[1]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(given[0]);
}

void operationOnAList(Tensor x, float *p) {
  TORCH_CHECK(x.is_cuda());
  const Tensor both = at::cat({x, x});
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  SCALE_BY(both);
}

void dispatch(const Tensor &x) {
  TORCH_CHECK(x.is_cuda());
  const Tensor packed = x.is_contiguous() ? x : x.contiguous();
  const float factor = 2;
  AT_DISPATCH_FLOATING_TYPES(packed.scalar_type(), "scale", [&] {
    const cudaDataType type = sizeof(scalar_t) == sizeof(double) ? CUDA_R_64F : CUDA_R_32F;
    const scalar_t typed = factor;
    const cublasHandle_t handle = at::cuda::getCurrentCUDABlasHandle();
    cublasScalEx(handle, 4, &typed, type, packed.data_ptr<scalar_t>(), type, 1, type);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-type-mismatch]
    cublasScalEx(handle, 4, &factor, type, packed.data_ptr<scalar_t>(), type, 1, type);
  });
}
