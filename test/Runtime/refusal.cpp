// cuBLAS may answer a query with no. That is a fault only if the program gives up.
// RUN: %compile %s -o %t %with_doubles
// RUN: %exits 1 cublas-confirm -- %t 2>&1 | FileCheck %s
// RUN: %exits 2 cublas-confirm -- %t falls-back 2>&1 | FileCheck %s --check-prefix=QUIET
// QUIET: No faults
#include "scenario.h"

int main(int count, char **) {
  start();
  cublasHandle_t h = newHandle();
  CublasDoubleHook = [](const char *) { return int(CUBLAS_STATUS_NOT_SUPPORTED); };
  // CHECK: refusal.cpp:[[@LINE+1]]:{{.*}} warning: cublasSetAtomicsMode returned CUBLAS_STATUS_NOT_SUPPORTED, and the program failed
  cublasSetAtomicsMode(h, CUBLAS_ATOMICS_ALLOWED);
  CublasDoubleHook = nullptr;
  if (count > 1)
    OK(cublasSscal(h, 4, &one, device(4), 1));
  return 3;
}
