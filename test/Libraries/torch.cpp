// Against test doubles of the headers. real-torch.test uses the real ones.
// RUN: %check_flow %s -- -isystem %S/Inputs/doubles
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

using at::cuda::getCurrentCUDABlasHandle;
using torch::Tensor;

static const float One = 1;

#define SCALE(count, x) cublasSscal(getCurrentCUDABlasHandle(), count, &One, x, 1)

void devices(const Tensor &x) {
  SCALE(4, x.data_ptr<float>());
  SCALE(4, x.cuda().data_ptr<float>());
  const Tensor copy = x.cpu();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  SCALE(4, copy.data_ptr<float>());
  const Tensor byDefault = torch::zeros({4});
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  SCALE(4, byDefault.data_ptr<float>());
  const Tensor pinned = torch::zeros({4}, torch::TensorOptions().pinned_memory(true));
  SCALE(4, pinned.data_ptr<float>());
}

void whatChecksEstablish(const Tensor &x, const Tensor &factor) {
  TORCH_CHECK(x.is_cuda() && factor.device() == x.device(), "one GPU");
  const Tensor total = factor.sum();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  cublasSscal(getCurrentCUDABlasHandle(), 4, total.data_ptr<float>(), x.data_ptr<float>(), 1);
}

void eitherDevice(const Tensor &x) {
  if (x.is_cuda())
    SCALE(4, x.data_ptr<float>());
  else
    x.data_ptr<float>()[0] = 0;
}

void sizes(const Tensor &x) {
  TORCH_CHECK(x.is_cuda() && x.dim() == 2 && x.is_contiguous(), "a matrix");
  const Tensor y = torch::zeros_like(x);
  SCALE(x.size(0) * x.sizes()[1], y.data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  SCALE(x.numel() + 1, y.data_ptr<float>());
}

void views() {
  const Tensor whole = torch::zeros({24}, torch::kCUDA);
  const Tensor rows = whole.view({-1, 6});
  SCALE(rows.size(0) * rows.stride(0), rows.data_ptr<float>());
  SCALE(18, rows[1].data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  SCALE(19, rows[1].data_ptr<float>());
}

void transposedView() {
  const Tensor rows = torch::zeros({4, 6}, torch::kCUDA);
  const Tensor part = rows.t().narrow(1, 3, 1);
  SCALE(6, part.data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  SCALE(7, part.data_ptr<float>());
}

void layout(float *x, float *y) {
  const Tensor stored = torch::zeros({4, 6}, torch::kCUDA);
  const Tensor packed = stored.t().contiguous(), viewed = stored.t();
  const auto handle = getCurrentCUDABlasHandle();
  cublasSgemv(handle, CUBLAS_OP_N, 4, 6, &One, packed.data_ptr<float>(), 4, x, 1, &One, y, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-layout-mismatch]
  cublasSgemv(handle, CUBLAS_OP_N, 4, 6, &One, viewed.data_ptr<float>(), 4, x, 1, &One, y, 1);
}

void resized() {
  const Tensor x = torch::zeros({4}, torch::kCUDA);
  x.resize_({8});
  SCALE(8, x.data_ptr<float>());
}

void unwritten(const Tensor &x) {
  TORCH_CHECK(x.is_cuda(), "on the GPU");
  const Tensor filled = torch::empty({4}, x.options());
  SCALE(4, filled.zero_().data_ptr<float>());
  const Tensor y = torch::empty({4}, x.options());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-uninitialized-read]
  SCALE(4, y.data_ptr<float>());
}

void dtypes(const Tensor &x) {
  const Tensor half = x.to(torch::kHalf);
  const auto handle = getCurrentCUDABlasHandle();
  cublasScalEx(handle, 4, &One, CUDA_R_32F, half.data_ptr(), CUDA_R_16F, 1, CUDA_R_32F);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-type-mismatch]
  cublasScalEx(handle, 4, &One, CUDA_R_32F, half.data_ptr(), CUDA_R_32F, 1, CUDA_R_32F);
}

void temporaries(const Tensor &x) {
  const Tensor matrix = torch::zeros({4, 4}, torch::kCUDA);
  float *same = matrix.contiguous().data_ptr<float>();
  float *perhapsSame = x.contiguous().data_ptr<float>();
  float *copied = matrix.t().contiguous().data_ptr<float>();
  SCALE(4, same);
  SCALE(4, perhapsSame);
  SCALE(4, matrix.t().contiguous().data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  SCALE(4, copied);
}

void otherOwners() {
  float *viewed, *listed, *derived;
  Tensor view, result;
  std::vector<Tensor> list;
  {
    const Tensor a = torch::zeros({4}, torch::kCUDA), b = torch::zeros_like(a), c = torch::zeros_like(a);
    viewed = a.data_ptr<float>();
    listed = b.data_ptr<float>();
    derived = c.data_ptr<float>();
    view = a.view({2, 2});
    list = {b};
    result = c.flatten();
  }
  SCALE(4, viewed);
  SCALE(4, listed);
  SCALE(4, derived);
  view = result;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  SCALE(4, viewed);
}

void wrapped() {
  float values[4] = {};
  SCALE(4, torch::from_blob(values, {4}).cuda().data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  SCALE(4, torch::from_blob(values, {4}).data_ptr<float>());
}

void destroysTheBorrowedHandle() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-handle-lifetime]
  cublasDestroy(getCurrentCUDABlasHandle());
}

void restoresTheMode(const Tensor &x, const Tensor &sum) {
  TORCH_CHECK(sum.is_cuda(), "on the GPU");
  cublasSetPointerMode(getCurrentCUDABlasHandle(), CUBLAS_POINTER_MODE_DEVICE);
  cublasSasum(getCurrentCUDABlasHandle(), 4, x.data_ptr<float>(), 1, sum.data_ptr<float>());
  cublasSetPointerMode(getCurrentCUDABlasHandle(), CUBLAS_POINTER_MODE_HOST);
}

void onlySetsTheMode() {
  cublasSetPointerMode(getCurrentCUDABlasHandle(), CUBLAS_POINTER_MODE_DEVICE);
}

void leavesTheMode(const Tensor &x, const Tensor &sum) {
  const auto handle = getCurrentCUDABlasHandle();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasSasum(handle, 4, x.data_ptr<float>(), 1, sum.data_ptr<float>());
}

void sliceOfColumns(const float *x, float *y) {
  const Tensor whole = torch::zeros({6, 16}, torch::kCUDA), half = whole.narrow(1, 0, 8);
  cublasSgemv(getCurrentCUDABlasHandle(), CUBLAS_OP_T, 8, 6, &One, half.data_ptr<float>(), half.stride(0), x, 1, &One, y, 1);
}

void sliceTakenAsPacked(const float *x, float *y) {
  const Tensor whole = torch::zeros({6, 16}, torch::kCUDA), half = whole.narrow(1, 0, 8);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-layout-mismatch]
  cublasSgemv(getCurrentCUDABlasHandle(), CUBLAS_OP_T, 8, 6, &One, half.data_ptr<float>(), half.size(1), x, 1, &One, y, 1);
}

