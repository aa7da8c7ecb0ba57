// RUN: %check %s
// RUN: %check %s -- -DROUNDED
//
// A class that pads its rows is held to that in methods with no caller.
#include "../Checks/Inputs/prelude.h"

#include <cassert>
#include <utility>

void requireEqual(int, int);

class Padded {
public:
  void resize(int r, int c);
  void swap(Padded &other);
  void right(cublasHandle_t h, const Padded &a, const Padded &b);
  void widthForStride(cublasHandle_t h, const Padded &a, const Padded &b);
  void swapsSides(cublasHandle_t h, const Padded &a, const Padded &b);
  void scalesAsOneRun(cublasHandle_t h);
  void copiesColumn(cublasHandle_t h, float *y);
  void knowsOfPadding(cublasHandle_t h);
  void hasRoundWidth(cublasHandle_t h);
  void addsRow(cublasHandle_t h, const Padded &x);
  void asksForNoPadding(cublasHandle_t h);
  void isSquare(cublasHandle_t h, const float *x, float *y);

private:
  float *data = nullptr;
  int rows = 0, cols = 0, stride = 0;
};
void Padded::resize(int r, int c) {
  OK(cudaFree(data));
  size_t pitch;
#ifdef ROUNDED
  pitch = (c * sizeof(float) + 255) & ~(size_t)255;
  OK(cudaMalloc((void **)&data, pitch * r));
#else
  OK(cudaMallocPitch((void **)&data, &pitch, c * sizeof(float), r));
#endif
  rows = r;
  cols = c;
  stride = pitch / sizeof(float);
}
void Padded::swap(Padded &other) {
  std::swap(data, other.data);
  std::swap(rows, other.rows);
  std::swap(cols, other.cols);
  std::swap(stride, other.stride);
}
void Padded::right(cublasHandle_t h, const Padded &a, const Padded &b) {
  assert(a.rows == rows && b.cols == cols && a.cols == b.rows);
  OK(cublasSgemm(h, OP_N, OP_N, cols, rows, a.cols, &one, b.data, b.stride,
                 a.data, a.stride, &zero, data, stride));
}
void Padded::widthForStride(cublasHandle_t h, const Padded &a, const Padded &b) {
  assert(a.rows == rows && b.cols == cols && a.cols == b.rows);
  OK(cublasSgemm(h, OP_N, OP_N, cols, rows, a.cols, &one, b.data, b.cols,
                 a.data, a.stride, &zero, data, stride));
  // CHECK: :[[@LINE-2]]:59: warning: 'b.data' has padded rows, but cublasSgemm gets their width (cols) for 'lda'; it must be the pitch divided by 4 [cublas-pitch-ignored]
}
void Padded::swapsSides(cublasHandle_t h, const Padded &a, const Padded &b) {
  assert(a.rows == rows && b.cols == cols && a.cols == b.rows);
  OK(cublasSgemm(h, OP_N, OP_N, rows, cols, a.cols, &one, b.data, b.stride,
                 a.data, a.stride, &zero, data, stride));
  // CHECK: :[[@LINE-1]]:49: warning: 'ldc' of cublasSgemm is stride, {{.*}} its class allows a matrix of any shape [cublas-invalid-argument]
}
void Padded::scalesAsOneRun(cublasHandle_t h) {
  OK(cublasSscal(h, rows * cols, &one, data, 1));
  // CHECK: :[[@LINE-1]]:40: warning: 'data' has padded rows, but cublasSscal takes its rows*cols elements as one run [cublas-pitch-ignored]
}
void Padded::copiesColumn(cublasHandle_t h, float *y) {
  OK(cublasScopy(h, rows, data, cols, y, 1));
  // CHECK: :[[@LINE-1]]:27: warning: 'data' has padded rows, but cublasScopy gets their width (cols) for 'incx'; {{.*}} [cublas-pitch-ignored]
}
void Padded::knowsOfPadding(cublasHandle_t h) {
  OK(cublasSscal(h, rows * stride, &one, data, 1));
  OK(cublasSscal(h, cols, &one, data, 1));
  if (stride == cols)
    OK(cublasSscal(h, rows * cols, &one, data, 1));
  if (stride <= cols || rows == 1)
    OK(cublasSscal(h, rows * cols, &one, data, 1));
}
void Padded::hasRoundWidth(cublasHandle_t h) {
  if (cols % 128 == 0)
    OK(cublasSscal(h, rows * cols, &one, data, 1));
}
void Padded::addsRow(cublasHandle_t h, const Padded &x) {
  if (x.rows != 1 || x.cols != cols || rows != x.rows)
    abort();
  OK(cublasSaxpy(h, rows * cols, &one, x.data, 1, data, 1));
}
void Padded::asksForNoPadding(cublasHandle_t h) {
  const int width = cols, height = rows, step = stride;
  float *const x = data;
  requireEqual(step, width);
  OK(cublasSscal(h, height * width, &one, x, 1));
}
void Padded::isSquare(cublasHandle_t h, const float *x, float *y) {
  assert(rows == cols);
  OK(cublasSgemv(h, OP_N, rows, cols, &one, data, stride, x, 1, &zero, y, 1));
}

// A method may be meant for the objects that have no padding.
class Either {
public:
  void resize(int r, int c, bool pad);
  void scale(cublasHandle_t h);

private:
  float *data = nullptr;
  int rows = 0, cols = 0, stride = 0;
};
void Either::resize(int r, int c, bool pad) {
  rows = r;
  cols = c;
  stride = pad ? (c + 31) / 32 * 32 : c;
  data = deviceFloats(r * stride);
}
void Either::scale(cublasHandle_t h) {
  OK(cublasSscal(h, rows * cols, &one, data, 1));
}
