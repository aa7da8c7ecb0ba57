// A call that was sound many times is still checked when something changes.
// RUN: %compile %s -o %t %with_doubles
// RUN: %expect %s --on-fault=skip -- %t
#include "scenario.h"

int main() {
  start();
  cublasHandle_t h = newHandle();
  cublasLtMatmulDesc_t op;
  cublasLtMatrixLayout_t l;
  OK(cublasLtMatmulDescCreate(&op, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  OK(cublasLtMatrixLayoutCreate(&l, CUDA_R_32F, 4, 4, 4));
  float *a = device(16), *c = device(16), *gone = device(16), *onHost = host(16);
  for (int turn = 0; turn < 3; ++turn) {
    const bool isLast = turn == 2;
    const int64_t leading = isLast ? 5 : 4;
    if (isLast)
      OK(cuMemFree((CUdeviceptr)gone));
    cublasSscal(h, 16, &one, gone, 1);                // fault: use-after-free: 'x'
    cublasSscal(h, 16, &one, isLast ? onHost : a, 1); // fault: host-pointer: 'x'
    cublasSscal(h, 16, &one, isLast ? nullptr : a, 1); // fault: invalid-argument: 'x' is null
    cublasSscal(h, 15, &one, a + turn, 1);            // fault: buffer-overrun: 'x'
    cublasSscal(h, 15 + turn, &one, a, 1);            // fault: buffer-overrun: 'x'
    cublasSscal(h, 16, isLast ? c : &one, a, 1);      // fault: pointer-mode: 'alpha'
    cublasSscal(h, 4, &one, (float *)((char *)a + isLast), 1); // fault: misaligned: 'x'
    cublasScopy(h, 4, a, 1, a + 5 - turn, 1);         // fault: aliased-output: 'y'
    // fault: host-pointer: 'B'
    cublasSgeam(h, N, N, 4, 4, &one, a, 4, isLast ? &one : &zero, onHost, 4, c, 4);

    OK(cublasLtMatrixLayoutSetAttribute(l, CUBLASLT_MATRIX_LAYOUT_LD, &leading, sizeof leading));
    // fault: buffer-overrun: 'D'
    cublasLtMatmul((cublasLtHandle_t)h, op, &one, device(32), l, device(32), l, &zero, c, l, c, l, nullptr, nullptr, 0, 0);

    OK(cublasSetPointerMode(h, cublasPointerMode_t(isLast)));
    cublasSscal(h, 16, &one, a, 1); // fault: pointer-mode: 'alpha'
  }

  // A busy site checks a new workspace at once, and an old one now and then.
  h = newHandle();
  char *scratch = device<char>(4096), *small = device<char>(256);
  for (int turn = 0; turn < 101; ++turn)
    cublasSetWorkspace(h, turn == 100 ? small : scratch, 4096); // fault: buffer-overrun: 'workspace'
  for (int turn = 0; turn < 120; ++turn) {
    if (turn == 100)
      OK(cuMemFree((CUdeviceptr)scratch));
    cublasSgemv(h, N, 1, 1, &one, a, 1, a, 1, &zero, c, 1); // fault: use-after-free: workspace
  }
}
