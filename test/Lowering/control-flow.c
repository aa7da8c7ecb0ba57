// RUN: %dump-ir | FileCheck %s
int more(void);
void use(int);

// CHECK-LABEL: function @count(%0 n: i32)
// CHECK:      [[I:%[0-9]+]] = declare i32
// CHECK-NEXT: [[I]] = move i32 0
// CHECK-NEXT: [[HEAD:L[0-9]+]]: loop
// CHECK:      [[TEST:%[0-9]+]] = lt i32
// CHECK-NEXT: branch [[TEST]], [[TURN:L[0-9]+]], [[EXIT:L[0-9]+]]
// CHECK-NEXT: [[TURN]]:
// CHECK:      call @use(
// CHECK:      jump [[HEAD]]
// CHECK-NEXT: [[EXIT]]:
// CHECK-NEXT: return
void count(int n) {
  for (int i = 0; i < n; ++i)
    use(i);
}

// Only a variable whose address is needed gets a slot.
// CHECK-LABEL: function @choose(
// CHECK-NEXT: slot $kept.0: 4 bytes of int
// CHECK-NOT:  slot
// CHECK:      store i32 $kept.0, 2
int *choose(void) {
  int plain = 1, kept = 2;
  use(plain);
  return more() ? &kept : 0;
}

// CHECK-LABEL: function @dispatch(
// CHECK:      [[FIRST:%[0-9]+]] = eq i64 [[TO:%[0-9]+]], {{[0-9]+}}
// CHECK-NEXT: branch [[FIRST]]
// CHECK:      [[SECOND:%[0-9]+]] = eq i64 [[TO]], {{[0-9]+}}
// CHECK-NEXT: branch [[SECOND]]
// CHECK:      call @use(1)
// CHECK:      call @use(2)
void dispatch(int op) {
  static void *const table[] = {&&one, &&two};
  goto *table[op];
one:
  use(1);
two:
  use(2);
}

// CHECK-LABEL: function @side(%0 where: i32)
// CHECK:      [[LOW:%[0-9]+]] = le i64 3, [[WHERE:%[0-9]+]]
// CHECK-NEXT: assume [[LOW]]
// CHECK-NEXT: [[HIGH:%[0-9]+]] = le i64 [[WHERE]], 4
// CHECK-NEXT: assume [[HIGH]]
enum Side { Cpu = 3, Gpu };
int side(enum Side where) { return where == Gpu; }
