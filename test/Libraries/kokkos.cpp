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

using Matrix = View<double **, Kokkos::LayoutLeft, HostSpace>;

#define UPLOAD(count, from, step) cublasSetVector(count, sizeof(double), from, step, device, 1)

void columns(double *device) {
  const Matrix a("a", 8, 6);
  const auto last = Kokkos::subview(a, Kokkos::ALL, 5);
  UPLOAD(last.extent(0), last.data(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  UPLOAD(9, last.data(), 1);
}

void rows(double *device) {
  const Matrix a("a", 8, 6);
  const auto row = Kokkos::subview(a, 2, Kokkos::ALL);
  UPLOAD(row.extent(0), row.data(), row.stride(0));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-layout-mismatch]
  UPLOAD(row.extent(0), row.data(), 1);
}

void interior(double *device) {
  const Matrix a("a", 8, 6);
  const auto part = Kokkos::subview(a, std::make_pair(2, 7), Kokkos::make_pair(1, 4));
  cublasSetMatrix(part.extent(0), part.extent(1), sizeof(double), part.data(), part.stride(1), device, 5);
}

void interiorTakenAsPacked(double *device) {
  const Matrix a("a", 8, 6);
  const auto part = Kokkos::subview(a, std::make_pair(2, 7), Kokkos::pair<int, int>(1, 4));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-layout-mismatch]
  cublasSetMatrix(part.extent(0), part.extent(1), sizeof(double), part.data(), part.extent(0), device, 5);
}

void wholeColumnsArePacked(double *device) {
  const Matrix a("a", 8, 6);
  const auto part = Kokkos::subview(a, Kokkos::ALL, std::make_pair(1, 4));
  cublasSetMatrix(part.extent(0), part.extent(1), sizeof(double), part.data(), part.extent(0), device, 8);
  UPLOAD(part.size(), part.data(), 1);
}

void aSubviewIsAnOwner(double *device) {
  const auto kept = Kokkos::subview(Matrix("kept", 8, 6), Kokkos::ALL, 0);
  double *gone = Kokkos::subview(Matrix("gone", 8, 6), Kokkos::ALL, 0).data();
  UPLOAD(8, kept.data(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  UPLOAD(8, gone, 1);
}

void resizing(double *device) {
  View<double *, HostSpace> x("x", 4);
  double *first = x.data();
  Kokkos::resize(x, 8);
  UPLOAD(8, x.data(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  UPLOAD(4, first, 1);
  Kokkos::realloc(x, 2);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  UPLOAD(8, x.data(), 1);
}

void oldMemoryMayLiveOn(double *device, int n) {
  View<double *, HostSpace> x("x", 4), y("y", 4), z("z", 4);
  const View<double *, HostSpace> copy = x;
  double *ofX = x.data(), *ofY = y.data(), *ofZ = z.data();
  Kokkos::resize(x, 8);
  Kokkos::resize(y, 4);
  Kokkos::resize(z, n);
  UPLOAD(4, ofX, 1);
  UPLOAD(4, ofY, 1);
  UPLOAD(4, ofZ, 1);
}
