// RUN: %check %s --decided
//
// Where each allocator of libc, the CUDA runtime and the driver API puts memory.
#include "Inputs/prelude.h"
#include <alloca.h>
#include <cuda.h>
#include <malloc.h>
#include <sys/mman.h>

#define SCALE(x) OK(cublasSscal(newHandle(), 16, &one, (float *)(x), 1))

void fromMalloc(void) {
  float *x = malloc(64);
  memset(x, 0, 64);
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromRealloc(void) {
  float *x = realloc(hostFloats(8), 64);
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromAlignedAlloc(void) {
  float *x = aligned_alloc(64, 64);
  memset(x, 0, 64);
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromPosixMemalign(void) {
  void *x;
  OK(posix_memalign(&x, 64, 64));
  memset(x, 0, 64);
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromMemalign(void) {
  float *x = memalign(64, 64);
  memset(x, 0, 64);
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromAlloca(void) {
  float *x = alloca(64);
  memset(x, 0, 64);
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromMmap(void) {
  float *x = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromStack(void) {
  float x[4][4] = {{0}};
  SCALE(&x[0][0]);
  // CHECK: :[[@LINE-1]]:9: warning: '&x[0][0]' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromVariableLengthArray(int n) {
  float x[n];
  memset(x, 0, sizeof x);
  OK(cublasSscal(newHandle(), n, &one, x, 1));
  // CHECK: :[[@LINE-1]]:40: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void fromCompoundLiteral(void) {
  SCALE((float[16]){1});
  // CHECK: :[[@LINE-1]]:9: warning: '(float[16]){1}' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

float table[16];
void fromGlobalArray(void) {
  SCALE(table);
  // CHECK: :[[@LINE-1]]:9: warning: 'table' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void addressOfDevicePointer(void) {
  float *x = deviceFloats(16);
  OK(cublasSscal(newHandle(), 1, &one, (float *)&x, 1));
  // CHECK: :[[@LINE-1]]:49: warning: '&x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void pinned(void) {
  void *x, *y;
  OK(cudaMallocHost(&x, 64));
  OK(cudaHostAlloc(&y, 64, cudaHostAllocMapped));
  memset(x, 0, 64);
  memset(y, 0, 64);
  SCALE(x);
  SCALE(y);
}

void registered(void) {
  float *x = hostFloats(16);
  void *mapped;
  OK(cudaHostRegister(x, 64, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, x, 0));
  SCALE(x);
  SCALE(mapped);
}

void noLongerRegistered(void) {
  float *x = hostFloats(16);
  OK(cudaHostRegister(x, 64, cudaHostRegisterDefault));
  OK(cudaHostUnregister(x));
  SCALE(x);
  // CHECK: :[[@LINE-1]]:9: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void managed(void) {
  void *x;
  OK(cudaMallocManaged(&x, 64, cudaMemAttachGlobal));
  memset(x, 0, 64);
  SCALE(x);
}

void streamOrdered(void) {
  void *x, *y;
  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocAsync(&x, 64, 0));
  OK(cudaMallocFromPoolAsync(&y, 64, pool, 0));
  OK(cudaMemsetAsync(x, 0, 64, 0));
  OK(cublasScopy(newHandle(), 16, x, 1, y, 1));
}

void driverApi(void) {
  CUdeviceptr x, y;
  void *z;
  OK(cuMemAlloc(&x, 64));
  OK(cuMemAllocManaged(&y, 64, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemAllocHost(&z, 64));
  OK(cuMemsetD32(x, 0, 16));
  OK(cublasScopy(newHandle(), 16, (float *)x, 1, (float *)y, 1));
  OK(cublasScopy(newHandle(), 16, (float *)x, 1, z, 1));
}
