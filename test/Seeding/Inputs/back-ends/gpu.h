#include <cublas_v2.h>

struct Scratch {
  float *memory;
  float *take(int count) {
    cudaMalloc((void **)&memory, count * sizeof(float));
    return memory;
  }
};
