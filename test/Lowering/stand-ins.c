// RUN: %dump-ir | FileCheck %s
#include <setjmp.h>

void release(float **);
void use(float *);

// CHECK-LABEL: function @hide(
// CHECK:      [[P:%[0-9]+]] = mark ptr<float> %0
// CHECK-NEXT: call stand-in assembly($hidden.0, [[P]])
float *hide(float *p) {
  float *hidden;
  __asm__ volatile("" : "=r"(hidden) : "0"(p));
  return hidden;
}

// CHECK-LABEL: function @scoped(
// CHECK:      call @release($owned.0)
// CHECK-NEXT: return
// CHECK:      call @use(
// CHECK-NEXT: call @release($owned.0)
void scoped(float *p, int early) {
  __attribute__((cleanup(release))) float *owned = p;
  if (early)
    return;
  use(owned);
}

// CHECK-LABEL: function @retry(
// CHECK:      [[AGAIN:%[0-9]+]] = call i32 @_setjmp(
// CHECK-NEXT: branch [[AGAIN]], [[BACK:L[0-9]+]],
// CHECK-NEXT: [[BACK]]:
// CHECK-NEXT: call stand-in unsupported($p.0, $point.1)
void retry(float *p) {
  jmp_buf point;
  if (setjmp(point))
    use(p);
}

// CHECK-LABEL: function @fallback(
// CHECK:      branch ?, [[OTHER:L[0-9]+]],
// CHECK-NEXT: [[OTHER]]:
// CHECK-NEXT: call stand-in unsupported(
// CHECK-NEXT: return ptr<float> ?
__attribute__((weak)) float *fallback(void) { return 0; }

// CHECK:      function @<start>({{.*}} runs-at-start
// CHECK-NEXT: call @prepare()
__attribute__((constructor)) static void prepare(void) { use(0); }
