// --trace says what the engine knows at a line. The argument of any function
// with no body can be asked about in this way.
//
// RUN: cublas-lint --no-context %s --trace %s:%(line+11) | FileCheck %s --check-prefix=KNOWN
#include "../Checks/Inputs/prelude.h"

void inspect(int, const void *, const void *, const void *);
int unseen(void);

void values(cublasHandle_t h, int n) {
  float local[4], *device = deviceFloats(n), *freed = deviceFloats(2);
  OK(cublasSscal(h, n, &one, device, 1));
  OK(cudaFree(freed));
  // The line that is traced:
  inspect(2 * n + 1, local + 1, device, freed);
  // KNOWN:      inspect, on a path from 'values'
  // KNOWN-NEXT:   2 * n + 1: 2*n + 1 (lost to a caller that is not known)
  // KNOWN-NEXT:   local + 1: host memory of 16 bytes, from byte 4, never written
  // KNOWN-NEXT:   device: device memory of 4*n bytes, allocated at prelude.h:
  // KNOWN-NEXT:   freed: device memory of 8 bytes, {{.*}}, freed at line [[@LINE-7]]
}

// RUN: cublas-lint --no-context %s --trace %s:%(line+2) | FileCheck %s --check-prefix=PATHS
static void scale(cublasHandle_t h, float *x) {
  OK(cublasSscal(h, 16, &one, x, 1));
}
void choose(cublasHandle_t h) {
  scale(h, unseen() ? hostFloats(16) : deviceFloats(16));
  // PATHS:      cublasSscal, on a path from 'choose'
  // PATHS-NEXT:   through 'scale', called at line [[@LINE-2]]
  // PATHS-NEXT:   where ? != 0, by the test at line [[@LINE-3]] (lost to a definition that was not found at line [[@LINE-3]])
  // PATHS:        n: 16
  // PATHS:        x: host memory of 64 bytes
  // PATHS:        it writes x on the GPU, over an extent of 16
  // PATHS:      cublasSscal, on a path from 'choose'
  // PATHS:        x: device memory of 64 bytes
  // PATHS:      not reported: 'x' is host memory, {{.*}} [cublas-host-pointer]
  // PATHS-NEXT:   it rests on a definition that was not found at line [[@LINE-10]]
}

// --stats gives the same reasons.
// RUN: cublas-lint --no-context %s --stats 2>&1 | FileCheck %s --check-prefix=STATS
// STATS: pointers suspicions lost to
// STATS: 1 1 a definition that was not found

// RUN: cublas-lint --no-context %s --trace %s:1 | FileCheck %s --check-prefix=NONE
// NONE: No path reaches a call on this line
// RUN: not cublas-lint --no-context %s --trace %s 2>&1 | FileCheck %s --check-prefix=USAGE
// USAGE: --trace takes FILE:LINE
