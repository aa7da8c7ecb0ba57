// RUN: %dump-ir | FileCheck %s
#include <cublas_v2.h>

// Device code is read only in a file that names a routine.
using Scale = decltype(cublasSscal);

// CHECK:      global @total: 4 bytes of float, shared
// CHECK-NEXT: global @viaMacro: 4 bytes of float, shared
// CHECK-NEXT: global @plain: 4 bytes of float, symbol
__managed__ float total;
#define UNIFIED __device__ __managed__
UNIFIED float viaMacro;
/* not __managed__ */ __device__ float plain;

#define ASSIGN(to, from) to = from
__global__ void fill(float *out, float *in, int columns) {
  // in[0] = 0;
  ASSIGN(out[blockIdx.y * columns + threadIdx.x], in[0]);
}

// CHECK-LABEL: function @run(
// CHECK:       call launch @fill({{%[0-9]+}} written, {{%[0-9]+}}, 8
// CHECK-SAME:  stream
void run(float *a, float *b, cudaStream_t stream) {
  fill<<<1, 8, 0, stream>>>(a, b, 8);
}

// CHECK-LABEL: function @fill({{.*}} device
// CHECK:       [[ROW:%[0-9]+]] = call u32 @<blockIdx>(1)
// CHECK:       [[START:%[0-9]+]] = mul u32 [[ROW]],
// CHECK-NEXT:  [[COLUMN:%[0-9]+]] = call u32 @<threadIdx>(0)
// CHECK-NEXT:  [[INDEX:%[0-9]+]] = add u32 [[START]], [[COLUMN]]
// CHECK-NEXT:  [[ELEMENT:%[0-9]+]] = offset {{%[0-9]+}}, [[INDEX]], 4
// CHECK-NEXT:  store f32 [[ELEMENT]],
