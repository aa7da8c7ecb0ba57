// RUN: %check %s --decided
//
// Descriptors, layouts and attributes, followed to cublasLtMatmul.
#include "Inputs/prelude.h"
#include <cublasLt.h>

// D (8 x 4) = A (8 x 16) * B (16 x 4), all correct until a test changes it.
struct Product {
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t aLayout, bLayout, dLayout;
  float *a = deviceFloats(128), *b = deviceFloats(64), *d = deviceFloats(32);
  Product() {
    OK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    OK(cublasLtMatrixLayoutCreate(&aLayout, CUDA_R_32F, 8, 16, 8));
    OK(cublasLtMatrixLayoutCreate(&bLayout, CUDA_R_32F, 16, 4, 16));
    OK(cublasLtMatrixLayoutCreate(&dLayout, CUDA_R_32F, 8, 4, 8));
  }
  ~Product() {
    cublasLtMatmulDescDestroy(operation);
    cublasLtMatrixLayoutDestroy(aLayout);
    cublasLtMatrixLayoutDestroy(bLayout);
    cublasLtMatrixLayoutDestroy(dLayout);
  }
  template <typename T> void set(cublasLtMatmulDescAttributes_t name, T value) {
    OK(cublasLtMatmulDescSetAttribute(operation, name, &value, sizeof value));
  }
};

template <typename T> void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t name, T value) {
  OK(cublasLtMatrixLayoutSetAttribute(layout, name, &value, sizeof value));
}

#define MATMUL_WITH(p, alpha, beta, algo, workspace, size)                     \
  OK(cublasLtMatmul(lt, p.operation, alpha, p.a, p.aLayout, p.b, p.bLayout, beta, p.d, p.dLayout, p.d, p.dLayout, algo, workspace, size, 0))
#define MATMUL(p) MATMUL_WITH(p, &one, &zero, nullptr, nullptr, 0)

void correct(cublasLtHandle_t lt) {
  Product p;
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
  p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, deviceFloats(8));
  MATMUL_WITH(p, &one, &one, nullptr, deviceBytes(1024), 1024);
}

void hostOperand(cublasLtHandle_t lt) {
  Product p;
  p.b = hostFloats(64);
  MATMUL(p);
  // CHECK: :[[@LINE-1]]:10: warning: the argument for 'B' is host memory, but cublasLtMatmul reads 'B' on the GPU [cublas-host-pointer]
}

void layoutLargerThanBuffer(cublasLtHandle_t lt) {
  Product p;
  set(p.aLayout, CUBLASLT_MATRIX_LAYOUT_LD, int64_t{16});
  MATMUL(p);
  // CHECK: :[[@LINE-1]]:10: warning: cublasLtMatmul reads 248 floats of 'A' (8 + 15*16), which holds 128 [cublas-buffer-overrun]
}

void rowMajorLayout(cublasLtHandle_t lt) {
  Product p;
  set(p.aLayout, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
  set(p.aLayout, CUBLASLT_MATRIX_LAYOUT_LD, int64_t{16});
  MATMUL(p);
}

static void batch(cublasLtMatrixLayout_t layout, int64_t stride) {
  set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2);
  set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
}
void batchLargerThanBuffer(cublasLtHandle_t lt) {
  Product p;
  batch(p.aLayout, 0);
  batch(p.bLayout, 0);
  batch(p.dLayout, 32);
  MATMUL(p);
  // CHECK: :[[@LINE-1]]:10: warning: cublasLtMatmul writes 64 floats of 'D' (8 + 3*8 + 1*32), which holds 32 [cublas-buffer-overrun]
}

void shapesDisagree(cublasLtHandle_t lt) {
  Product p;
  p.set(CUBLASLT_MATMUL_DESC_TRANSA, OP_T);
  MATMUL(p);
  // CHECK: :[[@LINE-1]]:10: warning: the row count of 'Ddesc' of cublasLtMatmul is 8, but must equal the rows of op(A) [cublas-invalid-argument]
}

void deviceScalarInHostMode(cublasLtHandle_t lt) {
  Product p;
  MATMUL_WITH(p, deviceFloats(1), &zero, nullptr, nullptr, 0);
  // CHECK: :[[@LINE-1]]:18: warning: 'deviceFloats(1)' is device memory, but cublasLtMatmul reads 'alpha' on the host: the descriptor's pointer mode is CUBLASLT_POINTER_MODE_HOST [cublas-pointer-mode]
}

void hostScalarInDeviceMode(cublasLtHandle_t lt) {
  Product p;
  p.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
  MATMUL_WITH(p, deviceFloats(1), &zero, nullptr, nullptr, 0);
  // CHECK: :[[@LINE-1]]:35: warning: '&zero' is host memory, but cublasLtMatmul reads 'beta' on the GPU: the descriptor's pointer mode is CUBLASLT_POINTER_MODE_DEVICE [cublas-pointer-mode]
}

void alphaVectorWithHostBeta(cublasLtHandle_t lt) {
  Product p;
  p.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
  MATMUL_WITH(p, deviceFloats(8), &zero, nullptr, nullptr, 0);
  MATMUL_WITH(p, deviceFloats(4), &zero, nullptr, nullptr, 0);
  // CHECK: :[[@LINE-1]]:18: warning: cublasLtMatmul reads 8 floats of 'alpha', which holds 4 [cublas-buffer-overrun]
}

