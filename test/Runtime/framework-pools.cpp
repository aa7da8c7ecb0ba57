// The pools of PyTorch and RMM, against test doubles with the real names and
// layouts. GPU/pools.test uses the frameworks themselves.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %compile -DC10 -shared -fPIC %s -o libc10.so -Wl,-soname,libc10.so
// RUN: %compile -DPOOLS -shared -fPIC %s -o libc10_cuda.so -Wl,-soname,libc10_cuda.so libc10.so -Wl,-rpath,%t
// RUN: %compile %s -o program libc10_cuda.so libc10.so -Wl,-rpath,%t %with_doubles -ldl
// RUN: %expect %s --on-fault=skip -- ./program
#include "scenario.h"

#include <dlfcn.h>
#include <new>

namespace c10 {
struct Device {
  signed char type, index;
};
struct DataPtr {
  float *data;
  void *deleter, *context;
  Device device;
};
void reportMemoryUsageToProfiler(void *, long, size_t, size_t, Device);
extern long reportedBytes;

struct Allocator {
  virtual ~Allocator() = default;
  virtual DataPtr allocate(size_t bytes) = 0;
  virtual void release(float *) = 0;
  float *segment;
};
namespace cuda::CUDACachingAllocator {
extern Allocator *allocator;
}
} // namespace c10

namespace rmm {
inline namespace _RMM_26_10 {
namespace mr::detail {
struct block {
  float *pointer;
  size_t size;
  bool isHead;
};
struct pool_memory_resource_impl {
  struct Split {
    block allocated, rest;
  };
  Split allocate_from_block(const block &, size_t);
  block free_block(void *, size_t);
};
} // namespace mr::detail
struct device_buffer {
  float *data;
  mr::detail::block from;
  void allocate_async(size_t);
};
} // namespace _RMM_26_10
} // namespace rmm

using RmmPool = rmm::mr::detail::pool_memory_resource_impl;

#if defined(C10)

long c10::reportedBytes;
void c10::reportMemoryUsageToProfiler(void *, long bytes, size_t, size_t, Device) { reportedBytes += bytes; }

RmmPool::Split RmmPool::allocate_from_block(const rmm::mr::detail::block &from, size_t bytes) { return {{from.pointer, bytes}}; }
rmm::mr::detail::block RmmPool::free_block(void *pointer, size_t bytes) { return {(float *)pointer, bytes}; }

#elif defined(POOLS)

struct CachingAllocator : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    if (bytes > 512)
      throw std::bad_alloc();
    c10::reportMemoryUsageToProfiler(segment, 512, 0, 0, {1, 0});
    return {segment};
  }
  void release(float *data) override { c10::reportMemoryUsageToProfiler(data, -512, 0, 0, {1, 0}); }
};
c10::Allocator *c10::cuda::CUDACachingAllocator::allocator = new CachingAllocator;
c10::Allocator *theAllocator() { return c10::cuda::CUDACachingAllocator::allocator; }

void rmm::device_buffer::allocate_async(size_t) { data = RmmPool().allocate_from_block(from, 256).allocated.pointer; }

#else

c10::Allocator *theAllocator();

static void pytorch(cublasHandle_t h) {
  // As the CUDA runtime does when it starts.
  dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2");
  c10::Allocator &pool = *theAllocator();
  pool.segment = device(1 << 19);
  float *x = pool.allocate(40).data;
  REQUIRE(c10::reportedBytes == 512);
  OK(cublasSscal(h, 10, &one, x, 1));
  cublasSscal(h, 11, &one, x, 1);     // fault: buffer-overrun: its PyTorch tensor has 40 bytes
  cublasSscal(h, 1, &one, x + 10, 1); // fault: buffer-overrun: 40 bytes into a PyTorch tensor of 40
  pool.release(x);
  cublasSscal(h, 10, &one, x, 1); // fault: use-after-free: the PyTorch tensor that was there
  try {
    pool.allocate(1000);
    REQUIRE(!"reached");
  } catch (std::bad_alloc &) {
  }
  OK(cublasSscal(h, 11, &one, pool.allocate(44).data, 1));
}

static void rapids(cublasHandle_t h) {
  rmm::device_buffer buffer{nullptr, {device(1 << 19)}};
  buffer.allocate_async(40);
  OK(cublasSscal(h, 10, &one, buffer.data, 1));
  cublasSscal(h, 11, &one, buffer.data, 1); // fault: buffer-overrun: its RMM buffer has 40 bytes
  REQUIRE(RmmPool().free_block(buffer.data, 256).size == 256);
  cublasSscal(h, 10, &one, buffer.data, 1); // fault: use-after-free: the RMM buffer that was there
}

int main() {
  start();
  pytorch(newHandle());
  rapids(newHandle());
}

#endif
