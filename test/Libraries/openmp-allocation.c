// RUN: %check_flow %s -- -isystem %root/lib/Driver/include
#include <cublas_v2.h>
#include <omp.h>

static float *allocate(int device) { return omp_target_alloc(16, device); }

void onTheHost(cublasHandle_t h, const float *from) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasScopy(h, 4, from, 1, omp_target_alloc(16, omp_get_initial_device()), 1);
}

void throughAHelper(cublasHandle_t h, const float *from) {
  int host = omp_get_initial_device();
  cublasScopy(h, 4, from, 1, allocate(omp_get_default_device()), 1);
  float *result = allocate(host);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
  cublasSasum(h, 4, from, 1, result);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  cublasSasum(h, 4, from, 1, allocate(0));
}
