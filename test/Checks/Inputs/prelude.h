// What the tests of the checks share. It is valid C and C++.
#ifndef PRELUDE_H
#define PRELUDE_H

#ifdef LEGACY
#include <cublas.h>
#else
#include <cublas_v2.h>
#endif
#include <cuda_runtime_api.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call)                                                               \
  do {                                                                         \
    if ((call) != 0)                                                           \
      abort();                                                                 \
  } while (0)

#define OP_N CUBLAS_OP_N
#define OP_T CUBLAS_OP_T

static const float one = 1, zero = 0;

// A value that only a run knows.
static inline int input(void) { return rand(); }

static inline void *deviceBytes(size_t size) {
  void *memory;
  OK(cudaMalloc(&memory, size));
  OK(cudaMemset(memory, 0, size));
  return memory;
}

static inline float *deviceFloats(size_t count) {
  return (float *)deviceBytes(count * sizeof(float));
}

static inline float *hostFloats(size_t count) {
  return (float *)calloc(count, sizeof(float));
}

#ifndef LEGACY
// A handle in its initial state, which lives until the program exits.
static inline cublasHandle_t newHandle(void) {
  static struct Kept {
    cublasHandle_t handle;
    struct Kept *next;
  } *all;
  struct Kept *kept = (struct Kept *)malloc(sizeof *kept);
  OK(cublasCreate(&kept->handle));
  kept->next = all;
  all = kept;
  return kept->handle;
}
#endif

#endif
