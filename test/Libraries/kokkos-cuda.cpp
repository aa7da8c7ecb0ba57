// Against a test double only, since CudaSpace needs a Kokkos built with CUDA.
// RUN: %check_flow %s -- -isystem %S/Inputs/doubles
#include <Kokkos_Core.hpp>
#include <cublas_v2.h>

void onTheGpu(double *device) {
  cublasHandle_t h;
  cublasCreate(&h);
  const double one = 1;
  const Kokkos::View<double *, Kokkos::CudaSpace> x("x", 4);
  cublasDscal(h, 4, &one, x.data(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-pointer-mode]
  cublasDasum(h, 4, device, 1, x.data());
  cublasDestroy(h);
}
