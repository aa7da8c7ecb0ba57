// RUN: %check %s
//
// Whether a wrapper or its callers are to blame.
#include "Inputs/prelude.h"

static void scale(cublasHandle_t h, float *x) { OK(cublasSscal(h, 16, &one, x, 1)); }
void right(cublasHandle_t h) { scale(h, deviceFloats(16)); }
void wrong(cublasHandle_t h) { scale(h, hostFloats(16)); }
// CHECK: :[[@LINE-1]]:41: warning: 'hostFloats(16)' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
void alsoWrong(cublasHandle_t h) { scale(h, hostFloats(32)); }
// CHECK: :[[@LINE-1]]:45: warning: 'hostFloats(32)' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]

static void forgetsToUpload(cublasHandle_t h, float *x) { OK(cublasSscal(h, 16, &one, x, 1)); }
// CHECK: :[[@LINE-1]]:87: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
void first(cublasHandle_t h) { forgetsToUpload(h, hostFloats(16)); }
void second(cublasHandle_t h) { forgetsToUpload(h, hostFloats(32)); }

// A call by name does not stand for the calls through the function's address.
struct Layer {
  float *weights;
  void (*decay)(cublasHandle_t, struct Layer *);
};
static void decay(cublasHandle_t h, struct Layer *layer) {
  if (layer->weights)
    OK(cublasSscal(h, 16, &one, layer->weights, 1));
  // CHECK: :[[@LINE-1]]:33: warning: 'layer->weights' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}
void initialise(struct Layer *layer) {
  layer->weights = hostFloats(16);
  layer->decay = decay;
}
void decayNothing(cublasHandle_t h) {
  struct Layer empty = {0};
  decay(h, &empty);
}
void decayAny(cublasHandle_t h, struct Layer *layer) { layer->decay(h, layer); }