void modeOfTheHandleDoesNotApply() {
  cublasHandle_t h = newHandle();
  OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  auto lt = reinterpret_cast<cublasLtHandle_t>(h);
  Product p;
  MATMUL(p);
}

void scalarOfAnotherType(cublasLtHandle_t lt) {
  Product p;
  const double alpha = 1;
  MATMUL_WITH(p, &alpha, &zero, nullptr, nullptr, 0);
  // CHECK: :[[@LINE-1]]:18: warning: '&alpha' points to double, but cublasLtMatmul reads 'alpha' as float [cublas-type-mismatch]
}

void biasOnHost(cublasLtHandle_t lt) {
  Product p;
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, hostFloats(8));
  MATMUL(p);
  // CHECK: :[[@LINE-1]]:10: warning: the bias pointer of the argument for 'computeDesc' is host memory, but cublasLtMatmul reads 'bias' on the GPU [cublas-host-pointer]
}

void biasForEachColumn(cublasLtHandle_t lt) {
  Product p;
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, deviceFloats(4));
  MATMUL(p);
  // CHECK: :[[@LINE-1]]:10: warning: cublasLtMatmul reads 8 floats of 'bias', which holds 4 [cublas-buffer-overrun]
}

void biasInPlaceOfItsAddress(cublasLtMatmulDesc_t operation) {
  float *bias = deviceFloats(8);
  OK(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias, sizeof bias));
  // CHECK: :[[@LINE-1]]:83: warning: 'bias' is device memory, but cublasLtMatmulDescSetAttribute reads 'buf' on the host [cublas-device-pointer]
}

void attributeOfAnotherSize(cublasLtMatmulPreference_t preference) {
  int size = 1 << 20;
  OK(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &size, sizeof size));
  // CHECK: :[[@LINE-1]]:97: warning: CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES has 8 bytes (uint64_t), but cublasLtMatmulPreferenceSetAttribute is given 4 [cublas-type-mismatch]
}

void workspaceTooSmall(cublasLtHandle_t lt) {
  Product p;
  MATMUL_WITH(p, &one, &zero, nullptr, deviceBytes(1024), 4096);
  // CHECK: :[[@LINE-1]]:40: warning: cublasLtMatmul writes 4096 bytes of 'workspace', which holds 1024 [cublas-buffer-overrun]
}

void workspaceOffAlignment(cublasLtHandle_t lt) {
  Product p;
  MATMUL_WITH(p, &one, &zero, nullptr, (char *)deviceBytes(4096) + 4, 1024);
  // CHECK: :[[@LINE-1]]:40: warning: '(char *)deviceBytes(4096) + 4' is 4 bytes into its allocation, but cublasLtMatmul needs 'workspace' aligned to 256 bytes [cublas-misaligned]
}

void outputIsAnInput(cublasLtHandle_t lt) {
  Product p;
  p.d = p.a;
  MATMUL(p);
  // CHECK: :[[@LINE-1]]:10: warning: the argument for 'D' is the same memory as 'A', but cublasLtMatmul cannot write 'D' over it [cublas-aliased-output]
}

#define HEURISTIC(p, result, count)                                            \
  OK(cublasLtMatmulAlgoGetHeuristic(lt, p.operation, p.aLayout, p.bLayout, p.dLayout, p.dLayout, preference, 1, &result, &count))

void countTested(cublasLtHandle_t lt, cublasLtMatmulPreference_t preference) {
  Product p;
  cublasLtMatmulHeuristicResult_t result;
  int count = 0;
  HEURISTIC(p, result, count);
  MATMUL_WITH(p, &one, &zero, count ? &result.algo : nullptr, nullptr, 0);
}

void countNotTested(cublasLtHandle_t lt, cublasLtMatmulPreference_t preference) {
  Product p;
  cublasLtMatmulHeuristicResult_t result;
  int count = 0;
  HEURISTIC(p, result, count);
  MATMUL_WITH(p, &one, &zero, &result.algo, nullptr, 0);
  // CHECK: :[[@LINE-1]]:31: warning: '&result.algo' comes from cublasLtMatmulAlgoGetHeuristic, which may find no algorithm, and the count that it returns is never tested [cublas-unchecked-status]
}

void leakedLayout() {
  cublasLtMatrixLayout_t layout;
  OK(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 8, 8, 8));
  // CHECK: :[[@LINE-1]]:6: warning: the descriptor that cublasLtMatrixLayoutCreate creates is never destroyed [cublas-handle-lifetime]
}

void descriptorsAreCheap(cublasLtHandle_t lt) {
  for (int i = 0; i < 100; ++i) {
    Product p;
    MATMUL(p);
  }
}

void descriptorOnTheStack() {
  cublasLtMatmulDescOpaque_t operation = {};
  OK(cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  const cublasOperation_t transpose = OP_T;
  OK(cublasLtMatmulDescSetAttribute(&operation, CUBLASLT_MATMUL_DESC_TRANSA, &transpose, sizeof transpose));
}
