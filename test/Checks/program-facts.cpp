// RUN: %check %s
//
// What holds for code whose callers are not known.
#include "Inputs/prelude.h"

namespace {
class Layer {
  float *Weights, *Staging;

public:
  Layer(int n) : Weights(deviceFloats(n)), Staging(hostFloats(n)) {}
  __attribute__((used)) void decay(cublasHandle_t h, int n) {
    OK(cublasSscal(h, n, &one, Weights, 1));
    OK(cublasSscal(h, n, &one, Staging, 1));
    // CHECK: :[[@LINE-1]]:32: warning: 'Staging' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
  }
};
} // namespace
void *makeLayer(int n) { return new Layer(n); }

static float *history;
void openHistory(int n) { history = hostFloats(n); }
void decayHistory(cublasHandle_t h, int n) {
  OK(cublasSscal(h, n, &one, history, 1));
  // CHECK: :[[@LINE-1]]:30: warning: 'history' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

static float *current;
void placeOnHost(int n) { current = hostFloats(n); }
void placeOnDevice(int n) { current = deviceFloats(n); }
void globalOnEitherSide(cublasHandle_t h, int n) { OK(cublasSscal(h, n, &one, current, 1)); }

static cublasHandle_t library;
void openLibrary() { OK(cublasCreate(&library)); }
void modeIsNeverSet(float *x) {
  OK(cublasSasum(library, 16, x, 1, deviceFloats(1)));
  // CHECK: :[[@LINE-1]]:37: warning: 'deviceFloats(1)' is device memory, but cublasSasum writes 'result' on the host: the handle's pointer mode is CUBLAS_POINTER_MODE_HOST [cublas-pointer-mode]
}

__attribute__((annotate("cublas_host"))) float *fromCache();
__attribute__((annotate("cublas_device"))) float *fromPool();
__attribute__((annotate("cublas_shared"))) float *fromRing();
void annotatedFunctions() {
  cublasHandle_t h = newHandle();
  OK(cublasSscal(h, 16, fromRing(), fromPool(), 1));
  OK(cublasSscal(h, 16, fromCache(), fromRing(), 1));
  OK(cublasSscal(h, 16, &one, fromCache(), 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'fromCache()' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
  OK(cublasSscal(h, 16, fromPool(), fromPool(), 1));
  // CHECK: :[[@LINE-1]]:25: warning: 'fromPool()' is device memory, but cublasSscal reads 'alpha' on the host: the handle's pointer mode is CUBLAS_POINTER_MODE_HOST [cublas-pointer-mode]
}

struct Tensor {
  __attribute__((annotate("cublas_host"))) float *data;
};
void annotatedField(cublasHandle_t h, Tensor *t) {
  OK(cublasSscal(h, 16, &one, t->data, 1));
  // CHECK: :[[@LINE-1]]:31: warning: 't->data' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}

void annotatedParameter(cublasHandle_t h, __attribute__((annotate("cublas_host"))) float *x) {
  OK(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:31: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}
