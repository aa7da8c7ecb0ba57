// RUN: %check %s
//
// Order between the host, streams and the handle's workspace.
#include "Inputs/prelude.h"

static cudaStream_t newStream(unsigned flags) {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

static float *computedOn(cudaStream_t stream, const float *source) {
  cublasHandle_t h = newHandle();
  void *x;
  OK(cudaMallocManaged(&x, 64, cudaMemAttachGlobal));
  OK(cublasSetStream(h, stream));
  OK(cublasScopy(h, 16, source, 1, x, 1));
  return x;
}

float readAtOnce(const float *source) {
  return computedOn(0, source)[0];
  // CHECK: :[[@LINE-1]]:10: warning: the host reads a result of cublasScopy before waiting for its stream [cublas-missing-sync]
}

float readAfterItsStream(const float *source) {
  cudaStream_t stream = newStream(cudaStreamNonBlocking);
  float *x = computedOn(stream, source);
  OK(cudaStreamSynchronize(stream));
  return x[0];
}

float readAfterAnotherStream(const float *source) {
  float *x = computedOn(newStream(cudaStreamNonBlocking), source);
  OK(cudaStreamSynchronize(newStream(cudaStreamNonBlocking)));
  return x[0];
  // CHECK: :[[@LINE-1]]:10: warning: the host reads a result of cublasScopy before waiting for its stream [cublas-missing-sync]
}

float readAfterEvent(const float *source, cudaEvent_t done) {
  cudaStream_t stream = newStream(cudaStreamNonBlocking);
  float *x = computedOn(stream, source);
  OK(cudaEventRecord(done, stream));
  OK(cudaEventSynchronize(done));
  return x[0];
}

float readAfterPolling(const float *source) {
  cudaStream_t stream = newStream(cudaStreamNonBlocking);
  float *x = computedOn(stream, source);
  while (cudaStreamQuery(stream) == cudaErrorNotReady)
    ;
  return x[0];
}

float readAfterBlockingCopy(const float *source, float *host) {
  float *x = computedOn(0, source);
  OK(cudaMemcpy(host, source, 64, cudaMemcpyDeviceToHost));
  return x[0];
}

void wait(void);
float readAfterUnknownFunction(const float *source) {
  float *x = computedOn(0, source);
  wait();
  return x[0];
}

float pinnedResult(const float *x) {
  cublasHandle_t h = newHandle();
  float *sum;
  OK(cudaMallocHost((void **)&sum, sizeof *sum));
  OK(cublasSasum(h, 16, x, 1, sum));
  const float first = *sum;
  OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasSasum(h, 16, x, 1, sum));
  return first + *sum;
  // CHECK: :[[@LINE-1]]:18: warning: the host reads a result of cublasSasum before waiting for its stream [cublas-missing-sync]
}

float asynchronousDownload(const float *x) {
  float *host;
  OK(cudaMallocHost((void **)&host, 64));
  OK(cublasGetVectorAsync(16, sizeof(float), x, 1, host, 1, newStream(cudaStreamDefault)));
  return host[0];
  // CHECK: :[[@LINE-1]]:10: warning: the host reads a result of cublasGetVectorAsync before waiting for its stream [cublas-missing-sync]
}

static float *clearedOn(cudaStream_t stream) {
  void *x;
  OK(cudaMalloc(&x, 64));
  OK(cudaMemsetAsync(x, 0, 64, stream));
  return x;
}

void defaultStreamWaitsForBlockingOnes(void) {
  OK(cublasSscal(newHandle(), 16, &one, clearedOn(newStream(cudaStreamDefault)), 1));
}

void twoBlockingStreams(void) {
  cublasHandle_t h = newHandle();
  OK(cublasSetStream(h, newStream(cudaStreamDefault)));
  OK(cublasSscal(h, 16, &one, clearedOn(newStream(cudaStreamDefault)), 1));
  // CHECK: :[[@LINE-1]]:31: warning: cublasSscal reads 'x' on one stream, but cudaMemsetAsync writes it on another, and nothing orders the two [cublas-stream-order]
}

void orderedByEvent(void) {
  cublasHandle_t h = newHandle();
  cudaStream_t producer = newStream(cudaStreamNonBlocking), consumer = newStream(cudaStreamNonBlocking);
  cudaEvent_t ready;
  OK(cudaEventCreate(&ready));
  float *x = clearedOn(producer);
  OK(cudaEventRecord(ready, producer));
  OK(cudaStreamWaitEvent(consumer, ready, 0));
  OK(cublasSetStream(h, consumer));
  OK(cublasSscal(h, 16, &one, x, 1));
}

void eventRecordedTooEarly(void) {
  cublasHandle_t h = newHandle();
  cudaStream_t producer = newStream(cudaStreamNonBlocking), consumer = newStream(cudaStreamNonBlocking);
  cudaEvent_t ready;
  OK(cudaEventCreate(&ready));
  OK(cudaEventRecord(ready, producer));
  float *x = clearedOn(producer);
  OK(cudaStreamWaitEvent(consumer, ready, 0));
  OK(cublasSetStream(h, consumer));
  OK(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:31: warning: cublasSscal reads 'x' on one stream, but cudaMemsetAsync writes it on another, and nothing orders the two [cublas-stream-order]
}

void eachStreamHasItsOwnPart(void) {
  cublasHandle_t h = newHandle();
  float *x = deviceFloats(64);
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < 4; ++i) {
    OK(cublasSetStream(h, newStream(cudaStreamNonBlocking)));
    OK(cublasSscal(h, 16, &one, x + 16 * i, 1));
  }
}

void streamsOfUnknownCaller(cublasHandle_t h, cudaStream_t stream) {
  OK(cublasSscal(h, 16, &one, clearedOn(stream), 1));
}

static void scaleOn(cublasHandle_t h, cudaStream_t stream, float *x) {
  OK(cublasSetStream(h, stream));
  // CHECK: :[[@LINE-1]]:6: warning: cublasSetStream discards the handle's workspace, which is not set again before cublasSscal [cublas-workspace-reset]
  OK(cublasSscal(h, 16, &one, x, 1));
}
void workspaceLostInHelper(cudaStream_t stream, float *x) {
  cublasHandle_t h = newHandle();
  OK(cublasSetWorkspace(h, deviceBytes(4 << 20), 4 << 20));
  scaleOn(h, stream, x);
}

void workspaceSetAgain(cublasHandle_t h, cudaStream_t stream, void *workspace, float *x) {
  for (int i = 0; i < 10; ++i) {
    OK(cublasSetStream(h, stream));
    OK(cublasSetWorkspace(h, workspace, 4 << 20));
    OK(cublasSscal(h, 16, &one, x, 1));
  }
}
