// The CUDA runtime's frees are seen, however it is linked.
// REQUIRES: gpu, nvcc
// RUN: nvcc -g -w -I %S/../Inputs %s -o %t.static -lcublas -lcuda
// RUN: %expect %s --on-fault=skip -- %t.static
// RUN: nvcc -g -w -I %S/../Inputs %s -o %t.shared -lcublas -lcuda -cudart shared --default-stream per-thread
// RUN: %expect %s --on-fault=skip -- %t.shared
#include "scenario.h"

int main() {
  cublasHandle_t h = newHandle();
  const int count = 1 << 20;
  float *spacer, *plain, *later, *shared, *byDriver, *reset;
  // Keeps a later handle's memory from taking the place of the others.
  OK(cudaMalloc(&spacer, 256 << 20));
  for (float **each : {&plain, &later, &byDriver, &reset})
    OK(cudaMalloc(each, count * sizeof(float)));
  OK(cudaMallocManaged(&shared, count * sizeof(float)));
  for (int turn = 0; turn < 100; ++turn) {
    if (turn == 99) {
      OK(cudaFree(plain));
      OK(cudaFree(shared));
      OK(cuMemFree((CUdeviceptr)byDriver));
      OK(cudaFreeAsync(later, 0));
      OK(cudaDeviceSynchronize());
    }
    cublasSscal(h, count, &zero, plain, 1);    // fault: use-after-free: 'x'
    cublasSscal(h, count, &zero, shared, 1);   // fault: use-after-free: 'x'
    cublasSscal(h, count, &zero, byDriver, 1); // fault: use-after-free: 'x'
    cublasSscal(h, count, &zero, later, 1);    // fault: use-after-free: 'x'
  }
  for (int turn = 0; turn < 100; ++turn) {
    if (turn == 99) {
      OK(cudaDeviceReset());
      keepFromHost(reset);
      h = newHandle();
    }
    cublasSscal(h, count, &zero, reset, 1); // fault: use-after-free: 'x'
  }
  OK(cudaDeviceSynchronize());
}
