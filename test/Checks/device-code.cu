// RUN: %check %s --decided
//
// Variables and functions that live on the device.
#include "Inputs/prelude.h"

__device__ float weights[16];
__constant__ float coefficients[16];
__device__ float total;
__managed__ float shared[16];

void symbolAsOperand() {
  OK(cublasSscal(newHandle(), 8, &one, weights + 8, 1));
  // CHECK: :[[@LINE-1]]:40: warning: 'weights + 8' is the host's stand-in for a device variable, but cublasSscal writes 'x' through it; cudaGetSymbolAddress gives the real address [cublas-device-symbol]
}

void symbolThroughVariable() {
  const float *source = coefficients;
  OK(cublasScopy(newHandle(), 16, source, 1, deviceFloats(16), 1));
  // CHECK: :[[@LINE-1]]:35: warning: 'source' is the host's stand-in for a device variable, but cublasScopy reads 'x' through it; cudaGetSymbolAddress gives the real address [cublas-device-symbol]
}

void symbolAsResult() {
  cublasHandle_t h = newHandle();
  OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasSasum(h, 16, deviceFloats(16), 1, &total));
  // CHECK: :[[@LINE-1]]:46: warning: '&total' is the host's stand-in for a device variable, but cublasSasum writes 'result' through it; cudaGetSymbolAddress gives the real address [cublas-device-symbol]
}

void addressOfSymbol() {
  float *x;
  OK(cudaGetSymbolAddress((void **)&x, weights));
  OK(cublasSscal(newHandle(), 16, &one, x, 1));
}

void pastTheEndOfSymbol() {
  float *x;
  OK(cudaGetSymbolAddress((void **)&x, weights));
  OK(cublasSscal(newHandle(), 17, &one, x, 1));
  // CHECK: :[[@LINE-1]]:41: warning: cublasSscal writes 17 floats of 'x', which holds 16 [cublas-buffer-overrun]
}

void managedSymbol() { OK(cublasSscal(newHandle(), 16, &one, shared, 1)); }

__global__ void fill(float *x) { x[threadIdx.x] = 1; }
void writtenByKernel() {
  float *x;
  OK(cudaMalloc(&x, 64));
  fill<<<1, 16>>>(x);
  OK(cublasSscal(newHandle(), 16, &one, x, 1));
}

void kernelOnAnotherStream() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  float *x;
  OK(cudaMalloc(&x, 64));
  fill<<<1, 16, 0, stream>>>(x);
  OK(cublasSscal(newHandle(), 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:41: warning: cublasSscal reads 'x' on the default stream, but fill writes it on another, and nothing orders the two [cublas-stream-order]
}

__global__ void gather(float **table, float *base) { table[threadIdx.x] = base + 16 * threadIdx.x; }
void tableBuiltByKernel() {
  float **table;
  OK(cudaMalloc(&table, 4 * sizeof(float *)));
  gather<<<1, 4>>>(table, deviceFloats(64));
  OK(cublasSgetrfBatched(newHandle(), 4, table, 4, nullptr, (int *)deviceBytes(16), 4));
}
