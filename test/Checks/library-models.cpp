// RUN: %check %s
//
// What the tables of lib/Api/models say of calls around cuBLAS.
#include "Inputs/prelude.h"
#include <ctype.h>
#include <functional>
#include <pthread.h>
#include <string>

static void scale(float *x) { OK(cublasSscal(newHandle(), 4, &one, x, 1)); }

namespace pool {
void *malloc(size_t bytes);
}
float *valloc(int count, float value);
extern "C" void *mkl_malloc(size_t bytes, int alignment);

void namesakesOfLibc() {
  scale((float *)pool::malloc(16));
  scale(valloc(4, 1));
}

void declaredByHand() {
  OK(cublasSscal(newHandle(), 4, &one, (float *)mkl_malloc(16, 64), 1));
  // CHECK: :[[@LINE-1]]:{{.*}} [cublas-host-pointer]
}

static float *fromPool(cudaMemLocationType type) {
  cudaMemPoolProps properties = {};
  properties.location.type = type;
  cudaMemPool_t pool;
  void *x;
  OK(cudaMemPoolCreate(&pool, &properties));
  OK(cudaMallocFromPoolAsync(&x, 16, pool, 0));
  return (float *)x;
}

void poolOnHost() {
  float *x = fromPool(cudaMemLocationTypeHostNuma);
  memset(x, 0, 16);
  scale(x);
}

void poolOnDevice() {
  float *x = fromPool(cudaMemLocationTypeDevice);
  memset(x, 0, 16);
  // CHECK: :[[@LINE-1]]:{{.*}} [cublas-device-pointer]
  scale(x);
}

void registeredByPages() {
  float *x = hostFloats(4096);
  OK(cudaHostRegister((void *)((uintptr_t)x / 4096 * 4096), 8192, 0));
  scale(x);
}

void anotherBufferIsRegistered() {
  float *x = hostFloats(4096);
  OK(cudaHostRegister(hostFloats(4096), 8192, 0));
  OK(cublasSscal(newHandle(), 4, &one, x, 1));
  // CHECK: :[[@LINE-1]]:{{.*}} [cublas-host-pointer]
}

static void scaleByCopyOf(const float *source) {
  void *factor;
  OK(cudaMallocHost(&factor, 4));
  OK(cudaMemcpyAsync(factor, source, 4, cudaMemcpyDefault, 0));
  OK(cublasSscal(newHandle(), 4, (float *)factor, deviceFloats(4), 1));
}

void copyWithinHost() {
  void *pinned;
  OK(cudaMallocHost(&pinned, 4));
  *(float *)pinned = 2;
  scaleByCopyOf((float *)pinned);
}

void keptByThread(pthread_key_t key) {
  cublasHandle_t h;
  OK(cublasCreate(&h));
  OK(pthread_setspecific(key, h));
}

void foldedCharacter() {
  float *x = toupper('d') == 'D' && tolower('D') == 'd' && abs(-1) == 1
                 ? deviceFloats(4)
                 : hostFloats(4);
  scale(x);
}

void sameQuestion(const char *mode, const char *gpu) {
  float *x = strcmp(mode, gpu) == 0 ? deviceFloats(4) : hostFloats(4);
  if (strcmp(mode, gpu) == 0)
    scale(x);
}

void sameAnswerOnWrongSide(const char *mode, const char *gpu) {
  float *x = strcmp(mode, gpu) != 0 ? deviceFloats(4) : hostFloats(4);
  if (strcmp(mode, gpu) == 0)
    OK(cublasSscal(newHandle(), 4, &one, x, 1));
  // CHECK: :[[@LINE-1]]:{{.*}} [cublas-host-pointer]
}

void oppositeQuestion(const std::string &mode, const std::string &gpu) {
  float *x = mode == gpu ? deviceFloats(4) : hostFloats(4);
  if (mode != gpu)
    return;
  scale(x);
}

void droppedThroughFunction(const std::function<cublasStatus_t(cublasHandle_t)> &step, cublasHandle_t h) {
  step(h);
  // CHECK: :[[@LINE-1]]:{{.*}} [cublas-unchecked-status]
}
