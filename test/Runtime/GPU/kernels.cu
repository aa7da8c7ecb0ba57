// What the doubles cannot show: kernels, the runtime's error state, memory that
// is pooled, registered or mapped by hand, and a stream that waits for the host.
// REQUIRES: gpu, nvcc
// RUN: nvcc -g -w -I %S/../Inputs %s -o %t -lcublas -lcuda
// RUN: %expect %s --on-fault=skip --deep -- %t
#include "scenario.h"

static cublasHandle_t h;

__global__ void fillLate(float *x, int count) {
  for (long long until = clock64() + 100000000; clock64() < until;) {
  }
  for (int i = 0; i < count; ++i)
    x[i] += 1;
}
__global__ void fillThrough(float **table) { table[0][threadIdx.x] = 1; }
__global__ void onlyRead(const float *x, float *y) { *y = *x; }
__global__ void waitFor(volatile float *flag) {
  while (*flag == 0) {
  }
}

static void kernels() {
  float *x = device(16), *y = unwritten(16), *z = unwritten(16), sum;
  fillThrough<<<1, 16>>>(upload(&y, 1));
  OK(cublasScopy(h, 16, y, 1, z, 1));
  OK(cublasSasum(h, 16, z, 1, &sum));
  REQUIRE(sum == 16);

  CUstream other = newStream();
  onlyRead<<<1, 1, 0, other>>>(x, y);
  OK(cublasSasum(h, 16, x, 1, &sum));
  fillLate<<<1, 1, 0, other>>>(x, 16);
  OK(cublasSasum(h, 16, x, 1, &sum)); // fault: stream-order: was still writing it
  OK(cudaDeviceSynchronize());
}

static void errorState() {
  float *x = device(16);
  REQUIRE(cudaSetDevice(999) == cudaErrorInvalidDevice);
  cublasSscal(h, 16, &one, host(16), 1); // fault: host-pointer: 'x'
  cublasSscal(h, 17, &one, x, 1);        // fault: buffer-overrun: 'x'
  REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
  cublasSscal(h, 17, &one, x, 1); // fault: buffer-overrun: 'x'
  OK(cudaGetLastError());
}

static void failures() {
  float *a = device(16), *c = device(16);
  // fault: invalid-argument: 'computeType' .* 4321
  cublasGemmEx(h, N, N, 4, 4, 4, &one, a, CUDA_R_32F, 4, a, CUDA_R_32F, 4, &zero, c, CUDA_R_32F, 4, (cublasComputeType_t)4321, CUBLAS_GEMM_DEFAULT);
  cublasSetMathMode(h, (cublasMath_t)4321); // fault: invalid-argument: 'mode' is 4321
}

static void pooledAndRegistered() {
  float *pooled, *plain = (float *)aligned_alloc(4096, 8192);
  OK(cudaMallocAsync(&pooled, 64, 0));
  OK(cublasSasum(h, 16, pooled, 1, plain)); // fault: uninitialized-read: 'x'
  cublasSscal(h, 17, &zero, pooled, 1);     // fault: buffer-overrun: allocation has 64
  OK(cudaHostRegister(plain, 4096, cudaHostRegisterDefault));
  OK(cublasSscal(h, 1024, &zero, plain, 1));
  cublasSscal(h, 1025, &zero, plain, 1); // fault: buffer-overrun: allocation has 4096
  OK(cudaDeviceSynchronize());
}

static void mappedByHand() {
  CUmemAllocationProp kind = {};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t piece;
  CUdeviceptr base;
  OK(cuMemGetAllocationGranularity(&piece, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemAddressReserve(&base, 3 * piece, 0, 0, 0));
  for (int index = 0; index < 2; ++index) {
    CUmemGenericAllocationHandle memory;
    OK(cuMemCreate(&memory, piece, &kind, 0));
    OK(cuMemMap(base + index * piece, piece, 0, memory, 0));
  }
  OK(cuMemSetAccess(base, 2 * piece, &access, 1));
  OK(cublasSscal(h, 2 * piece / 4, &zero, (float *)base, 1));
  cublasSscal(h, 2 * piece / 4 + 1, &zero, (float *)base, 1); // fault: buffer-overrun: 'x'
  OK(cudaDeviceSynchronize());
}

static void streamThatWaitsForTheHost() {
  float *a = device(4), *c = device(4), *flag = pinned(1);
  float **as = upload(&a, 1), **cs = upload(&c, 1);
  for (float isOpen : {1, 0}) { // Loading a kernel waits, so load it first.
    *(volatile float *)flag = isOpen;
    waitFor<<<1, 1>>>(flag);
    OK(cublasSgemmBatched(h, N, N, 2, 2, 2, &one, as, 2, as, 2, &zero, cs, 2, 1));
    *(volatile float *)flag = 1;
    OK(cudaDeviceSynchronize());
  }
}

int main() {
  start();
  h = newHandle();
  for (auto *scenario : {kernels, errorState, failures, pooledAndRegistered, mappedByHand, streamThatWaitsForTheHost})
    scenario();
}
