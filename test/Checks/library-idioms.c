// RUN: %check %s
//
// How C libraries keep their buffers: layers, arenas and contexts.
#include "Inputs/prelude.h"

struct Sizes {
  float *embedding, *projection, *bias;
};
static void carve(struct Sizes *parts, const size_t *counts) {
  size_t total = 0;
  for (int i = 0; i < 3; ++i)
    total += counts[i];
  float *next = deviceFloats(total);
  float **fields[] = {&parts->embedding, &parts->projection, &parts->bias};
  for (int i = 0; i < 3; ++i) {
    *fields[i] = next;
    next += counts[i];
  }
}
void carvedThroughTableOfFields(int width) {
  struct Sizes parts;
  const size_t counts[] = {width * width, width, width};
  carve(&parts, counts);
  OK(cublasSgemv(newHandle(), OP_N, width, width, &one, parts.embedding, width, parts.projection, 1, &one, parts.bias, 1));
}

struct Stage {
  int size;
  float *kept, *resident;
  void (*run)(struct Stage);
};
static cublasHandle_t library;
static void decay(int n, float factor, float *x) {
  OK(cublasSscal(library, n, &factor, x, 1));
  // CHECK: :[[@LINE-1]]:39: warning: 'x' is host memory, but cublasSscal writes 'x' on the GPU [cublas-host-pointer]
}
static void runResident(struct Stage stage) { decay(stage.size, 0.5f, stage.resident); }
static void runKept(struct Stage stage) { decay(stage.size, 0.5f, stage.kept); }
static struct Stage makeStage(int size, int kind) {
  struct Stage stage = {0};
  stage.size = size;
  stage.kept = hostFloats(size);
  stage.resident = deviceFloats(size);
  stage.run = kind ? runResident : runKept;
  return stage;
}
void stagesFromConfiguration(int count) {
  struct Stage *stages = calloc(count, sizeof *stages);
  OK(cublasCreate(&library));
  for (int i = 0; i < count; ++i)
    stages[i] = makeStage(input(), input());
  for (int i = 0; i < count; ++i)
    stages[i].run(stages[i]);
}

struct Matrix {
  float *host, *device;
  int rows, columns, uploaded;
};
int uploadedOnDemand(cublasHandle_t h, struct Matrix *m) {
  if (!m->uploaded) {
    if (cudaMalloc((void **)&m->device, m->rows * m->columns * sizeof(float)) != cudaSuccess)
      return -1;
    OK(cublasSetVector(m->rows * m->columns, sizeof(float), m->host, 1, m->device, 1));
    m->uploaded = 1;
  }
  return cublasSscal(h, m->rows * m->columns, &one, m->device, 1);
}

static void rowMajorProduct(cublasHandle_t h, int flipA, int m, int n, int k, float *a, float *b, float *c) {
  OK(cublasSgemm(h, OP_N, flipA ? OP_T : OP_N, n, m, k, &one, b, n, a, flipA ? m : k, &zero, c, n));
}
void rowMajorEitherWay(cublasHandle_t h) {
  int m = input(), n = input(), k = input();
  rowMajorProduct(h, input(), m, n, k, deviceFloats(m * k), deviceFloats(k * n), deviceFloats(m * n));
}

void sizesFromTable(cublasHandle_t h) {
  static const int sizes[] = {128, 256, 512, 1024, 2048, 4096};
  const int largest = sizes[5];
  float *a = deviceFloats(largest * largest), *c = deviceFloats(largest * largest);
  for (int i = 0; i < 6; ++i)
    OK(cublasSgemm(h, OP_N, OP_N, sizes[i], sizes[i], sizes[i], &one, a, sizes[i], a, sizes[i], &zero, c, sizes[i]));
}

void doublingSizes(cublasHandle_t h) {
  float *x = deviceFloats(1 << 20);
  for (int n = 1; n <= 1 << 20; n *= 2)
    OK(cublasSscal(h, n, &one, x, 1));
}

