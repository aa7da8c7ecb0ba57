// RUN: %check %s
//
// A method that nothing calls runs on what its class's constructors build.
#include "../Checks/Inputs/prelude.h"

#include <memory>

enum Side { Cpu, Gpu };

class Buffer {
public:
  Buffer(size_t count, Side side)
      : memory(side == Gpu ? deviceFloats(count) : hostFloats(count)) {}
  float *data() { return memory; }

private:
  float *memory;
};

class Linear {
public:
  Linear(int in, int out)
      : in(in), out(out), weights(in * out, Gpu), bias(out, Cpu),
        staging(std::make_shared<Buffer>(out, Cpu)) {
    OK(cublasCreate(&h));
  }
  ~Linear() { OK(cublasDestroy(h)); }
  void forward(const float *x, float *y) {
    ++calls;
    OK(cublasSgemv(h, OP_N, out, in, &one, weights.data(), out, x, 1, &zero, y, 1));
  }
  void addBias(float *y) {
    OK(cublasSaxpy(h, out, &one, bias.data(), 1, y, 1));
    // CHECK: :[[@LINE-1]]:34: warning: 'bias.data()' is host memory, {{.*}} [cublas-host-pointer]
  }
  void decay() {
    OK(cublasSscal(h, (in + 1) * out, &one, weights.data(), 1));
    // CHECK: :[[@LINE-1]]:45: warning: {{.*}} [cublas-buffer-overrun]
  }
  void keep(const float *y) {
    OK(cublasScopy(h, out, y, 1, staging->data(), 1));
    // CHECK: :[[@LINE-1]]:34: warning: {{.*}} is host memory, {{.*}} [cublas-host-pointer]
  }

private:
  int in, out, calls = 0;
  cublasHandle_t h;
  Buffer weights, bias;
  std::shared_ptr<Buffer> staging;
};

class Norm {
public:
  Norm() {
    OK(cublasCreate(&h));
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  }
  float of(int n, const float *x) {
    float norm;
    OK(cublasSnrm2(h, n, x, 1, &norm));
    // CHECK: :[[@LINE-1]]:32: warning: '&norm' is host memory, {{.*}} [cublas-pointer-mode]
    return norm;
  }

private:
  cublasHandle_t h;
};

struct Source {
  virtual ~Source() = default;
  virtual float *floats(int count) = 0;
};
struct FromDevice : Source {
  float *floats(int count) override { return deviceFloats(count); }
};
struct FromHost : Source {
  float *floats(int count) override { return hostFloats(count); }
};
std::unique_ptr<Source> makeSource(Side side) {
  if (side == Gpu)
    return std::make_unique<FromDevice>();
  return std::make_unique<FromHost>();
}

class Scratch {
public:
  Scratch() : source(makeSource(Cpu)) {}
  void copy(cublasHandle_t h, int n, const float *x) {
    OK(cublasScopy(h, n, x, 1, source->floats(n), 1));
    // CHECK: :[[@LINE-1]]:32: warning: {{.*}} is host memory, {{.*}} [cublas-host-pointer]
  }

private:
  std::unique_ptr<Source> source;
};

// In the rest, something may come between the constructor and the method.
class Movable {
public:
  explicit Movable(int n) : n(n), values(n, Cpu) {}
  void toGpu() { values = Buffer(n, Gpu); }
  void scale(cublasHandle_t h) { OK(cublasSscal(h, n, &one, values.data(), 1)); }

private:
  int n;
  Buffer values;
};

class Exposed {
public:
  explicit Exposed(int n) : n(n), values(n, Cpu) {}
  Buffer &buffer() { return values; }
  void scale(cublasHandle_t h) { OK(cublasSscal(h, n, &one, values.data(), 1)); }

private:
  int n;
  Buffer values;
};

struct Open {
  explicit Open(int n) : n(n), values(n, Cpu) {}
  void scale(cublasHandle_t h) { OK(cublasSscal(h, n, &one, values.data(), 1)); }
  int n;
  Buffer values;
};
void migrate(Open &open) { open.values = Buffer(open.n, Gpu); }

