// RUN: %check %s --prefixes=DECLARED,PAGEABLE \
// RUN:   --option 'cublas-host-pointer.HostMemory=cache::Store::take;Tensor::data;staging;scaleInput(x)' \
// RUN:   --option cublas-host-pointer.DeviceMemory=fromPool \
// RUN:   --option cublas-host-pointer.SharedMemory=fromRing
// RUN: %check %s --prefixes=CLEANUP \
// RUN:   --option cublas-host-pointer.PageableMemoryAccess=true \
// RUN:   --option cublas-unchecked-status.CheckCleanup=true
//
// The keys of CheckOptions.
#include "Inputs/prelude.h"

namespace cache {
struct Store {
  virtual float *take() = 0;
};
} // namespace cache
void method(cublasHandle_t h, cache::Store &store) {
  OK(cublasSscal(h, 16, &one, store.take(), 1));
  // DECLARED: :[[@LINE-1]]:31: warning: {{.*}} [cublas-host-pointer]
}

struct Tensor {
  float *data;
};
void field(cublasHandle_t h, const Tensor &t) {
  OK(cublasSscal(h, 16, &one, t.data, 1));
  // DECLARED: :[[@LINE-1]]:31: warning: {{.*}} [cublas-host-pointer]
}

extern float *staging;
void global(cublasHandle_t h) {
  OK(cublasSscal(h, 16, &one, staging, 1));
  // DECLARED: :[[@LINE-1]]:31: warning: {{.*}} [cublas-host-pointer]
}

void scaleInput(cublasHandle_t h, float *x) {
  OK(cublasSscal(h, 16, &one, x, 1));
  // DECLARED: :[[@LINE-1]]:31: warning: {{.*}} [cublas-host-pointer]
}

float *fromPool();
void function() {
  OK(cublasSscal(newHandle(), 16, fromPool(), fromPool(), 1));
  // DECLARED: :[[@LINE-1]]:35: warning: {{.*}} [cublas-pointer-mode]
}

void pageable(cublasHandle_t h) {
  OK(cublasSscal(h, 16, &one, hostFloats(16), 1));
  // PAGEABLE: :[[@LINE-1]]:31: warning: {{.*}} [cublas-host-pointer]
}

float *fromRing();
void sharedSuitsBothSides() { OK(cublasSscal(newHandle(), 16, fromRing(), fromRing(), 1)); }

void cleanup(cublasHandle_t h) {
  cublasDestroy(h);
  // CLEANUP: :[[@LINE-1]]:3: warning: {{.*}} [cublas-unchecked-status]
}
