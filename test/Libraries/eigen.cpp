// Against test doubles of the headers. real-eigen.test uses the real ones.
// RUN: %check_flow %s -- -isystem %S/Inputs/doubles
#include <Eigen/Core>
#include <cublas_v2.h>
#include <cuda_runtime.h>

static const float One = 1;

void space(cublasHandle_t h, Eigen::MatrixXf &given) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, given.size(), &One, given.data(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, 1, &One, &given(0, 1), 1);
}

void sizes(float *device) {
  Eigen::MatrixXf a = Eigen::MatrixXf::Zero(4, 6);
  a.setRandom();
  const Eigen::MatrixXf b = a;
  cublasSetMatrix(b.rows(), b.cols(), sizeof(float), b.data(), b.rows(), device, 4);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  cublasSetMatrix(4, 6, sizeof(float), b.data(), 6, device, 4);
  a.resize(6, 6);
  cublasSetMatrix(4, 6, sizeof(float), a.data(), 6, device, 4);
  Eigen::VectorXf v(5);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  cublasGetVector(6, sizeof(float), device, 1, v.data(), 1);
}

void layout(cublasHandle_t h, float *x, float *y) {
  Eigen::MatrixXf byColumns(4, 6);
  Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> byRows(4, 6);
  float *a;
  cudaMalloc(&a, 24 * sizeof(float));
  cudaMemcpy(a, byColumns.data(), 24 * sizeof(float), cudaMemcpyHostToDevice);
  cublasSgemv(h, CUBLAS_OP_N, 4, 6, &One, a, 4, x, 1, &One, y, 1);
  cudaMemcpy(a, byRows.data(), 24 * sizeof(float), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-layout-mismatch]
  cublasSgemv(h, CUBLAS_OP_N, 4, 6, &One, a, 4, x, 1, &One, y, 1);
  cudaFree(a);
}

void shapeChangedUnseen(float *device) {
  Eigen::MatrixXf a(6, 4);
  a.transposeInPlace();
  cublasGetMatrix(4, 6, sizeof(float), device, 4, a.data(), a.rows());
}

void elementType(void *device) {
  Eigen::MatrixXd a(2, 2);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-type-mismatch]
  cublasSetVector(a.size(), sizeof(float), a.data(), 1, device, 1);
}

void lifetime(float *device) {
  float *gone = Eigen::MatrixXf(2, 2).data();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasGetVector(4, sizeof(float), device, 1, gone, 1);
}

void mapsAreWhereTheirMemoryIs(cublasHandle_t h, float *unknown) {
  float host[4] = {};
  Eigen::Map<Eigen::MatrixXf> anywhere(unknown, 2, 2), onHost(host, 2, 2);
  cublasSscal(h, anywhere.size(), &One, anywhere.data(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, onHost.size(), &One, onHost.data(), 1);
}

void blocks(cublasHandle_t h, float *device) {
  Eigen::MatrixXf whole(15, 15);
  const auto part = whole.block(2, 3, 6, 4);
  cublasSetMatrix(6, 4, sizeof(float), part.data(), part.outerStride(), device, 6);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-layout-mismatch]
  cublasSetMatrix(6, 4, sizeof(float), part.data(), part.rows(), device, 6);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasScopy(h, 6, part.data(), 1, device, 1);
}

void rowsAndColumns(float *device) {
  Eigen::MatrixXf whole(6, 6);
  const float *all = whole.data();
  const auto row = whole.row(0);
  cublasSetVector(row.size(), sizeof(float), row.data(), row.innerStride(), device, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the elements of 'row.data()' are 6 apart, {{.*}} [cublas-layout-mismatch]
  cublasSetVector(row.size(), sizeof(float), row.data(), 1, device, 1);
  cublasSetVector(6, sizeof(float), all, 1, device, 1);
  cublasSetVector(36, sizeof(float), row.data(), 1, device, 1);
  cublasSetVector(6, sizeof(float), whole.col(2).data(), 1, device, 1);
}

#define UPLOAD(from) cublasSetVector(4, sizeof(float), from, 1, device, 1)

void resizing(float *device, int rows) {
  Eigen::MatrixXf a = Eigen::MatrixXf::Zero(4, 6), b = Eigen::MatrixXf::Zero(rows, 2);
  const float *first = a.data(), *narrow = b.data();
  a.resize(6, 4);
  UPLOAD(first);
  const float *second = a.data();
  a.resize(8, 4);
  UPLOAD(a.data());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  UPLOAD(second);
  b.conservativeResize(rows, 3);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  UPLOAD(narrow);
}

void mayKeepItsSize(float *device, int rows, int columns) {
  Eigen::MatrixXf a = Eigen::MatrixXf::Zero(rows, columns);
  const float *first = a.data();
  a.resize(columns, rows);
  UPLOAD(first);
  const float *second = a.data();
  a.resize(4, 4);
  UPLOAD(second);
}

void assigning(float *device) {
  Eigen::MatrixXf a = Eigen::MatrixXf::Zero(4, 6), b = a;
  const Eigen::MatrixXf same = Eigen::MatrixXf::Zero(4, 6), larger = Eigen::MatrixXf::Zero(8, 6);
  const float *ofA = a.data(), *ofB = b.data();
  a = same;
  UPLOAD(ofA);
  b = larger;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  UPLOAD(ofB);
}

void moving(float *device) {
  Eigen::MatrixXf a = Eigen::MatrixXf::Zero(4, 6), b = a;
  const float *ofB = b.data();
  a = static_cast<Eigen::MatrixXf &&>(b);
  UPLOAD(ofB);
  a = Eigen::MatrixXf(8, 6);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  UPLOAD(ofB);
}

void keepsItsRows(float *device) {
  Eigen::MatrixXf a = Eigen::MatrixXf::Zero(4, 6);
  const float *first = a.data();
  a.conservativeResize(Eigen::NoChange, 6);
  UPLOAD(first);
  a.conservativeResize(Eigen::NoChange, 1);
  UPLOAD(a.data());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  cublasSetVector(5, sizeof(float), a.data(), 1, device, 1);
}