class Lends {
public:
  Lends() : result(deviceFloats(1)) { OK(cublasCreate(&h)); }
  cublasHandle_t handle() const { return h; }
  void sum(int n, const float *x) { OK(cublasSasum(h, n, x, 1, result)); }

private:
  cublasHandle_t h;
  float *result;
};

class TwoKinds {
public:
  explicit TwoKinds(int n) : n(n), values(n, Cpu) {}
  TwoKinds(int n, int) : n(n), values(n, Gpu) {}
  void scale(cublasHandle_t h) { OK(cublasSscal(h, n, &one, values.data(), 1)); }

private:
  int n;
  Buffer values;
};

class Chosen {
public:
  Chosen(int n, Side side) : n(n), values(n, side) {}
  void scale(cublasHandle_t h) { OK(cublasSscal(h, n, &one, values.data(), 1)); }

private:
  int n;
  Buffer values;
};

class Loaded {
public:
  Loaded() { OK(cudaMalloc((void **)&values, 64)); }
  void load(const float *x) { OK(cudaMemcpy(values, x, 64, cudaMemcpyDefault)); }
  void scale(cublasHandle_t h) { OK(cublasSscal(h, 16, &one, values, 1)); }

private:
  float *values;
};

// Its users instantiate toGpu.
template <class T> class Generic {
public:
  explicit Generic(int n) : n(n), values(n, Cpu) {}
  void toGpu() { values = Buffer(n, Gpu); }
  virtual void scale(cublasHandle_t h) { OK(cublasSscal(h, n, &one, values.data(), 1)); }

private:
  int n;
  Buffer values;
};
Generic<float> *makeGeneric(int n) { return new Generic<float>(n); }

struct Backend {
  static const Backend &get() {
    static const Backend only;
    return only;
  }
  const bool onGpu = input();
};

class Field {
public:
  explicit Field(int n) : n(n), values(Backend::get().onGpu ? deviceFloats(n) : hostFloats(n)) {}
  void right(cublasHandle_t h);
  void inverted(cublasHandle_t h);
  void onlyForTheGpu(cublasHandle_t h);

private:
  int n;
  float *values;
};
Field *makeField(int n) { return new Field(n); }
void Field::right(cublasHandle_t h) {
  if (Backend::get().onGpu)
    OK(cublasSscal(h, n, &one, values, 1));
}
void Field::inverted(cublasHandle_t h) {
  if (!Backend::get().onGpu)
    OK(cublasSscal(h, n, &one, values, 1));
  // CHECK: :[[@LINE-1]]:32: warning: {{.*}} [cublas-host-pointer]
}
void Field::onlyForTheGpu(cublasHandle_t h) { OK(cublasSscal(h, n, &one, values, 1)); }

class Sums {
public:
  explicit Sums(int n);
  void add(cublasHandle_t h, const float *x);
  void clear();

private:
  int n;
  float *neverCleared, *clearedByItsUser;
};
Sums::Sums(int n) : n(n) {
  OK(cudaMalloc((void **)&neverCleared, n * sizeof(float)));
  OK(cudaMalloc((void **)&clearedByItsUser, n * sizeof(float)));
}
void Sums::clear() { OK(cudaMemset(clearedByItsUser, 0, n * sizeof(float))); }
void Sums::add(cublasHandle_t h, const float *x) {
  OK(cublasSaxpy(h, n, &one, x, 1, clearedByItsUser, 1));
  OK(cublasSaxpy(h, n, &one, x, 1, neverCleared, 1));
  // CHECK: :[[@LINE-1]]:36: warning: {{.*}} [cublas-uninitialized-read]
}

// Its users fill the buffer through the span that they are given.
class FilledThroughASpan {
public:
  struct Span {
    float *data;
    int size;
  };
  FilledThroughASpan() { OK(cudaMalloc((void **)&data, 16)); }
  Span span() { return {data, 4}; }
  cublasStatus_t norm(cublasHandle_t h, float *result) { return cublasSnrm2(h, 4, data, 1, result); }

private:
  float *data;
};
