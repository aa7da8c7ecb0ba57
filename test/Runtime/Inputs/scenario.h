// What the scenarios share. They use the driver API alone, so that one source
// runs against the test doubles and against the real libraries.

#ifndef CUBLAS_LINT_TEST_RUNTIME_INPUTS_SCENARIO_H
#define CUBLAS_LINT_TEST_RUNTIME_INPUTS_SCENARIO_H

#include <cublasLt.h>
#include <cuda.h>
#ifdef LEGACY
#include <cublas.h>
#else
#include <cublas_v2.h>
#endif

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define REQUIRE(condition)                                                     \
  ((condition) ? (void)0                                                       \
               : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition),      \
                  exit(3)))
#define OK(call) REQUIRE((call) == 0)

extern "C" int (*CublasDoubleHook)(const char *symbol);

const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
const float one = 1, zero = 0;

inline void start() {
  CUcontext context = nullptr;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
}

template <class E = float> E *unwritten(size_t count) {
  CUdeviceptr address;
  OK(cuMemAlloc(&address, count * sizeof(E)));
  return (E *)address;
}

template <class E> E *upload(const E *values, size_t count) {
  E *copy = unwritten<E>(count);
  OK(cuMemcpy((CUdeviceptr)copy, (CUdeviceptr)values, count * sizeof(E)));
  OK(cuCtxSynchronize());
  return copy;
}

template <class E = float> E *host(size_t count) {
  return (E *)calloc(count, sizeof(E));
}

template <class E = float> E *device(size_t count) {
  return upload(host<E>(count), count);
}

inline float *pinned(size_t count) {
  void *address;
  OK(cuMemAllocHost(&address, count * sizeof(float)));
  return (float *)address;
}

inline float *managed(size_t count) {
  CUdeviceptr address;
  OK(cuMemAllocManaged(&address, count * sizeof(float), CU_MEM_ATTACH_GLOBAL));
  return (float *)address;
}

// A reset gives addresses back to the kernel, and the host's next mapping might
// take them. This fails, and is not needed, where they are still reserved.
inline void keepFromHost(void *address) {
  mmap(address, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

inline CUstream newStream(unsigned flags = CU_STREAM_NON_BLOCKING) {
  CUstream stream;
  OK(cuStreamCreate(&stream, flags));
  return stream;
}

#ifndef LEGACY
inline cublasHandle_t newHandle() {
  cublasHandle_t handle;
  OK(cublasCreate(&handle));
  return handle;
}
#endif

#endif // CUBLAS_LINT_TEST_RUNTIME_INPUTS_SCENARIO_H
