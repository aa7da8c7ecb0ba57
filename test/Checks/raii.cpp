// RUN: %check %s
//
// Handles and modes that objects own.
#include "Inputs/prelude.h"

static void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw status;
}

class DeviceMode {
  cublasHandle_t Handle;
  cublasPointerMode_t Saved;

public:
  explicit DeviceMode(cublasHandle_t h) : Handle(h) {
    OK(cublasGetPointerMode(h, &Saved));
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  }
  ~DeviceMode() { OK(cublasSetPointerMode(Handle, Saved)); }
};

void guardInScope() {
  cublasHandle_t h = newHandle();
  {
    DeviceMode guard(h);
    OK(cublasSasum(h, 16, deviceFloats(16), 1, deviceFloats(1)));
  }
  OK(cublasSscal(h, 16, &one, deviceFloats(16), 1));
}

void guardOutOfScope() {
  cublasHandle_t h = newHandle();
  {
    DeviceMode guard(h);
  }
  OK(cublasSasum(h, 16, deviceFloats(16), 1, deviceFloats(1)));
  // CHECK: :[[@LINE-1]]:46: warning: 'deviceFloats(1)' is device memory, but cublasSasum writes 'result' on the host: the handle's pointer mode is CUBLAS_POINTER_MODE_HOST [cublas-pointer-mode]
}

void guardUnwinds() {
  cublasHandle_t h = newHandle();
  try {
    DeviceMode guard(h);
    require(cublasSasum(h, 16, deviceFloats(16), 1, deviceFloats(1)));
  } catch (cublasStatus_t) {
  }
  OK(cublasSscal(h, 16, &one, deviceFloats(16), 1));
}

void throwSkipsTheReset(int n) {
  cublasHandle_t h = newHandle();
  try {
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    if (n < 0)
      throw n;
    OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
  } catch (int) {
  }
  OK(cublasSscal(h, 16, &one, deviceFloats(16), 1));
  // CHECK: :[[@LINE-1]]:25: warning: '&one' is host memory, but cublasSscal reads 'alpha' on the GPU: the handle's pointer mode is CUBLAS_POINTER_MODE_DEVICE [cublas-pointer-mode]
}

struct Movable {
  cublasHandle_t handle = nullptr;
  Movable() { require(cublasCreate(&handle)); }
  Movable(Movable &&other) : handle(other.handle) { other.handle = nullptr; }
  ~Movable() {
    if (handle)
      cublasDestroy(handle);
  }
};
static Movable open() { return Movable(); }
void movedOwner() {
  Movable first = open(), second = static_cast<Movable &&>(first);
  require(cublasSscal(second.handle, 16, &one, deviceFloats(16), 1));
}

void usedAfterMove() {
  Movable first, second = static_cast<Movable &&>(first);
  OK(cublasSscal(first.handle, 16, &one, deviceFloats(16), 1));
  // CHECK: :[[@LINE-1]]:18: warning: 'first.handle' is null, but cublasSscal needs a handle that has been created [cublas-handle-lifetime]
}

void takenFromTemporary() {
  cublasHandle_t h = Movable().handle;
  OK(cublasSscal(h, 16, &one, deviceFloats(16), 1));
  // CHECK: :[[@LINE-1]]:18: warning: 'h' has been destroyed, but cublasSscal uses it [cublas-handle-lifetime]
}

struct Copyable {
  cublasHandle_t handle;
  Copyable() { OK(cublasCreate(&handle)); }
  ~Copyable() { cublasDestroy(handle); }
  // CHECK: :[[@LINE-1]]:31: warning: 'handle' has been destroyed, but cublasDestroy destroys it again [cublas-handle-lifetime]
};
static void byValue(Copyable) {}
void copiedOwner() {
  Copyable owner;
  byValue(owner);
}

struct Forgetful {
  cublasHandle_t handle;
  Forgetful() { OK(cublasCreate(&handle)); }
  // CHECK: :[[@LINE-1]]:20: warning: the handle that cublasCreate creates is never destroyed [cublas-handle-lifetime]
};
void ownerWithoutDestructor() {
  Forgetful owner;
  OK(cublasSscal(owner.handle, 16, &one, deviceFloats(16), 1));
}

struct Session {
  cublasHandle_t handle;
  Session() { OK(cublasCreate(&handle)); }
  // CHECK: :[[@LINE-1]]:18: warning: cublasCreate creates a handle on every turn of a loop; create one before the loop and reuse it [cublas-handle-churn]
  ~Session() { cublasDestroy(handle); }
};
void ownerInLoop(int steps, float *x) {
  for (int i = 0; i < steps; ++i)
    OK(cublasSscal(Session().handle, 16, &one, x, 1));
}

static Movable &instance() {
  static Movable only;
  return only;
}
void singletonInLoop(float *x) {
  for (int i = 0; i < 1000; ++i)
    OK(cublasSscal(instance().handle, 16, &one, x, 1));
}

void throwOnFailureIsNoLeak(float *x) {
  cublasHandle_t h;
  require(cublasCreate(&h));
  require(cublasSscal(h, 16, &one, x, 1));
  require(cublasDestroy(h));
}
