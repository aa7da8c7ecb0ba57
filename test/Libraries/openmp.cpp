// RUN: %check_flow %s
// RUN: %check_flow %s -- -fopenmp -fopenmp-version=51
#include <cublas_v2.h>

constexpr int N = 64;
static const double One = 1;

void forgottenUseDevicePtr(cublasHandle_t h) {
  double *x = new double[N](), *y = new double[N]();
#pragma omp target data map(to : x[0 : N]) map(tofrom : y[ : N]) use_device_ptr(x)
  // CHECK: :[[@LINE+1]]:33: warning: {{.*}} [cublas-host-pointer]
  cublasDaxpy(h, N, &One, x, 1, y, 1);
#pragma omp target data map(x[0 : N], y[0 : N]) use_device_ptr(x, y)
  cublasDaxpy(h, N, &One, x, 1, y, 1);
}

void addressOutlivesRegion(cublasHandle_t h) {
  double x[N] = {}, *copy = nullptr;
#pragma omp target data map(x)
  {
#pragma omp target data use_device_addr(x)
    copy = x;
    cublasDscal(h, N, &One, copy, 1);
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasDscal(h, N, &One, copy, 1);
}

template <class T> struct Field {
  T *data = new T[N]();
  int size = N;

  void upload() {
#pragma omp target enter data map(to : data[0 : size])
  }
  void scale(cublasHandle_t h, int count) {
    double *values = data;
    [&] {
#pragma omp target data use_device_ptr(values)
      // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
      cublasDscal(h, count, &One, values, 1);
    }();
  }
};

void inTemplatesAndLambdas(cublasHandle_t h) {
  Field<double> field;
  field.upload();
  field.scale(h, N + 1);
}

void computedOnTheGpu(cublasHandle_t h) {
  double *x = new double[N];
  int count = 2 * N;
#pragma omp target enter data map(alloc : x[0 : N])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; ++i)
    x[i] = i;
#pragma omp target map(count)
  count = N;
#pragma omp target data use_device_ptr(x)
  cublasDscal(h, count, &One, x, 1);
#pragma omp target exit data map(delete : x[0 : N])
}

void hostThreadsHideNothing(cublasHandle_t h) {
  double x[N] = {};
#pragma omp parallel for
  for (int i = 0; i < 2; ++i)
    // CHECK: :[[@LINE+1]]:29: warning: {{.*}} [cublas-host-pointer]
    cublasDscal(h, N, &One, x, 1);
}
