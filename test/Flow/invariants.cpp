// RUN: %check %s
//
// What every writer of a class leaves true holds in a method with no caller.
#include "../Checks/Inputs/prelude.h"

class Matrix {
public:
  Matrix() = default;
  Matrix(int r, int c) { resize(r, c); }
  void resize(int r, int c);
  void right(cublasHandle_t h, const float *x, float *y);
  void squareOnly(cublasHandle_t h, float *trace);
  void columnsForStride(cublasHandle_t h, const float *x, float *y);
  void oneColumnTooMany(cublasHandle_t h);

private:
  float *data = nullptr;
  int rows = 0, cols = 0, stride = 1;
};
void Matrix::resize(int r, int c) {
  OK(cudaFree(data));
  rows = stride = r;
  cols = c;
  data = deviceFloats(r * c);
}
void Matrix::right(cublasHandle_t h, const float *x, float *y) {
  OK(cublasSgemv(h, OP_N, rows, cols, &one, data, stride, x, 1, &zero, y, 1));
}
void Matrix::squareOnly(cublasHandle_t h, float *trace) {
  OK(cublasSasum(h, rows, data, rows + 1, trace));
}
void Matrix::columnsForStride(cublasHandle_t h, const float *x, float *y) {
  OK(cublasSgemv(h, OP_N, rows, cols, &one, data, cols, x, 1, &zero, y, 1));
  // CHECK: :[[@LINE-1]]:51: warning: 'lda' of cublasSgemv is cols, {{.*}} its class allows a matrix of any shape [cublas-invalid-argument]
}
void Matrix::oneColumnTooMany(cublasHandle_t h) {
  OK(cublasSscal(h, stride * (cols + 1), &one, data, 1));
  // CHECK: :[[@LINE-1]]:48: warning: {{.*}} [cublas-buffer-overrun]
}

struct Short {
  Short(int n);
  void scale(cublasHandle_t h);
  float *data;
  int size;
};
Short::Short(int n) : data((float *)deviceBytes(n)), size(n) {}
void Short::scale(cublasHandle_t h) {
  OK(cublasSscal(h, size, &one, data, 1));
  // CHECK: :[[@LINE-1]]:33: warning: {{.*}} which holds size bytes [cublas-buffer-overrun]
}

// One writer that breaks the formula is enough for it to prove nothing.
struct Shrinking {
  Shrinking(int n);
  void halve();
  void scaleAll(cublasHandle_t h);
  float *data;
  int size;
};
Shrinking::Shrinking(int n) : data(deviceFloats(n)), size(n) {}
void Shrinking::halve() { size /= 2; }
void Shrinking::scaleAll(cublasHandle_t h) {
  OK(cublasSscal(h, 2 * size, &one, data, 1));
}