void otherFactories() {
  const Tensor onCpu = torch::eye(2), onGpu = torch::eye(2, torch::kCUDA);
  SCALE(4, onGpu.data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  SCALE(4, onCpu.data_ptr<float>());
}

class Window {
public:
  explicit Window(int64_t size) : taps(torch::eye(size)) {}
  void scale() {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
    SCALE(1, taps.data_ptr<float>());
  }

private:
  Tensor taps;
};

class Gain {
public:
  Gain() : factor(torch::zeros({1}, torch::kCUDA)) {}
  void apply(float *x) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
    cublasSscal(getCurrentCUDABlasHandle(), 4, factor.data_ptr<float>(), x, 1);
  }

private:
  Tensor factor;
};

void expanded() {
  const Tensor one = torch::zeros({1}, torch::kCUDA), many = one.expand({16});
  const Tensor packed = many.contiguous();
  SCALE(16, packed.data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  SCALE(16, many.data_ptr<float>());
}

Tensor addsToTheResult(const float *x) {
  Tensor sum = torch::empty({4}, torch::kCUDA);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-uninitialized-read]
  cublasSaxpy(getCurrentCUDABlasHandle(), 4, &One, x, 1, sum.data_ptr<float>(), 1);
  return sum;
}

static void dispatched(const Tensor &x) {
  [&] {
    if (x.scalar_type() == torch::kFloat)
      SCALE(1, x.data_ptr<float>());
    else
      // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-type-mismatch]
      SCALE(1, reinterpret_cast<float *>(x.data_ptr<double>()));
  }();
}

void callsTheDispatch(const Tensor &x) {
  TORCH_CHECK(x.is_cuda());
  dispatched(x);
}

void stridedVectors(const Tensor &given) {
  const Tensor points = torch::zeros({8, 3}).cuda();
  SCALE(3, points.select(0, 2).data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} are 3 apart, {{.*}} [cublas-layout-mismatch]
  SCALE(8, points.select(1, 2).data_ptr<float>());
  if (given.dim() == 1)
    SCALE(given.size(0), given.data_ptr<float>());
}

static float *asFloat(const Tensor &x) { return x.to(torch::kFloat).contiguous().data_ptr<float>(); }

void convertedInAHelper(const Tensor &x) {
  TORCH_CHECK(x.scalar_type() == torch::kHalf, "half");
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  SCALE(4, asFloat(x));
}

void notConverted(const Tensor &x, const Tensor &any) {
  TORCH_CHECK(x.scalar_type() == torch::kFloat, "float");
  SCALE(4, asFloat(x));
  SCALE(4, asFloat(any));
}

void convertedAndKept(const Tensor &x) {
  TORCH_CHECK(x.is_cuda() && x.scalar_type() == torch::kHalf, "half");
  const Tensor kept = x.to(torch::kFloat), packed = x.to(torch::kFloat).contiguous();
  float *perhapsKept = Tensor(kept).contiguous().data_ptr<float>();
  SCALE(4, perhapsKept);
  SCALE(4, packed.data_ptr<float>());
}

void resultOfAnOperation(const Tensor &x) {
  const Tensor kept = x.relu();
  float *alive = kept.data_ptr<float>(), *viewed = x.flatten().data_ptr<float>();
  float *gone = x.relu().data_ptr<float>();
  SCALE(4, alive);
  SCALE(4, viewed);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  SCALE(4, gone);
}
