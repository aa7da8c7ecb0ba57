// Others that stand between a program and the driver keep their place.
// RUN: %cc -shared -fPIC -DTOOL %s -o %t.tool.so -ldl
// RUN: %cc -shared -fPIC -DSTUB %s -o %t.stub.so -ldl -Wl,-rpath,%doubles
// RUN: %cc -shared -fPIC %s -o %t.linked.so %with_driver_double
// RUN: %cc -DMAIN %s -o %t -ldl

// RUN: env LD_PRELOAD=%shim %t %t.linked.so | FileCheck %s --check-prefix=ALONE
// ALONE: found 0
// ALONE-NEXT: status 0
// RUN: env LD_PRELOAD=%shim %t %t.stub.so | FileCheck %s --check-prefix=STUB
// STUB: found 0
// STUB-NEXT: stub
// STUB-NEXT: status 0
// RUN: env LD_PRELOAD=%shim:%t.tool.so %t %t.linked.so | FileCheck %s --check-prefix=TOOL
// RUN: env LD_PRELOAD=%t.tool.so:%shim %t %t.linked.so | FileCheck %s --check-prefix=TOOL
// TOOL: found 1
// TOOL-NEXT: tool
// TOOL-NEXT: status 0
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int cuMemFree_v2(long address);

#if defined(TOOL) || defined(STUB)
/// A preloaded tool, or a library's own stand-in that loads the driver late.
int cuMemFree_v2(long address) {
#ifdef TOOL
  puts("tool");
#else
  puts("stub");
#endif
  return ((int (*)(long))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemFree_v2"))(address);
}
#endif

#ifdef MAIN
int main(int argc, char **argv) {
  // A probe does not take the shim for the driver.
  printf("found %d\n", dlsym(RTLD_DEFAULT, "cuMemFree_v2") != 0);
  printf("status %d\n", ((int (*)(void))dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "work"))());
}
#else
int work(void) { return cuMemFree_v2(0); }
#endif
