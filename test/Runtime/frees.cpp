// A call that was sound many times is caught once its memory has ended, by
// whichever way the program reaches the driver.
// RUN: %compile %s -o %t %with_doubles -ldl
// RUN: %expect %s --on-fault=skip -- %t
#include "scenario.h"

#include <atomic>
#include <dlfcn.h>

extern "C" std::atomic<int> DriverDoubleQuestions;

using Free = decltype(&cuMemFree);
using LookUp = decltype(&cuGetProcAddress);

static cublasHandle_t h;

static void *inDriver(const char *name) { return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name); }

static void *lookUp(LookUp with, const char *name, int version = CUDA_VERSION, int flags = 0) {
  void *found;
  OK(with(name, &found, version, flags, nullptr));
  return found;
}

// A macro, so that each use is a call site of its own.
#define SCALE_AROUND(count, ending)                                            \
  for (float *x = device(count), turn = 0; turn < 100; ++turn) {               \
    const auto address = (CUdeviceptr)x;                                       \
    if (turn == 99)                                                            \
      ending;                                                                  \
    cublasSscal(h, count, &one, x, 1);                                         \
  }

static void everyWayToFree() {
  // As the CUDA runtime does.
  const auto runtimes = (LookUp)lookUp((LookUp)inDriver("cuGetProcAddress_v2"), "cuGetProcAddress");
  const auto freeLater = (decltype(&cuMemFreeAsync))lookUp(runtimes, "cuMemFreeAsync", CUDA_VERSION, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  SCALE_AROUND(16, OK(cuMemFree(address)));      // fault: use-after-free: 'x'
  SCALE_AROUND(1 << 20, OK(cuMemFree(address))); // fault: use-after-free: 'x'
  SCALE_AROUND(16, OK(((Free)inDriver("cuMemFree_v2"))(address)));            // fault: use-after-free: 'x'
  SCALE_AROUND(16, OK(((Free)dlsym(RTLD_DEFAULT, "cuMemFree_v2"))(address))); // fault: use-after-free: 'x'
  SCALE_AROUND(16, OK(((Free)lookUp(cuGetProcAddress, "cuMemFree"))(address))); // fault: use-after-free: 'x'
  SCALE_AROUND(16, OK(((Free)lookUp(runtimes, "cuMemFree"))(address)));         // fault: use-after-free: 'x'
  SCALE_AROUND(16, OK(cuMemFreeAsync(address, 0) + cuCtxSynchronize()));        // fault: use-after-free: 'x'
  SCALE_AROUND(16, OK(freeLater(address, 0) + cuCtxSynchronize()));             // fault: use-after-free: 'x'
}

static void aSmallerBufferAtTheSameAddress() {
  float *x = device(32);
  for (int turn = 0; turn < 100; ++turn) {
    if (turn == 99) {
      const float *old = x;
      OK(cuMemFree((CUdeviceptr)x));
      x = device(31);
#ifdef ON_GPU
      REQUIRE(x == old);
#endif
    }
    cublasSscal(h, 32, &one, x, 1); // fault: buffer-overrun: allocation has 124
  }
}

static void aDeviceReset() {
  unwritten(256 << 20); // So that later memory does not take the place of x.
  SCALE_AROUND(1 << 20, (OK(cuDevicePrimaryCtxReset(0)), keepFromHost(x), start(), h = newHandle())); // fault: use-after-free: 'x'
}

#ifndef ON_GPU
static int questionsInALoop() {
  float *x = device(16), *y = device(1 << 20);
  for (int turn = 0; turn < 100; ++turn) {
    if (turn == 10)
      DriverDoubleQuestions = 0;
    OK(cublasSaxpy(h, 16, &one, x, 1, y + turn % 10 * 100000, 1));
  }
  return DriverDoubleQuestions;
}
#endif

int main() {
  start();
  h = newHandle();
  aDeviceReset();
  everyWayToFree();
  aSmallerBufferAtTheSameAddress();
#ifndef ON_GPU
  REQUIRE(questionsInALoop() == 0);
  // A free by a version that the shim does not know would go unseen.
  lookUp(cuGetProcAddress, "cuMemFree", 99000);
  REQUIRE(questionsInALoop() == 180);
#endif
}
