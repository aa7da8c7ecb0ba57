// RUN: %dump-ir | FileCheck %s
struct Guard {
  Guard();
  ~Guard();
  int depth;
};
void work();

// A destructor runs on the way out, and when an exception passes.
// CHECK-LABEL: function @guarded()
// CHECK:      call @Guard::Guard($guard.0)
// CHECK-NEXT: call @work() unwind [[PAD:L[0-9]+]]
// CHECK:      call @Guard::~Guard($guard.0)
// CHECK:      [[PAD]]:
// CHECK:      call @Guard::~Guard($guard.0)
// CHECK:      throw current, caller
void guarded() {
  Guard guard;
  work();
}

// An aggregate is returned through a last parameter.
// CHECK-LABEL: function @make(%0 n: i32, %1: ptr)
// CHECK:      [[FIELD:%[0-9]+]] = field %1, Pair::second, 4
// CHECK:      store i32 [[FIELD]],
struct Pair { int first, second; };
Pair make(int n) { return {0, n}; }

// CHECK-LABEL: function @either(
// CHECK-NEXT: slot $a.0
// CHECK-NEXT: slot $b.1
// CHECK:      [[CHOSEN:%[0-9]+]] = move ptr $a.0
// CHECK:      [[CHOSEN]] = move ptr $b.1
// CHECK:      store i32 [[CHOSEN]], 7
int either(bool first) {
  int a = 0, b = 0;
  (first ? a : b) = 7;
  return a + b;
}

struct Shared { int count; Shared(); };
struct Left : virtual Shared { Left(); };

// CHECK-LABEL: function @Left::Left(%0 this: ptr)
// CHECK-NOT:  call @Shared::Shared
// CHECK:      call stand-in unsupported(%0)
Left::Left() {}

// CHECK-LABEL: function @sharedCount(
// CHECK:      field ?, Shared::count
int sharedCount(Left &left) { return left.count; }

struct Base { virtual void run(); };
struct Derived : Base {};

// CHECK-LABEL: function @narrow(%0 base: ptr)
// CHECK-NEXT: [[BASE:%[0-9]+]] = mark ptr %0
// CHECK-NEXT: call ptr stand-in unsupported([[BASE]])
Derived *narrow(Base *base) { return dynamic_cast<Derived *>(base); }
