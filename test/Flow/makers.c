// RUN: %check %s
//
// A function whose address is kept in a struct is checked on the struct that
// was built with it. The same fields mean other things in each kind of layer.
#include "../Checks/Inputs/prelude.h"

typedef struct layer {
  int batch, inputs, outputs, hasScales;
  float *weights, *output, *scales, *input;
  void (*forward)(struct layer, cublasHandle_t);
  void (*backward)(void *, cublasHandle_t);
} layer;

static void forwardDense(layer l, cublasHandle_t h) {
  OK(cublasSgemm(h, CUBLAS_OP_T, CUBLAS_OP_N, l.outputs, l.batch, l.inputs, &one,
                 l.weights, l.inputs, l.input, l.inputs, &one, l.output, l.outputs));
  if (l.hasScales)
    OK(cublasSscal(h, l.outputs, &one, l.scales, 1));
}

static void backwardDense(void *self, cublasHandle_t h) {
  layer *l = self;
  OK(cublasSscal(h, l->batch * l->inputs * l->outputs, &one, l->weights, 1));
  // CHECK: :[[@LINE-1]]:62: warning: cublasSscal writes batch*inputs*outputs floats of 'x', which holds inputs*outputs, so the call works only if batch is 1 [cublas-buffer-overrun]
}

layer makeDense(int batch, int inputs, int outputs, int hasScales) {
  layer l = {batch, inputs, outputs, hasScales};
  l.weights = deviceFloats(inputs * outputs);
  l.output = deviceFloats(batch * outputs);
  if (hasScales)
    l.scales = deviceFloats(outputs);
  l.forward = forwardDense;
  l.backward = backwardDense;
  return l;
}

static void forwardSwapped(layer l, cublasHandle_t h) {
  OK(cublasSgemm(h, CUBLAS_OP_T, CUBLAS_OP_N, l.batch, l.outputs, l.inputs, &one,
                 l.weights, l.inputs, l.input, l.inputs, &one, l.output, l.outputs));
  // CHECK: :[[@LINE-1]]:74: warning: 'ldc' of cublasSgemm is outputs, but must be at least the number of rows stored in C (batch); 'C' has no room for more, so the call works only if the two are equal [cublas-invalid-argument]
}

layer *newSwapped(int batch, int inputs, int outputs) {
  layer *l = calloc(1, sizeof *l);
  if (!l)
    return NULL;
  l->batch = batch;
  l->inputs = inputs;
  l->outputs = outputs;
  l->weights = deviceFloats(inputs * outputs);
  l->output = deviceFloats(batch * outputs);
  l->forward = forwardSwapped;
  return l;
}

// One weight for each output is right here.
static void forwardScale(layer l, cublasHandle_t h) {
  OK(cublasSdgmm(h, CUBLAS_SIDE_LEFT, l.outputs, l.batch, l.input, l.outputs,
                 l.weights, 1, l.output, l.outputs));
}

void initScale(layer *l, int batch, int width) {
  l->batch = batch;
  l->inputs = l->outputs = width;
  l->weights = deviceFloats(width);
  l->output = deviceFloats(batch * width);
  l->forward = forwardScale;
}

// What the maker leaves null, on the host or at a fixed size, others replace.
static void forwardLate(layer l, cublasHandle_t h) {
  OK(cublasSaxpy(h, 64, &one, l.weights, 1, l.output, 1));
  OK(cublasSaxpy(h, l.outputs, &one, l.input, 1, l.scales, 1));
}

layer makeLate(int outputs) {
  layer l = {.outputs = outputs};
  l.weights = malloc(64 * sizeof(float));
  l.output = deviceFloats(1);
  l.scales = deviceFloats(outputs);
  l.forward = forwardLate;
  return l;
}

void prepareLate(layer *l) {
  l->weights = deviceFloats(64);
  l->output = deviceFloats(64);
}

// A field that others change may say how large the buffer is.
static void forwardGrowing(layer l, cublasHandle_t h) {
  if (l.inputs < l.batch) {
    l.output = deviceFloats(l.batch * l.outputs);
    l.inputs = l.batch;
  }
  OK(cublasSscal(h, l.batch * l.outputs, &one, l.output, 1));
}

layer makeGrowing(int batch, int outputs) {
  layer l = {.batch = batch, .inputs = 1, .outputs = outputs};
  l.output = deviceFloats(outputs);
  l.forward = forwardGrowing;
  return l;
}
