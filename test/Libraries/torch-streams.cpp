// Against test doubles of the headers. real-torch.test uses the real ones.
// RUN: %check_flow %s -- -isystem %S/Inputs/doubles
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/CUDAEvent.h>
#include <cuda_runtime.h>
#include <torch/extension.h>

using namespace at::cuda;
using torch::Tensor;

static const float One = 1;

#define SCALE_ON(handle, x) cublasSscal(handle, 4, &One, x, 1)
#define SCALE(x) SCALE_ON(getCurrentCUDABlasHandle(), x)

void unseen();
void unseen(cudaStream_t);

void usedAfterTheGuard(float *x) {
  const CUDAStream side = getStreamFromPool();
  {
    const CUDAStreamGuard guard(side);
    SCALE(x);
    SCALE(x);
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  SCALE(x);
}

void waitsForTheStream(float *x) {
  const CUDAStream side = getStreamFromPool();
  {
    const CUDAStreamGuard guard(side);
    SCALE(x);
  }
  side.synchronize();
  SCALE(x);
}

void waitsForTheWrongStream(float *x) {
  {
    const CUDAStreamGuard guard(getStreamFromPool());
    SCALE(x);
  }
  getCurrentCUDAStream().synchronize();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  SCALE(x);
}

void orderedByEvents(float *x) {
  const CUDAStream side = getStreamFromPool();
  CUDAEvent ready, done;
  SCALE(x);
  ready.record();
  ready.block(side);
  {
    const CUDAStreamGuard guard(side);
    SCALE(x);
    done.record();
  }
  cudaStreamWaitEvent(getCurrentCUDAStream(), done);
  SCALE(x);
}

void recordedTooEarly(float *x) {
  const CUDAStream side = getStreamFromPool(), first = getCurrentCUDAStream();
  CUDAEvent done;
  setCurrentCUDAStream(side);
  done.record(side);
  SCALE(x);
  setCurrentCUDAStream(first);
  done.block(first);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  SCALE(x);
}

void otherWaysToWait(float *x, CUDAEvent &given) {
  const CUDAStream one = getStreamFromPool(), other = getStreamFromPool();
  CUDAEvent done, once;
  static CUDAEvent kept;
  CUDAStreamGuard guard(one);
  SCALE(x);
  done.record();
  done.synchronize();
  guard.reset_stream(other);
  SCALE(x);
  given.record(other);
  given.block(one);
  guard.reset_stream(one);
  SCALE(x);
  kept.record(one);
  kept.block(other);
  guard.reset_stream(other);
  SCALE(x);
  once.recordOnce(other);
  once.block(one);
  guard.reset_stream(one);
  SCALE(x);
  while (!one.query())
    ;
  guard.reset_stream(other);
  SCALE(x);
}

void handleFromBeforeTheGuard(float *x, float *y) {
  const cublasHandle_t handle = getCurrentCUDABlasHandle();
  const CUDAStreamGuard guard(getStreamFromPool());
  SCALE_ON(handle, x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, getCurrentCUDAStream());
}

void askingAgainRebindsTheHandle(float *x, float *y) {
  const cublasHandle_t handle = getCurrentCUDABlasHandle();
  const CUDAStreamGuard guard(getStreamFromPool());
  getCurrentCUDABlasHandle();
  SCALE_ON(handle, x);
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, getCurrentCUDAStream());
}

void anOperationMayRebindIt(const Tensor &a, float *x, float *y) {
  const cublasHandle_t handle = getCurrentCUDABlasHandle();
  const CUDAStreamGuard guard(getStreamFromPool());
  a.mm(a);
  SCALE_ON(handle, x);
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, getCurrentCUDAStream());
}

