// RUN: %check_flow %s
#include <atomic>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <functional>
#include <memory>
#include <vector>

static const float One = 1;

struct Buffer : std::enable_shared_from_this<Buffer> {
  float *data;
  Buffer() {
    cudaMalloc(&data, 4 * sizeof(float));
    cudaMemset(data, 0, 4 * sizeof(float));
  }
  ~Buffer() { cudaFree(data); }
};

void sharedFromThis(cublasHandle_t h) {
  auto first = std::make_shared<Buffer>();
  float *data = first->data;
  auto second = first->shared_from_this();
  first.reset();
  cublasSscal(h, 4, &One, data, 1);
  second.reset();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSscal(h, 4, &One, data, 1);
}

void ownersInACopiedVector(cublasHandle_t h) {
  std::vector<std::shared_ptr<Buffer>> first;
  first.push_back(std::make_shared<Buffer>());
  float *data = first[0]->data;
  const auto second = first;
  first.clear();
  cublasSscal(h, 4, &One, data, 1);
}

struct Named {
  float *label;
};
struct Both : Named, Buffer {};

void secondBase(cublasHandle_t h) {
  float label[4] = {};
  const auto both = std::make_shared<Both>();
  both->label = label;
  const std::shared_ptr<Buffer> buffer = both;
  cublasSscal(h, 4, &One, buffer->data, 1);
}

struct Base {
  virtual ~Base() {}
};
struct HasHandle : Base {
  cublasHandle_t handle;
  HasHandle() { cublasCreate(&handle); }
  ~HasHandle() override { cublasDestroy(handle); }
};

void virtualDestructor() {
  Base *object = new HasHandle;
  const std::shared_ptr<Base> owner(object);
}

struct Counted {
  std::atomic<int> owners{1};
  float *data;
  void release() {
    if (owners.fetch_sub(1) == 1)
      cudaFree(data);
  }
};

void atomicCount(cublasHandle_t h) {
  Counted counted;
  cudaMalloc(&counted.data, 4 * sizeof(float));
  cudaMemset(counted.data, 0, 4 * sizeof(float));
  ++counted.owners;
  counted.release();
  cublasSscal(h, 4, &One, counted.data, 1);
  counted.release();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSscal(h, 4, &One, counted.data, 1);
}

void copiesOfAMutableLambda(cublasHandle_t h) {
  const Buffer buffer;
  const std::function<int()> first = [count = 0]() mutable { return count += 4; };
  const std::function<int()> second = first;
  first();
  cublasSscal(h, second(), &One, buffer.data, 1);
}

std::vector<float> afterAnEarlyReturn(cublasHandle_t h, int n, int m) {
  if (n < 1 || m < 1)
    return {};
  float *kept = std::make_shared<Buffer>()->data;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSscal(h, 4, &One, kept, 1);
  return {1};
}
