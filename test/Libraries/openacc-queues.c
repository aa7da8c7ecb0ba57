// RUN: %check_flow %s -- -isystem %root/lib/Driver/include
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <openacc.h>

#define N 64
static const float one = 1;

static void fill(float *x, int queue) {
#pragma acc parallel loop deviceptr(x) async(queue)
  for (int i = 0; i < N; ++i)
    x[i] = i;
}

#define SCALE() cublasSscal(h, N, &one, x, 1)

void sameQueue(cublasHandle_t h, float *x) {
  cublasSetStream(h, acc_get_cuda_stream(1));
  fill(x, 1);
  SCALE();
}

void otherQueue(cublasHandle_t h, float *x) {
  cublasSetStream(h, acc_get_cuda_stream(2));
  fill(x, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'acc parallel' writes it{{.*}} [cublas-stream-order]
  SCALE();
}

void waits(cublasHandle_t h, float *x) {
  cublasSetStream(h, acc_get_cuda_stream(2));
  fill(x, 1);
#pragma acc wait(1)
  SCALE();
  fill(x, 3);
#pragma acc wait(3) async(2)
  SCALE();
  fill(x, 1);
#pragma acc wait
  SCALE();
  fill(x, 1);
  acc_wait(1);
  SCALE();
  fill(x, 1);
  cudaStreamSynchronize(acc_get_cuda_stream(1));
  SCALE();
  fill(x, acc_async_sync);
  SCALE();
}

void waitsForTheWrongQueue(cublasHandle_t h, float *x) {
  cublasSetStream(h, acc_get_cuda_stream(2));
  fill(x, 1);
#pragma acc wait(2, 3)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
  SCALE();
}

void waitsInAClause(cublasHandle_t h, float *x, float *y) {
  cublasSetStream(h, acc_get_cuda_stream(2));
  fill(x, 1);
#pragma acc kernels deviceptr(y) wait(1) async(2)
  y[0] = 0;
  SCALE();
}

void ownStream(cublasHandle_t h) {
  float x[N] = {0};
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetStream(h, stream);
#pragma acc data copy(x)
  {
#pragma acc kernels async(1)
    for (int i = 0; i < N; ++i)
      x[i] += 1;
#pragma acc host_data use_device(x)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
    SCALE();
  }
}

void uploadedOnAQueue(cublasHandle_t h) {
  float x[N] = {0};
  cublasSetStream(h, acc_get_cuda_stream(2));
#pragma acc data create(x)
  {
#pragma acc update device(x) async(1)
#pragma acc host_data use_device(x)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-stream-order]
    SCALE();
  }
}

void theQueueIsGivenTheStream(cublasHandle_t h, float *x) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetStream(h, stream);
  acc_set_cuda_stream(1, stream);
  fill(x, 1);
  SCALE();
}

void twoQueuesShareAStream(cublasHandle_t h, float *x) {
  cublasSetStream(h, acc_get_cuda_stream(2));
  acc_set_cuda_stream(1, acc_get_cuda_stream(2));
  fill(x, 1);
  SCALE();
}

void bind(cudaStream_t);

void unseenCodeMayDoThat(cublasHandle_t h, float *x) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  bind(stream);
  cublasSetStream(h, stream);
  fill(x, 1);
  SCALE();
}

void mayBeOrdered(cublasHandle_t h, float *x, int queue, cudaStream_t given) {
  cublasSetStream(h, 0);
  fill(x, 1);
  SCALE();
  cublasSetStream(h, given);
  fill(x, 1);
  SCALE();
  cublasSetStream(h, acc_get_cuda_stream(2));
  fill(x, queue);
  SCALE();
}
