// RUN: %check %s --checks='-*,cublas-shared-handle'
// RUN: not cublas-lint %s --checks='-*,cublas-shared-handle' -- -DTHREAD_LOCAL | FileCheck %s --check-prefix=LOCAL
#include "Inputs/prelude.h"
#include <future>
#include <mutex>
#include <pthread.h>
#include <thread>
#include <vector>

extern "C" int omp_get_thread_num();

static cudaStream_t newStream() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  return stream;
}
#define SET(stream) OK(cublasSetStream(h, stream))
#define SCALE() OK(cublasSscal(h, 4, &one, x, 1))

void twoThreads(float *x) {
  cublasHandle_t h = newHandle();
  auto work = [&](cudaStream_t stream) {
    SET(stream);
    SCALE();
    // CHECK: :[[@LINE-1]]:5: warning: another thread may change the stream of 'h' just before this call, and no lock prevents it [cublas-shared-handle]
    // CHECK: :[[@LINE-3]]:5: note: the other thread sets it here
  };
  std::thread first(work, newStream()), second(work, newStream());
  first.join();
  second.join();
}

static void setAndScale(cublasHandle_t h, cudaStream_t stream, float *x) {
  SET(stream);
  SCALE();
}

void oneAfterTheOther(cublasHandle_t h, float *x) {
  std::thread first(setAndScale, h, newStream(), x);
  printf("started");
  first.join();
  std::async(std::launch::async, setAndScale, h, newStream(), x);
  std::async(std::launch::async, setAndScale, h, newStream(), x);
}

void aHandleEachOrOneStream(cublasHandle_t h, float *x) {
  cudaStream_t stream = newStream();
  std::vector<std::thread> all;
  for (int i = 0; i < 2; ++i) {
    all.emplace_back(setAndScale, newHandle(), newStream(), x);
    all.emplace_back(setAndScale, h, stream, x);
  }
  for (std::thread &each : all)
    each.join();
}

struct Server {
  cublasHandle_t h = newHandle();
  std::mutex mutex;

  void locked(cudaStream_t stream, float *x) {
    std::lock_guard<std::mutex> hold(mutex);
    SET(stream);
    SCALE();
  }
  void lockedTwice(cudaStream_t stream, float *x) {
    mutex.lock();
    SET(stream);
    mutex.unlock();
    std::unique_lock<std::mutex> hold(mutex);
    SCALE();
    // CHECK: :[[@LINE-1]]:5: warning: another thread may change the stream
  }
  void restoresUnderLock(float *x, float *sum) {
    mutex.lock();
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasSasum(h, 4, x, 1, sum));
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
    mutex.unlock();
    std::lock_guard<std::mutex> hold(mutex);
    SCALE();
  }
};

void locks(float *x, float *sum) {
  Server a, b, c;
  std::vector<std::thread> all;
  for (int i = 0; i < 2; ++i) {
    all.emplace_back(&Server::locked, &a, newStream(), x);
    all.emplace_back(&Server::lockedTwice, &b, newStream(), x);
    all.push_back(std::thread(&Server::restoresUnderLock, &c, x, sum));
  }
  for (std::thread &each : all)
    each.join();
}

void theStarterGoesOn(float *x, float *sum) {
  cublasHandle_t h = newHandle();
  std::thread monitor([=] {
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasSasum(h, 4, x, 1, sum));
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
  });
  SCALE();
  // CHECK: :[[@LINE-1]]:3: warning: another thread may change the pointer mode
  monitor.join();
  SCALE();
}

struct Job { cublasHandle_t h; cudaStream_t stream; float *x; };
static void *runJob(void *given) {
  const auto [h, stream, x] = *(Job *)given;
  SET(stream);
  SCALE();
  // CHECK: :[[@LINE-1]]:3: warning: another thread may change the stream
  pthread_exit(nullptr);
}

void posixThreads(cublasHandle_t h, float *x) {
  pthread_t threads[2];
  Job jobs[2] = {{h, newStream(), x}, {h, newStream(), x}};
  for (int i = 0; i < 2; ++i)
    pthread_create(&threads[i], nullptr, runJob, &jobs[i]);
  for (pthread_t each : threads)
    pthread_join(each, nullptr);
}

void team(cublasHandle_t h, float *x) {
  cudaStream_t streams[2] = {newStream(), newStream()};
#pragma omp parallel num_threads(2)
  {
    SET(streams[omp_get_thread_num()]);
#pragma omp for
    for (int i = 0; i < 100; ++i)
      SCALE();
    // CHECK: :[[@LINE-1]]:7: warning: another thread may change the stream
  }
}

void takeLock();

void correctTeams(cublasHandle_t h, float *x) {
  cublasHandle_t handles[2] = {newHandle(), newHandle()};
#pragma omp parallel num_threads(2)
  setAndScale(handles[omp_get_thread_num()], newStream(), x);
#pragma omp parallel
  setAndScale(newHandle(), newStream(), x);
#pragma omp parallel for
  for (int i = 0; i < 8; ++i) {
#pragma omp critical
    setAndScale(h, newStream(), x);
  }
#pragma omp parallel
  {
#pragma omp single
    SET(newStream());
    SCALE();
  }
#pragma omp parallel
  if (omp_get_thread_num() == 0) {
    SET(newStream());
    SCALE();
  }
#pragma omp parallel
  {
    takeLock();
    setAndScale(h, newStream(), x);
  }
}

#ifdef THREAD_LOCAL
static cublasHandle_t ownHandle() {
  thread_local cublasHandle_t own = newHandle();
  return own;
}

// LOCAL-NOT: aThreadLocalHandle
void aThreadLocalHandle(float *x) {
  ownHandle();
#pragma omp parallel
  setAndScale(ownHandle(), newStream(), x);
}
#endif

void aFutureForEachStream(cublasHandle_t h, float *x, const std::vector<cudaStream_t> &streams) {
  std::vector<std::future<void>> jobs;
  for (cudaStream_t stream : streams)
    jobs.push_back(std::async(std::launch::async, [=] {
      SET(stream);
      SCALE(); // CHECK: :[[@LINE]]:7: warning: another thread may change the stream
    }));
}

void eachFutureIsWaitedFor(cublasHandle_t h, float *x, const std::vector<cudaStream_t> &streams) {
  for (cudaStream_t stream : streams)
    auto job = std::async(std::launch::async, [=] {
      SET(stream);
      SCALE();
    });
}
