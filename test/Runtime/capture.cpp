// Checking must not end a capture, in the call's own stream or beside it.
// RUN: %compile %s -o %t %with_doubles
// RUN: %expect %s --on-fault=skip -- %t
// RUN: env CUBLAS_SHIM_CUPTI=%doubles/libcuda.so.1 %expect %s --on-fault=skip --deep -- %t
#include "scenario.h"

int main() {
  start();
  cublasHandle_t captured = newHandle(), beside = newHandle();
  CUstream stream = newStream();
  OK(cublasSetStream(captured, stream));
  OK(cublasSetStream(beside, newStream()));
  float *a = device(4), *c = device(4), *onHost = host(4);
  float **as = upload(&a, 1), **cs = upload(&c, 1), **bad = upload(&onHost, 1);
  auto product = [&](cublasHandle_t h) {
    OK(cublasSgemmBatched(h, N, N, 2, 2, 2, &one, as, 2, as, 2, &zero, cs, 2, 1));
  };
  product(beside);

  CUgraph graph;
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  CUevent fork;
  OK(cuEventCreate(&fork, 0));
  OK(cuEventRecord(fork, stream));
  product(captured);
  product(beside);
  cublasSscal(captured, 5, &one, a, 1); // fault: buffer-overrun: 'x'
  // fault: host-pointer: entry 0 of 'Aarray'
  cublasSgemmBatched(beside, N, N, 2, 2, 2, &one, bad, 2, as, 2, &zero, cs, 2, 1);
  // What a graph allocates has an address, but no memory before it is launched.
  CUdeviceptr later = 0x48ea004000;
#ifdef ON_GPU
  OK(cuMemAllocAsync(&later, 1024, stream));
#endif
  OK(cublasSetWorkspace(captured, (void *)later, 1024));
  OK(cublasScopy(captured, 4, a, 1, (float *)later, 1));
#ifdef ON_GPU
  OK(cuMemFreeAsync(later, stream));
#endif
  OK(cuStreamEndCapture(stream, &graph));
}