Tensor readByAnOperation(const Tensor &x) {
  TORCH_CHECK(x.is_cuda(), "on the GPU");
  const CUDAStream side = getStreamFromPool(false, x.get_device());
  const Tensor y = x.relu();
  getCurrentCUDAStream().synchronize();
  {
    const CUDAStreamGuard guard(side);
    SCALE(y.data_ptr<float>());
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: sum reads what cublasSscal writes{{.*}} [cublas-stream-order]
  return y.sum();
}

Tensor downloaded(const Tensor &x) {
  const cublasHandle_t handle = getCurrentCUDABlasHandle();
  cublasSetStream(handle, getStreamFromPool());
  SCALE_ON(handle, x.data_ptr<float>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  return x.cpu();
}

Tensor readUnderTheGuard(const Tensor &x) {
  const CUDAStreamGuard guard(getStreamFromPool());
  SCALE(x.data_ptr<float>());
  return x.sum();
}

Tensor aViewReadsNothing(const Tensor &x) {
  const CUDAStream side = getStreamFromPool();
  {
    const CUDAStreamGuard guard(side);
    SCALE(x.data_ptr<float>());
  }
  const Tensor flat = x.flatten();
  side.synchronize();
  return flat;
}

void filledOnTheFirstStream() {
  const Tensor x = torch::zeros({4}, torch::kCUDA);
  const CUDAStreamGuard guard(getStreamFromPool());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} zeros writes it{{.*}} [cublas-stream-order]
  SCALE(x.data_ptr<float>());
}

void filledOnTheSameStream() {
  const CUDAStreamGuard guard(getStreamFromPool());
  const Tensor x = torch::zeros({4}, torch::kCUDA);
  SCALE(x.data_ptr<float>());
}

void theCurrentStreamMayBeAnyOfTheCallers(cublasHandle_t own, cudaStream_t given, float *x) {
  SCALE(x);
  cublasSetStream(own, given);
  SCALE_ON(own, x);
  cublasSetStream(own, getDefaultCUDAStream());
  SCALE_ON(own, x);
}

void ownStream(cublasHandle_t own, float *x) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasSetStream(own, stream);
  SCALE_ON(own, x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  SCALE(x);
}

void ownStreamMadeCurrent(cublasHandle_t own, float *x) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasSetStream(own, stream);
  {
    const CUDAStreamGuard guard(getStreamFromExternal(stream, 0));
    SCALE_ON(own, x);
    SCALE(x);
  }
  cudaStreamDestroy(stream);
}

void unseenCodeMayChooseTheStream(float *x, float *y) {
  const CUDAStream side = getStreamFromPool();
  unseen(side);
  SCALE(x);
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, side);
}

void soMayAGuardWithNoModel(float *x, float *y) {
  const CUDAStream side = getStreamFromPool();
  const OptionalCUDAStreamGuard guard(side.unwrap());
  SCALE(x);
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, side);
}

void butNotOneThatIsTakenLater(float *x, float *y) {
  const CUDAGuard device(0);
  unseen();
  const CUDAStream side = getStreamFromPool();
  SCALE(x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, side);
}

void eachGpuHasItsOwnHandle(float *x, float *y) {
  const CUDAStream zero = getStreamFromPool(false, 0), one = getStreamFromPool(false, 1);
  CUDAStreamGuard guard(zero);
  const cublasHandle_t ofZero = getCurrentCUDABlasHandle();
  guard.reset_stream(one);
  getCurrentCUDABlasHandle();
  guard.reset_stream(zero);
  SCALE_ON(ofZero, x);
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, zero);
}

void andItsOwnCurrentStream(float *x, float *y) {
  SCALE(x);
  const CUDAStreamGuard guard(getStreamFromPool(false, 1));
  cudaMemcpyAsync(y, x, 16, cudaMemcpyDeviceToDevice, getCurrentCUDAStream(0));
}

void captured(float *x, cudaGraph_t *graph) {
  const CUDAStream side = getStreamFromPool();
  const CUDAStreamGuard guard(side);
  cudaStreamBeginCapture(side, cudaStreamCaptureModeGlobal);
  SCALE(x);
  cudaStreamEndCapture(side, graph);
}

void destroysTheCurrentStream(float *x) {
  const cudaStream_t stream = getCurrentCUDAStream();
  SCALE(x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: cudaStreamDestroy destroys a borrowed stream{{.*}} [cublas-handle-lifetime]
  cudaStreamDestroy(stream);
}

void destroysAStreamOfThePool(float *x) {
  const CUDAStream side = getStreamFromPool();
  {
    const CUDAStreamGuard guard(side);
    SCALE(x);
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-handle-lifetime]
  cudaStreamDestroy(side.stream());
}

void replacesItsOwnStreamFirst(float *x) {
  unseen();
  const cudaStream_t stream = getCurrentCUDAStream();
  SCALE(x);
  setCurrentCUDAStream(getDefaultCUDAStream());
  cudaStreamDestroy(stream);
}
