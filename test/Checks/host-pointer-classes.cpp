// RUN: %check %s
//
// A pointer keeps its memory space through the constructs of C++.
#include "Inputs/prelude.h"

void fromNew(cublasHandle_t h) {
  OK(cublasSscal(h, 16, &one, new float[16](), 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'new float[16]()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

class Mirror {
  float *Near, *Far;

public:
  explicit Mirror(int n) : Near(new float[n]()), Far(deviceFloats(n)) {}
  ~Mirror() {
    delete[] Near;
    cudaFree(Far);
  }
  float *near() const { return Near; }
  operator float *() const { return Far; }
};
void throughAccessors(cublasHandle_t h) {
  Mirror m(16);
  OK(cublasSscal(h, 16, &one, m, 1));
  OK(cublasSscal(h, 16, &one, m.near(), 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'm.near()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

struct Inline {
  float values[16] = {};
  void scale(cublasHandle_t h) {
    OK(cublasSscal(h, 16, &one, values, 1));
    // CHECK: :[[@LINE-1]]:33: warning: 'values' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
  }
};
void memberArray(cublasHandle_t h) { Inline().scale(h); }

template <typename T> void twice(cublasHandle_t h, T *x) {
  OK(cublasSscal(h, 16, &one, reinterpret_cast<float *>(x), 1));
  // CHECK: :[[@LINE-1]]:57: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}
void onceForAllInstantiations(cublasHandle_t h) {
  twice(h, new float[16]());
  twice(h, new char[64]());
}

template <bool OnDevice> struct Storage {
  float *data = OnDevice ? deviceFloats(16) : hostFloats(16);
  void scale(cublasHandle_t h) {
    if constexpr (OnDevice)
      OK(cublasSscal(h, 16, &one, data, 1));
    else
      data[0] = 0;
  }
};
void instantiationsStayApart(cublasHandle_t h) {
  Storage<true>().scale(h);
  Storage<false>().scale(h);
}

template <typename... Arguments> void forward(Arguments &&...arguments) {
  OK(cublasSscal(static_cast<Arguments &&>(arguments)...));
  // CHECK: :[[@LINE-1]]:44: warning: 'arguments' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}
void throughParameterPack(cublasHandle_t h) { forward(h, 16, &one, hostFloats(16), 1); }

void capturedByValue(cublasHandle_t h) {
  float *x = hostFloats(16);
  auto scale = [=] { OK(cublasSscal(h, 16, &one, x, 1)); };
  // CHECK: :[[@LINE-1]]:50: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
  x = deviceFloats(16);
  scale();
}

void capturedByReference(cublasHandle_t h) {
  float *x = hostFloats(16);
  auto scale = [&] { OK(cublasSscal(h, 16, &one, x, 1)); };
  x = deviceFloats(16);
  scale();
}

static void upload(float *&x) { x = deviceFloats(16); }
void changedThroughReference(cublasHandle_t h) {
  float *x = hostFloats(16);
  upload(x);
  OK(cublasSscal(h, 16, &one, x, 1));
}

struct Allocator {
  virtual float *take() { return deviceFloats(16); }
};
struct Heap : Allocator {
  float *take() override { return hostFloats(16); }
};
void throughVirtualCall(cublasHandle_t h) {
  Allocator base;
  Heap derived;
  Allocator &first = base, &second = derived;
  OK(cublasSscal(h, 16, &one, first.take(), 1));
  OK(cublasSscal(h, 16, &one, second.take(), 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'second.take()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

struct Shape {
  int rows = 4, columns = 4;
};
struct Data {
  float *values = hostFloats(16);
};
struct Matrix : Shape, Data {};
void throughSecondBase(cublasHandle_t h) {
  Matrix m;
  const Data &data = m;
  OK(cublasSscal(h, 16, &one, data.values, 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'data.values' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

struct Views {
  float *a, *b;
};
void throughStructuredBinding(cublasHandle_t h) {
  auto [a, b] = Views{deviceFloats(16), hostFloats(16)};
  OK(cublasSscal(h, 16, &one, a, 1));
  OK(cublasSscal(h, 16, &one, b, 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'b' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

struct Managed {
  static void *operator new(size_t size) {
    void *memory;
    OK(cudaMallocManaged(&memory, size));
    return memory;
  }
  float values[16] = {};
};
void classWithItsOwnNew(cublasHandle_t h) {
  OK(cublasSscal(h, 16, &one, (new Managed)->values, 1));
}
