// RUN: %check_flow %s
#include <atomic>
#include <cublas_v2.h>
#include <future>
#include <thread>
#include <vector>

static const float One = 1;

void captured(cublasHandle_t h) {
  float host[4] = {};
  std::thread worker([&] {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
    cublasSscal(h, 4, &One, host, 1);
  });
  worker.join();
}

static void scale(cublasHandle_t h, float *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, 4, &One, x, 1);
}

void passed(cublasHandle_t h) {
  std::vector<float> host(4);
  std::async(std::launch::async, scale, h, host.data()).get();
}

void inAVector(cublasHandle_t h) {
  float host[4] = {};
  std::vector<std::thread> workers;
  workers.emplace_back([h, x = &host[0]] {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
    cublasSscal(h, 4, &One, x, 1);
  });
  workers[0].join();
}

void waitsForItsStarter(cublasHandle_t h, float *device) {
  float host[4] = {}, *x = host;
  std::atomic<bool> isReady{false};
  std::thread worker([&] {
    while (!isReady.load()) {
    }
    cublasSscal(h, 4, &One, x, 1);
  });
  x = device;
  isReady = true;
  worker.join();
}
