// RUN: %check_flow %s -- -fopenmp
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

static const float One = 1;

#define SCALE(handle) cublasSscal(handle, 4, &One, x, 1)

struct Blas {
  cublasHandle_t handle;
  Blas() { cublasCreate(&handle); }
  ~Blas() { cublasDestroy(handle); }
};

static std::shared_ptr<Blas> cached(std::weak_ptr<Blas> &cache) {
  std::shared_ptr<Blas> found = cache.lock();
  if (!found)
    cache = found = std::make_shared<Blas>();
  return found;
}

void aWeakPointerOwnsNothing(float *x) {
  std::weak_ptr<Blas> cache;
  const cublasHandle_t handle = cached(cache)->handle;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-handle-lifetime]
  SCALE(handle);
}

void anotherOwnerKeepsIt(float *x) {
  std::weak_ptr<Blas> cache;
  const auto owner = cached(cache);
  const cublasHandle_t handle = cached(cache)->handle;
  SCALE(handle);
}

void aCallersCacheMayHaveOwners(std::weak_ptr<Blas> &cache, float *x) {
  const cublasHandle_t handle = cache.lock()->handle;
  SCALE(handle);
}

void lockingMakesAnOwner(float *x) {
  auto owner = std::make_shared<Blas>();
  const std::weak_ptr<Blas> weak = owner;
  const cublasHandle_t handle = owner->handle;
  auto locked = weak.lock();
  owner.reset();
  SCALE(handle);
  locked.reset();
  if (!weak.expired())
    SCALE(handle);
  if (weak.lock())
    SCALE(handle);
  if (weak.expired())
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-handle-lifetime]
    SCALE(handle);
}

void share(const std::weak_ptr<Blas> &);

void unseenCodeMayLockIt(float *x) {
  auto owner = std::make_shared<Blas>();
  const cublasHandle_t handle = owner->handle;
  share(owner);
  owner.reset();
  SCALE(handle);
}

using ByThread = std::unordered_map<std::thread::id, cublasHandle_t>;

static cublasHandle_t ofThisThread(ByThread &handles) {
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  const std::thread::id self = std::this_thread::get_id();
  if (handles.find(self) == handles.end())
    cublasCreate(&handles[self]);
  return handles[self];
}

void destroyedButStillInTheTable(float *x) {
  ByThread handles;
  cublasDestroy(ofThisThread(handles));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-handle-lifetime]
  SCALE(ofThisThread(handles));
}

void erasedFromTheTable(float *x) {
  ByThread handles;
  cublasDestroy(ofThisThread(handles));
  handles.erase(std::this_thread::get_id());
  SCALE(ofThisThread(handles));
  cublasDestroy(ofThisThread(handles));
}

void anotherThreadHasAnotherKey(float *x) {
  ByThread handles;
  cublasDestroy(ofThisThread(handles));
  std::thread worker([&] {
    SCALE(ofThisThread(handles));
    cublasDestroy(ofThisThread(handles));
  });
  worker.join();
}

void eachThreadSetsItsOwnStream(float *x, cudaStream_t *streams) {
  ByThread handles;
#pragma omp parallel for
  for (int i = 0; i < 4; ++i) {
    const cublasHandle_t handle = ofThisThread(handles);
    cublasSetStream(handle, streams[i]);
    SCALE(handle);
  }
}

void growthDestroysTheCopiedHandle(float *x) {
  std::vector<Blas> all;
  all.emplace_back();
  all.emplace_back();
  SCALE(all[1].handle);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} has been destroyed{{.*}} [cublas-handle-lifetime]
  SCALE(all[0].handle);
}

void withRoomForAll(float *x) {
  std::vector<Blas> all;
  all.reserve(2);
  all.emplace_back();
  all.emplace_back();
  SCALE(all[0].handle);
}

struct NamedBuffer {
  std::string name;
  float *data;
  NamedBuffer() { cudaMallocManaged(&data, 16), cudaMemset(data, 0, 16); }
  ~NamedBuffer() { cudaFree(data); }
};

void growthFreesTheCopiedBuffer(cublasHandle_t handle) {
  std::vector<NamedBuffer> all(2);
  all.resize(3);
  float *x = all[0].data;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  SCALE(handle);
}

struct MovableBlas {
  cublasHandle_t handle;
  MovableBlas() { cublasCreate(&handle); }
  MovableBlas(MovableBlas &&other) noexcept : handle(other.handle) { other.handle = nullptr; }
  ~MovableBlas() {
    if (handle)
      cublasDestroy(handle);
  }
};

struct SharedBlas {
  std::shared_ptr<Blas> blas = std::make_shared<Blas>();
  ~SharedBlas() {}
};

void movedOrShared(float *x) {
  std::vector<MovableBlas> moved;
  std::vector<SharedBlas> shared;
  for (int i = 0; i < 2; ++i) {
    moved.emplace_back();
    shared.emplace_back();
  }
  SCALE(moved[0].handle);
  SCALE(shared[0].blas->handle);
}
