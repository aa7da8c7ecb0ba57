// RUN: %check %s
//
// A status counts as read by its flow, whatever the spelling.
#include "Inputs/prelude.h"

#define SCALE cublasSscal(h, 16, &one, x, 1)

void dropped(cublasHandle_t h, float *x) {
  cublasSscal(h, 16, &one, x, 1);
  // CHECK: :[[@LINE-1]]:3: warning: the status of cublasSscal is dropped [cublas-unchecked-status]
}

void droppedInBranchAndLoop(cublasHandle_t h, float *x, int n) {
  if (n)
    SCALE;
    // CHECK: :[[@LINE-1]]:5: warning: the status of cublasSscal is dropped [cublas-unchecked-status]
  while (n--)
    SCALE;
    // CHECK: :[[@LINE-1]]:5: warning: the status of cublasSscal is dropped [cublas-unchecked-status]
}

int droppedByComma(cublasHandle_t h, float *x) {
  return SCALE, 0;
  // CHECK: :[[@LINE-1]]:10: warning: the status of cublasSscal is dropped [cublas-unchecked-status]
}

void neverRead(cublasHandle_t h, float *x) {
  auto status = SCALE;
  // CHECK: :[[@LINE-1]]:17: warning: the status of cublasSscal is stored, but never read [cublas-unchecked-status]
}

void overwritten(cublasHandle_t h, float *x) {
  cublasStatus_t status = SCALE;
  // CHECK: :[[@LINE-1]]:27: warning: the status of cublasSscal is overwritten before it is read [cublas-unchecked-status]
  status = SCALE;
  OK(status);
}

void onlyTheLastTurnIsRead(cublasHandle_t h, float *x) {
  cublasStatus_t status;
  for (int i = 0; i < 10; ++i)
    status = SCALE;
    // CHECK: :[[@LINE-1]]:14: warning: the status of cublasSscal is overwritten on the next turn of the loop, before it is read [cublas-unchecked-status]
  OK(status);
}

#define TRACE(call) (puts(#call), call)
void macroThatReadsNothing(cublasHandle_t h, float *x) {
  TRACE(cublasSscal(h, 16, &one, x, 1));
  // CHECK: :[[@LINE-1]]:9: warning: the status of cublasSscal is dropped [cublas-unchecked-status]
}

static cublasStatus_t scale(cublasHandle_t h, float *x) { return SCALE; }
static int scaleAgain(cublasHandle_t h, float *x) { return scale(h, x); }
void droppedFromWrappers(cublasHandle_t h, float *x) {
  OK(scale(h, x));
  scale(h, x);
  // CHECK: :[[@LINE-1]]:3: warning: the cuBLAS status that 'scale' returns is dropped [cublas-unchecked-status]
  scaleAgain(h, x);
  // CHECK: :[[@LINE-1]]:3: warning: the cuBLAS status that 'scaleAgain' returns is dropped [cublas-unchecked-status]
}

void droppedFromLambda(cublasHandle_t h, float *x) {
  auto step = [&] { return SCALE; };
  step();
  // CHECK: :[[@LINE-1]]:7: warning: the cuBLAS status that 'step' returns is dropped [cublas-unchecked-status]
}

static cublasStatus_t checkedInside(cublasHandle_t h, float *x) {
  cublasStatus_t status = SCALE;
  if (status != CUBLAS_STATUS_SUCCESS)
    abort();
  return status;
}
void wrapperOnlyReturnsSuccess(cublasHandle_t h, float *x) { checkedInside(h, x); }

template <typename T> T expectSuccess(T status) {
  if (status)
    fprintf(stderr, "failed with %d\n", int(status));
  return status;
}
void readByTemplate(cublasHandle_t h, float *x) { expectSuccess(SCALE); }

void readLater(cublasHandle_t h, float *x) {
  int32_t status = SCALE;
  puts("queued");
  const int copy = status;
  if (copy)
    abort();
}

int accumulated(cublasHandle_t h, float *x) {
  int failures = 0;
  failures |= SCALE;
  failures += SCALE != CUBLAS_STATUS_SUCCESS;
  return failures;
}

void readByLoopCondition(cublasHandle_t h, float *x) {
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  for (int i = 0; i < 10 && !status; ++i)
    status = SCALE;
}

void readBySwitch(cublasHandle_t h, float *x) {
  switch (SCALE) {
  case CUBLAS_STATUS_SUCCESS:
    break;
  default:
    abort();
  }
}

void readAfterBranches(cublasHandle_t h, float *x, float *y) {
  cublasStatus_t status;
  if (y)
    status = cublasScopy(h, 16, y, 1, x, 1);
  else
    status = SCALE;
  printf("%s\n", cublasGetStatusString(status));
}

struct Outcome {
  cublasStatus_t last;
};
void storedForTheCaller(cublasHandle_t h, float *x, Outcome &outcome) { outcome.last = SCALE; }

void discardedOnPurpose(cublasHandle_t h, float *x) {
  (void)SCALE;
  static_cast<void>(SCALE);
  cublasStatus_t status = SCALE;
  (void)status;
}

void cleanup(cublasHandle_t h) { cublasDestroy(h); }

void noStatusToRead() { cublasGetCudartVersion(); }
