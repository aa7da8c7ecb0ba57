// RUN: not cublas-lint %s --checks='-*,cublas-handle-lifetime' | FileCheck %s --implicit-check-not=warning:
//
// A template that nothing instantiates has lambdas whose type is not known.
#include <cublas_v2.h>

template <class State> struct Space {
  void add(State &state) {
    auto created = [](const auto &part) {
      cublasHandle_t handle;
      cublasCreate(&handle);
      cublasSetStream(handle, part.stream);
      cublasDestroy(handle);
    };
    auto forgotten = [](const auto &part) {
      cublasHandle_t handle;
      // CHECK: :[[@LINE+1]]:{{.*}} warning: 'handle' was never assigned
      cublasSetStream(handle, part.stream);
    };
    state.visit(created, forgotten);
  }
};
