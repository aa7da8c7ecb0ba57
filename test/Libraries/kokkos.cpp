// Against test doubles of the headers. real-kokkos.test uses the real ones.
// RUN: %check_flow %s -- -isystem %S/Inputs/doubles
#include <Kokkos_Core.hpp>
#include <cublas_v2.h>

using Kokkos::HostSpace, Kokkos::View;

static const double One = 1;

void spaces(cublasHandle_t h, View<double *> byDefault, View<double *, HostSpace> host) {
  cublasDscal(h, 4, &One, byDefault.data(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasDscal(h, 4, &One, host.data(), 1);
}

void sizes(double *device) {
  const View<double **, HostSpace> a("a", 3, 5);
  cublasSetVector(a.extent(0) * a.extent(1), sizeof(double), a.data(), 1, device, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  cublasSetVector(a.size() + 1, sizeof(double), a.data(), 1, device, 1);
}

void owners(double *device) {
  const View<double *, HostSpace> kept("kept", 4);
  double *shared = View<double *, HostSpace>(kept).data();
  double *unmanaged = View<double *, HostSpace>(shared, 4).data();
  double *gone = View<double *, HostSpace>("gone", 4).data();
  cublasSetVector(4, sizeof(double), unmanaged, 1, device, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSetVector(4, sizeof(double), gone, 1, device, 1);
}
