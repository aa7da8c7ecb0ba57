// RUN: %dump-ir | FileCheck %s
#include <cublas_v2.h>
#include <cuda_runtime.h>

// CHECK-LABEL: function @undeclaredCall(
// CHECK:      call {{.*}}stand-in compile-error($x.0)
// CHECK-NEXT: return
void undeclaredCall(float *x, float *untouched) { absent(x); }

// CHECK-LABEL: function @brokenArgument(
// CHECK-NOT:  stand-in
// CHECK:      call i32 @cublasSscal_v2({{%[0-9]+}}, ? broken, {{%[0-9]+}}, {{%[0-9]+}}, 1)
cublasStatus_t brokenArgument(cublasHandle_t h, float *a, float *x) {
  return cublasSscal(h, ABSENT, a, x, 1);
}

// CHECK-LABEL: function @inMacro(
// CHECK-NOT:  stand-in
// CHECK:      call i32 @cublasSscal_v2({{%[0-9]+}}, 4, {{%[0-9]+}}, {{%[0-9]+}}, ? broken)
#define SCALE(n, step) cublasSscal(h, n, a, x, step)
cublasStatus_t inMacro(cublasHandle_t h, float *a, float *x) {
  return SCALE(4, ABSENT);
}

// CHECK-LABEL: function @dropped(
// CHECK:      call stand-in compile-error($x.0)
// CHECK:      branch ?
// CHECK:      return ptr<float> ?
float *dropped(float *x, float *y) {
  return static_cast<float *>[x];
}

// CHECK-LABEL: function @unknownParameter(
// CHECK:      call i32 @cublasSscal_v2(
cublasStatus_t unknownParameter(Absent size, cublasHandle_t h, float *x) {
  return cublasSscal(h, size, x, x, 1);
}

// Code that the preprocessor removed was not dropped by the parser.
// CHECK-LABEL: function @sound(
// CHECK-NOT:  stand-in
// CHECK:      {{^$}}
#define TRACE(...)
template <bool Flag> int pick(int n) {
  if constexpr (Flag)
    return n;
  else
    return -n;
}
int sound(float *x, int n) {
  TRACE("%p", x);
#if 0
  absent(x);
#endif
#pragma unroll
  for (int i = 0; i < n; ++i) {
    [[maybe_unused]] int copy = i;
  }
  try {
    switch (n) {
    case 1:
      [[fallthrough]];
    default:
      break;
    }
  } catch (const int &code) {
    return code;
  }
  return pick<true>(n);
}

// CHECK-LABEL: function @last()
// CHECK-NOT:  stand-in
void last() {}
