// RUN: %check %s
//
// Host memory is stored where cuBLAS later looks for device memory, and no one
// path leads from the store to the call.
#include "Inputs/prelude.h"

void unseen(void *pointer);
struct Buffers {
  float *host, *device;
};
void allocate(struct Buffers *b) {
  b->host = calloc(16, sizeof(float));
  b->device = deviceFloats(16);
  b->host[0] = 1;
}
#define SCALE(x) OK(cublasSscal(newHandle(), 16, &one, x, 1))

struct Stage {
  float *input;
};
void connect(struct Stage *s, struct Buffers *b) { s->input = b->device; }
void misconnect(struct Stage *s, struct Buffers *b) { s->input = b->host; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: host memory is stored in 'Stage::input', which cublasSscal writes as 'x' on the GPU [cublas-host-pointer]
void run(struct Stage *s) { SCALE(s->input); }

static float *current;
void choose(struct Buffers *b) { current = b->device; }
void mischoose(struct Buffers *b) { current = b->host + 4; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: host memory is stored in 'current', which cublasSscal writes as 'x' on the GPU [cublas-host-pointer]
void runCurrent(void) { SCALE(current); }

// One fault that a path also shows is one finding.
struct Shown {
  float *input;
};
void runShown(struct Shown *s) { SCALE(s->input); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
void runAnyShown(struct Shown *s) { SCALE(s->input); }
void connectShown(struct Shown *s, struct Buffers *b) { s->input = b->device; }
void misconnectShown(void) {
  float *values = calloc(16, sizeof(float));
  values[0] = 1;
  struct Shown s;
  s.input = values;
  runShown(&s);
}

// A field that the host may use too is meant to hold either kind.
#define EITHER_SIDE(Name, Use)                                                 \
  struct Name {                                                                \
    int onDevice;                                                              \
    float *data;                                                               \
  };                                                                           \
  void toDevice##Name(struct Name *t, struct Buffers *b) { t->data = b->device; } \
  void toHost##Name(struct Name *t, struct Buffers *b) { t->data = b->host; }  \
  void use##Name(struct Name *t, float *other) {                               \
    if (t->onDevice)                                                           \
      SCALE(t->data);                                                          \
    else                                                                       \
      Use;                                                                     \
  }
static void twice(float *x) { x[3] *= 2; }
EITHER_SIDE(Read, twice(t->data))
EITHER_SIDE(Freed, free(t->data))
EITHER_SIDE(Uploaded, cudaMemcpy(other, t->data, 64, cudaMemcpyHostToDevice))
EITHER_SIDE(Copied, cudaMemcpy(other, t->data, 64, cudaMemcpyDefault))
EITHER_SIDE(Passed, unseen(t->data))
EITHER_SIDE(Exposed, unseen(&t->data))
EITHER_SIDE(Counted, twice((float *)((size_t)t->data + 4)))
EITHER_SIDE(Returned, )
float *dataOf(struct Returned *t) { return t->data; }

struct Chosen {
  float *data;
};
void chooseSide(struct Chosen *c, struct Buffers *b, int useGpu) {
  if (useGpu)
    c->data = b->device;
  else
    c->data = b->host;
}
void runChosen(struct Chosen *c) { SCALE(c->data); }

struct Handed {
  float *data;
};
void keep(struct Handed *h, struct Buffers *b) { h->data = b->device; }
void handOver(struct Buffers *b) {
  struct Handed h;
  h.data = b->host;
  unseen(&h);
}
void runHanded(struct Handed *h) { SCALE(h->data); }

// What a caller lends may be on the device, as its flag says.
struct Input {
  int onDevice;
  float *data;
};
struct Job {
  float *operand;
};
void lend(struct Input *in, float *data) { in->data = data; }
void own(struct Input *in) { in->data = malloc(64); }
void upload(struct Job *job, struct Input *in) {
  job->operand = deviceFloats(16);
  cudaMemcpy(job->operand, in->data, 64, cudaMemcpyHostToDevice);
}
void borrow(struct Job *job, struct Input *in) {
  if (!in->onDevice)
    return;
  job->operand = in->data;
}
void runJob(struct Job *job) { SCALE(job->operand); }