void defaultsUnlessGiven(cublasHandle_t h, int argc, char **argv) {
  int m = 64, n = 32;
  if (argc > 2) {
    m = atoi(argv[1]);
    n = atoi(argv[2]);
  }
  OK(cublasSger(h, m, n, &one, deviceFloats(m), 1, deviceFloats(n), 1, deviceFloats(m * n), m));
}

void blockedFactorisation(cublasHandle_t h) {
  const int n = input(), block = 32;
  float *a = deviceFloats((size_t)n * n);
  for (int k = 0; k < n; k += block) {
    const int width = n - k < block ? n - k : block, rest = n - k - width;
    float *diagonal = a + k + (size_t)k * n;
    if (rest > 0)
      OK(cublasSgemm(h, OP_N, OP_N, rest, rest, width, &one, diagonal + width, n, diagonal + (size_t)width * n, n, &one,
                     diagonal + width + (size_t)width * n, n));
  }
}

void orthogonalisedColumns(cublasHandle_t h) {
  const int m = input(), n = input();
  float *q = deviceFloats(m * n), *r = deviceFloats(n);
  for (int j = 1; j < n; ++j) {
    OK(cublasSgemv(h, OP_T, m, j, &one, q, m, q + j * m, 1, &zero, r, 1));
    OK(cublasSgemv(h, OP_N, m, j, &one, q, m, r, 1, &one, q + j * m, 1));
  }
}

void alternatingBuffers(cublasHandle_t h, int steps) {
  float *a = deviceFloats(64), *state[2] = {deviceFloats(8), deviceFloats(8)};
  for (int i = 0; i < steps; ++i)
    OK(cublasSgemv(h, OP_N, 8, 8, &one, a, 8, state[i % 2], 1, &zero, state[(i + 1) % 2], 1));
}

void capturedIntoGraph(float *source) {
  cublasHandle_t h = newHandle();
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  float *x;
  OK(cudaMallocManaged((void **)&x, 64, cudaMemAttachGlobal));
  memset(x, 0, 64);
  OK(cudaStreamCreate(&stream));
  OK(cublasSetStream(h, stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cublasSscal(h, 16, &one, x, 1));
  OK(cudaStreamEndCapture(stream, &graph));
  memcpy(x, source, 64);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, stream));
}

void sideAskedAtRunTime(cublasHandle_t h) {
  float *x = input() ? hostFloats(16) : deviceFloats(16);
  struct cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, x));
  if (attributes.type == cudaMemoryTypeDevice)
    OK(cublasSscal(h, 16, &one, x, 1));
}

void sideChosenByText(cublasHandle_t h, const char *place) {
  float *x = strcmp(place, "gpu") == 0 ? deviceFloats(16) : hostFloats(16);
  if (strcmp(place, "gpu") == 0)
    OK(cublasSscal(h, 16, &one, x, 1));
}

int hasAccelerator(void);
void sideChosenByQuery(cublasHandle_t h) {
  float *x = hasAccelerator() ? deviceFloats(16) : hostFloats(16);
  if (hasAccelerator())
    OK(cublasSscal(h, 16, &one, x, 1));
}

extern int useAccelerator;
void sideChosenByGlobal(cublasHandle_t h) {
  float *x = useAccelerator ? deviceFloats(16) : hostFloats(16);
  puts("allocated");
  if (useAccelerator)
    OK(cublasSscal(h, 16, &one, x, 1));
}

void stopWithMessage(const char *message);
void failureHandledByUnknownFunction(float *x) {
  cublasHandle_t h;
  if (cublasCreate(&h) != CUBLAS_STATUS_SUCCESS)
    stopWithMessage("no handle");
  OK(cublasSscal(h, 16, &one, x, 1));
  cublasDestroy(h);
}

void allocationFailureIsOnlyLogged(cublasHandle_t h, const float *source) {
  float *x = NULL;
  if (cudaMalloc((void **)&x, 64) != cudaSuccess)
    puts("out of memory");
  OK(cublasScopy(h, 16, source, 1, x, 1));
}
