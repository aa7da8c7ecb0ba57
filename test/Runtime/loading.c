// However cuBLAS is loaded, calls are checked and reach the right release.
// RUN: %cc -g -shared -fPIC -DPLUGIN %s -o %t.12.so %doubles/libcublas.so.12 -Wl,-rpath,%doubles
// RUN: %cc -g -shared -fPIC -DPLUGIN %s -o %t.13.so %doubles/libcublas.so.13 -Wl,-rpath,%doubles
// RUN: %cc -g %s -o %t -ldl
// RUN: %expect %s -- %t %t.12.so %t.13.so %doubles/libcublas.so.12
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <string.h>

#ifdef PLUGIN

int cublasCreate_v2(int **handle), cublasSetStream_v2(int *handle, void *stream);

/// The doubles keep their release in each handle.
int release(void) {
  int *handle;
  cublasCreate_v2(&handle);
  cublasSetStream_v2(0, 0); // fault: handle-lifetime: cublasSetStream

  // These answers depend on who asks.
  assert(dlsym(RTLD_DEFAULT, "release") == release);
  assert(dlsym(RTLD_NEXT, "CublasDoubleHook"));
  assert(dlsym(RTLD_DEFAULT, "cublasCreate_v2"));
  return *handle;
}

#else

static int releaseOf(const char *plugin) {
  return ((int (*)(void))dlsym(dlopen(plugin, RTLD_NOW | RTLD_LOCAL), "release"))();
}

int main(int argc, char **argv) {
  // A probe does not take the shim for cuBLAS.
  assert(!dlsym(RTLD_DEFAULT, "cublasCreate_v2"));
  assert(strstr(dlerror(), "cublasCreate_v2"));
  assert(!dlsym(dlopen(0, RTLD_NOW), "cublasCreate_v2"));

  void *cublas = dlopen(argv[3], RTLD_NOW | RTLD_LOCAL);
  int (*setMode)(void *, int) = dlsym(cublas, "cublasSetPointerMode_v2");
  assert(!dlerror());
  setMode(0, 0); // fault: handle-lifetime: cublasSetPointerMode
  assert(!dlsym(cublas, "cublasNoSuchRoutine") && dlerror());

  assert(releaseOf(argv[1]) == 12);
  assert(releaseOf(argv[2]) == 13);
  return 0;
}

#endif
