// The shim links the table with libc alone, and may run before constructors do.
// RUN: %cxx -std=c++20 -fno-exceptions -fPIC -I%root/lib -c %s -o %t.o
// RUN: %cc -shared -Wl,--no-undefined %t.o %build/lib/Api/libLintApi.a -o %t.so
// RUN: llvm-readelf --sections %t.o %build/lib/Api/libLintApi.a \
// RUN:   | FileCheck %s --implicit-check-not=init_array --implicit-check-not=ctors
// CHECK: Table.cpp.o
#include "Api/Evaluate.h"

using namespace cublas_lint::api;

struct Ones {
  Number argument(int) { return 1; }
  Number groupElement(int) { return 1; }
  Number scalarIsZero(int) { return 0; }
  Number attribute(int64_t, int64_t) { return 1; }
};

int64_t firstExtent(const char *Symbol) {
  Ones Arguments;
  return evaluate(*findRoutine(Symbol)->Operands[0].Extent, Arguments)
      .value_or(0);
}
