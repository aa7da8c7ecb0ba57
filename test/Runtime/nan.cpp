// --nan reports one call in a process, so each scenario is a run of its own.
// RUN: %compile %s -o %t %with_doubles
// RUN: bash %S/Inputs/nan.sh %t 2>&1 | FileCheck %s --implicit-check-not=warning
#include "scenario.h"

#include <math.h>

static cublasHandle_t h;

/// The test double computes nothing, so it is told what the next call writes.
template <class E> static void nextCallWrites(E *element, E value) {
#ifndef ON_GPU
  static E *where, what;
  where = element, what = value;
  CublasDoubleHook = [](const char *) { return (int)cuMemcpy((CUdeviceptr)where, (CUdeviceptr)&what, sizeof what); };
#endif
}

static void notRead() {
  const float padded[] = {1, 2, NAN, 3, 4}, triangle[] = {1, 2, NAN, 3}, junk[] = {NAN, NAN};
  float *c = upload(junk, 2);
  OK(cublasSgemv(h, N, 2, 2, &one, upload(padded, 5), 3, device(2), 1, &one, device(2), 1));
  OK(cublasStrmv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, 2, upload(triangle, 4), 2, device(2), 1));
  OK(cublasSsyr(h, CUBLAS_FILL_MODE_LOWER, 2, &one, device(2), 1, upload(triangle, 4), 2));
  nextCallWrites(c, 0.f);
  OK(cublasSgemm(h, N, N, 1, 1, 1, &one, device(1), 1, device(1), 1, &zero, c, 1));
  // CHECK: No faults
}

static void given() {
  const double values[] = {1, 2, 0, 3, NAN}, factor = 1;
  double *a = upload(values, 5), *x = device<double>(2), *y = device<double>(2);
  // CHECK: nan.cpp:[[@LINE+1]]:{{.*}} warning: cublasDgemv is given NaN in 'A', at element 4 (row 1, column 1); it computes in double [cublas-non-finite]
  OK(cublasDgemv(h, N, 2, 2, &factor, a, 3, x, 1, &factor, y, 1));
  OK(cublasDscal(h, 5, &factor, a, 1));
  // CHECK: 1 fault in
}

static void scalar() {
  const float factor = INFINITY;
  // CHECK: warning: cublasSscal is given Inf in 'alpha'
  OK(cublasSscal(h, 4, &factor, device(4), 1));
}

static void overflow() {
  const unsigned short halves[] = {0x3C00, 0x5C00}, infinity = 0x7C00; // 1 and 256.
  unsigned short *a = upload(halves, 2), *c = device<unsigned short>(2);
  nextCallWrites(c + 1, infinity);
  // CHECK: warning: cublasGemmStridedBatchedEx turns finite inputs into Inf in 'C', at element 0 (row 0, column 0) of batch 1; it computes in CUBLAS_COMPUTE_32F
  OK(cublasGemmStridedBatchedEx(h, N, N, 1, 1, 1, &one, a, CUDA_R_16F, 1, 1, a, CUDA_R_16F, 1, 1, &zero, c, CUDA_R_16F, 1, 1, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

static void table() {
  const float bad = NAN;
  float *as[] = {device(1), upload(&bad, 1)}, *bs[] = {device(1), device(1)}, *cs[] = {device(1), device(1)};
  // CHECK: warning: cublasSgemmBatched is given NaN in 'Aarray', {{.*}} of batch 1
  OK(cublasSgemmBatched(h, N, N, 1, 1, 1, &one, upload(as, 2), 1, upload(bs, 2), 1, &zero, upload(cs, 2), 1, 2));
}

static void lt() {
  const float huge = 1e30f;
  cublasLtMatmulDesc_t op;
  cublasLtMatrixLayout_t l;
  OK(cublasLtMatmulDescCreate(&op, CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F));
  OK(cublasLtMatrixLayoutCreate(&l, CUDA_R_32F, 1, 1, 1));
  float *a = upload(&huge, 1), *d = device(1);
  nextCallWrites(d, INFINITY);
  // CHECK: warning: cublasLtMatmul turns finite inputs into Inf in 'D', at element 0; it computes in CUBLAS_COMPUTE_32F_FAST_TF32
  OK(cublasLtMatmul((cublasLtHandle_t)h, op, &one, a, l, a, l, &zero, d, l, d, l, nullptr, nullptr, 0, 0));
}

// The check is off by default.
// CHECK: No faults

int main(int, char **words) {
  start();
  h = newHandle();
  void (*scenarios[])() = {notRead, given, scalar, overflow, table, lt};
  scenarios[atoi(words[1])]();
}
