// RUN: %check %s -- -std=c++20
#include <coroutine>
#include <cstdlib>
#include <cublas_v2.h>

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(cublasStatus_t) {}
    void unhandled_exception() {}
  };
};

Task rescale(cublasHandle_t handle) {
  float x[4] = {1, 2, 3, 4}, two = 2;
  co_await std::suspend_always();
  // CHECK: :[[@LINE+1]]:42: warning: {{.*}} [cublas-host-pointer]
  co_return cublasSscal(handle, 4, &two, x, 1);
}

// While it is suspended, the caller may point `buffer` somewhere else.
Task later(cublasHandle_t handle, float *&buffer) {
  float two = 2;
  buffer = static_cast<float *>(std::malloc(16));
  co_await std::suspend_always();
  co_return cublasSscal(handle, 4, &two, buffer, 1);
}

// The body need not run during the call.
Task close(cublasHandle_t handle) { co_return cublasDestroy(handle); }

int main() {
  cublasHandle_t handle;
  int version = 0;
  if (cublasCreate(&handle))
    return 1;
  close(handle);
  return cublasGetVersion(handle, &version);
}
