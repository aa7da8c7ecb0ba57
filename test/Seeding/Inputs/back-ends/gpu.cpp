#include "gpu.h"

void scale(cublasHandle_t handle, int rows, int columns, const float *factor) {
  Scratch scaled, spare;
  float *old = spare.take(rows * columns);
  // Only this one is an operand.
  float *x = scaled.take(rows * columns);
  cudaMemcpy(x, old, 4, cudaMemcpyDeviceToDevice);
  cublasSscal(handle, rows * columns, factor, x, 1);
}
