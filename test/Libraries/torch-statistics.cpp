// RUN: cublas-lint --stats --checks='cublas-*,-cublas-unchecked-status' %s -- -isystem %S/Inputs/doubles 2>&1 | FileCheck %s
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

static const float One = 1;

// CHECK: undecided 2
// CHECK: 2 0 a caller that is not known
// CHECK-NOT: library function
// CHECK: most in need of TORCH_CHECK(x.is_cuda())
// CHECK-NEXT: 2 function unchecked
// CHECK-NOT: function checked

static void add(const torch::Tensor &x) {
  const torch::Tensor y = torch::zeros({4}, x.options());
  cublasSaxpy(at::cuda::getCurrentCUDABlasHandle(), 4, &One, x.data_ptr<float>(), 1, y.data_ptr<float>(), 1);
}

void unchecked(torch::Tensor x) { add(x); }

void checked(const torch::Tensor &x) {
  TORCH_CHECK(x.is_cuda(), "on the GPU");
  cublasSscal(at::cuda::getCurrentCUDABlasHandle(), 4, &One, x.data_ptr<float>(), 1);
}
