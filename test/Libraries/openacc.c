// The pragmas mean the same with the compiler's flag and without it.
// RUN: %check_flow %s -- -isystem %root/lib/Driver/include
// RUN: %check_flow %s -- -isystem %root/lib/Driver/include -fopenacc
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <openacc.h>
#include <stdlib.h>

#define N 64
static const float one = 1;

void forgottenHostData(cublasHandle_t h) {
  float x[N] = {0}, y[N] = {0};
#pragma acc data copyin(x) copy(y)
  {
#pragma acc host_data use_device(x, y)
    cublasSaxpy(h, N, &one, x, 1, y, 1);
#pragma acc host_data use_device(x)
    // CHECK: :[[@LINE+1]]:35: warning: {{.*}} [cublas-host-pointer]
    cublasSaxpy(h, N, &one, x, 1, y, 1);
    // CHECK: :[[@LINE+1]]:29: warning: {{.*}} [cublas-host-pointer]
    cublasSscal(h, N, &one, x, 1);
  }
}

void onlyTheActivePragmaCounts(cublasHandle_t h) {
  float x[N] = {0};
#pragma acc data copy(x)
#if 0
#pragma acc host_data use_device(x)
#endif
  // CHECK: :[[@LINE+1]]:27: warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, N, &one, x, 1);
}

#define PRAGMA(words) _Pragma(#words)
#define ON_DEVICE(name, call)                                                  \
  PRAGMA(acc host_data use_device(name)) { call; }

void throughMacros(cublasHandle_t h) {
  float x[N] = {0};
  PRAGMA(acc data copy(x)) {
    ON_DEVICE(x, cublasSscal(h, N, &one, x, 1))
  }
}

void sectionTooShort(cublasHandle_t h) {
  float *x = calloc(2 * N, sizeof *x);
#pragma acc data \
    copy(x[N / 2 : N])
#pragma acc host_data use_device(x)
  {
    cublasSscal(h, N, &one, x + N / 2, 1);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
    cublasSscal(h, N + 1, &one, x + N / 2, 1);
  }
  free(x);
}

static void scale(cublasHandle_t h, float *x) {
#pragma acc host_data use_device(x)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-uninitialized-read]
  cublasSscal(h, N, &one, x, 1);
}

void createdButNeverFilled(cublasHandle_t h) {
  float *x = calloc(N, sizeof *x);
#pragma acc enter data create(x[0:N])
  scale(h, x);
#pragma acc exit data delete(x[0:N])
  free(x);
}

void fillOnDevice(float *x);

void filledInFourWays(cublasHandle_t h) {
  float a[N] = {0}, b[N], c[N], d[N] = {0};
#pragma acc data create(a, b, c, d)
  {
#pragma acc update device(a[:N])
#pragma acc parallel loop present(b)
    for (int i = 0; i < N; ++i)
      b[i] = a[i];
    fillOnDevice(c);
    acc_update_device(d, sizeof d);
#pragma acc host_data use_device(a, b, c, d)
    {
      cublasSaxpy(h, N, &one, a, 1, b, 1);
      cublasSaxpy(h, N, &one, c, 1, d, 1);
    }
#pragma acc wait
  }
}

void readingDoesNotFill(cublasHandle_t h, float *sum) {
  float a[N];
#pragma acc data create(a)
  {
#pragma acc kernels
    for (int i = 0; i < N; ++i)
      sum[i] += a[i];
#pragma acc host_data use_device(a)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-uninitialized-read]
    cublasSscal(h, N, &one, a, 1);
  }
}

void innerRegionKeepsTheCopy(cublasHandle_t h) {
  float x[N] = {0};
  float *copy = acc_copyin(x, sizeof x);
#pragma acc data copy(x)
  {
  }
  cublasSscal(h, N, &one, copy, 1);
  acc_delete(x, sizeof x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSscal(h, N, &one, copy, 1);
}

void conditional(cublasHandle_t h, int onGpu) {
  float x[N] = {0};
#pragma acc data copy(x) if (onGpu)
#pragma acc host_data use_device(x) if (onGpu)
  if (onGpu)
    cublasSscal(h, N, &one, x, 1);
  else
    x[0] += 1;
}

void codeOnTheGpuMayReadDeviceMemory(cublasHandle_t h) {
  float *x;
  cudaMalloc((void **)&x, N * sizeof *x);
#pragma acc parallel loop deviceptr(x)
  for (int i = 0; i < N; ++i)
    x[i] = i;
  cublasSscal(h, N, &one, x, 1);
  cudaFree(x);
}

void sectionOfAParameter(cublasHandle_t h, float *x, float *y) {
#pragma acc data copy(x[0:N / 2]) copyout(y[0:N])
#pragma acc host_data use_device(x, y)
  {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-uninitialized-read]
    cublasSscal(h, N, &one, y, 1);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
    cublasSscal(h, N, &one, x, 1);
  }
}

void theCallerHasMappedIt(cublasHandle_t h, float *x, float *y, float *z) {
#pragma acc data create(x[0:N]) copyin(y[0:1]) present(z[0:2])
#pragma acc host_data use_device(x, y, z)
  {
    cublasSscal(h, N, &one, x, 1);
    cublasSaxpy(h, N, &one, y, 1, z, 1);
  }
}
