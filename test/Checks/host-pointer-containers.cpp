// RUN: %check %s
//
// The containers and smart pointers of the standard library.
#include "Inputs/prelude.h"
#include <array>
#include <functional>
#include <memory>
#include <vector>

void vectorData(cublasHandle_t h) {
  std::vector<float> x(16);
  OK(cublasSscal(h, 16, &one, x.data(), 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'x.data()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void vectorOfUnknownCaller(cublasHandle_t h, std::vector<float> &x) {
  OK(cublasSscal(h, x.size(), &one, &x[0], 1));
  // CHECK: :[[@LINE-1]]:37: warning: '&x[0]' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void vectorIterator(cublasHandle_t h) {
  std::vector<float> x(16);
  OK(cublasSscal(h, 16, &one, &*x.begin(), 1));
  // CHECK: :[[@LINE-1]]:31: warning: '&*x.begin()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void arrayData(cublasHandle_t h) {
  std::array<float, 16> x{};
  OK(cublasSscal(h, 16, &one, x.data(), 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'x.data()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void movedUniquePointer(cublasHandle_t h) {
  auto x = std::make_unique<float[]>(16);
  auto y = std::move(x);
  OK(cublasSscal(h, 16, &one, y.get(), 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'y.get()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

struct Free {
  void operator()(float *x) const { cudaFree(x); }
};
void smartPointersToDevice(cublasHandle_t h) {
  std::unique_ptr<float, Free> x(deviceFloats(16));
  std::shared_ptr<float> y(deviceFloats(16), cudaFree);
  OK(cublasScopy(h, 16, x.get(), 1, y.get(), 1));
}

void resetUniquePointer(cublasHandle_t h) {
  std::unique_ptr<float, Free> x(deviceFloats(16));
  float *raw = x.get();
  x.reset();
  OK(cublasSscal(h, 16, &one, raw, 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'raw' has been freed, but cublasSscal writes 'x' [cublas-use-after-free]
}

void sharedPointerOutlivesItsCopy(cublasHandle_t h) {
  std::shared_ptr<float> x(deviceFloats(16), Free());
  {
    std::shared_ptr<float> copy = x;
  }
  OK(cublasSscal(h, 16, &one, x.get(), 1));
}

struct Layer {
  float *weights = hostFloats(16);
};
void fieldOfSharedObject(cublasHandle_t h) {
  auto layer = std::make_shared<Layer>();
  OK(cublasSscal(h, 16, &one, layer->weights, 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'layer->weights' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void vectorOfDevicePointers(cublasHandle_t h, int count) {
  std::vector<float *> rows;
  for (int i = 0; i < count; ++i)
    rows.push_back(deviceFloats(16));
  for (float *row : rows)
    OK(cublasSscal(h, 16, &one, row, 1));
}

void vectorOfHostPointers(cublasHandle_t h, int count) {
  std::vector<float *> rows;
  for (int i = 0; i < count; ++i)
    rows.push_back(hostFloats(16));
  for (float *row : rows)
    OK(cublasSscal(h, 16, &one, row, 1));
    // CHECK: :[[@LINE-1]]:33: warning: 'row' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void vectorAsTable(cublasHandle_t h) {
  std::vector<float *> table{deviceFloats(16), deviceFloats(16)};
  OK(cublasSgetrfBatched(h, 4, table.data(), 4, nullptr, (int *)deviceBytes(8), 2));
  // CHECK: :[[@LINE-1]]:32: warning: 'table.data()' is host memory, but cublasSgetrfBatched reads the pointer table 'A' on the GPU [cublas-host-pointer]
}

template <typename T> struct PinnedAllocator {
  using value_type = T;
  T *allocate(size_t n) {
    void *memory;
    OK(cudaMallocHost(&memory, n * sizeof(T)));
    return static_cast<T *>(memory);
  }
  void deallocate(T *memory, size_t) { cudaFreeHost(memory); }
};
void vectorWithItsOwnAllocator(cublasHandle_t h) {
  std::vector<float, PinnedAllocator<float>> x(16);
  OK(cublasSscal(h, 16, &one, x.data(), 1));
}

void swapped(cublasHandle_t h) {
  float *x = deviceFloats(16), *y = hostFloats(16);
  std::swap(x, y);
  OK(cublasSscal(h, 16, &one, y, 1));
  OK(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

static void run(const std::function<void(float *)> &body) { body(hostFloats(16)); }
void throughStdFunction(cublasHandle_t h) {
  run([h](float *x) { OK(cublasSscal(h, 16, &one, x, 1)); });
  // CHECK: :[[@LINE-1]]:51: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void vectorTooShortForDownload() {
  std::vector<float> x(15);
  OK(cublasGetVector(16, sizeof(float), deviceFloats(16), 1, x.data(), 1));
  // CHECK: :[[@LINE-1]]:62: warning: cublasGetVector writes 16 elements of 'y', which holds 15 [cublas-buffer-overrun]
}

void resizedVector() {
  std::vector<float> x(1);
  x.resize(16);
  OK(cublasGetVector(x.size(), sizeof(float), deviceFloats(16), 1, x.data(), 1));
}

void sizeOfVectorTakenForBytes(cublasHandle_t h) {
  const std::vector<float> x = {1, 2, 3, 4};
  OK(cublasSscal(h, x.size(), &one, (float *)deviceBytes(x.size()), 1));
  // CHECK: :[[@LINE-1]]:46: warning: cublasSscal writes 4 floats of 'x', which holds 1 [cublas-buffer-overrun]
}
