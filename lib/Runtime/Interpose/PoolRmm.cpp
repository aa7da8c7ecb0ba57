// RMM's pool_memory_resource. RMM has no hook that works without a change to
// the program, but since 26.06 the two functions through which the pool hands
// out and takes back every block are exported by librmm.so. They round sizes up
// to 256 bytes; the exact size of a device_buffer comes from its own
// allocation.
#include "Runtime/Memory/Pools.h"
#include "Runtime/Support/Library.h"

namespace cublas_lint::runtime::rmm {

/// rmm::mr::detail::block, and a pair of them.
struct RmmBlock {
  uint64_t Base, Size;
  bool IsHead;
};
struct SplitBlock {
  RmmBlock Allocated, Rest;
};

/// The first member of rmm::device_buffer.
struct DeviceBuffer {
  uint64_t Data;
};

constexpr uint64_t RmmAlignment = 256;

#define POOL_MEMBER(Namespace, Member)                                         \
  "_ZN3rmm" Namespace "2mr6detail25pool_memory_resource_impl" Member

// Defines a function that the linker knows as Symbol. Its body can call Real.
#define WRAPPER(Result, Name, Parameters, Symbol, Body)                        \
  [[gnu::visibility("default")]] Result Name Parameters __asm__(Symbol);       \
  Result Name Parameters {                                                     \
    auto *Real = reinterpret_cast<decltype(&Name)>(                            \
        findHidden(Symbol, "librmm.so", __builtin_return_address(0)));         \
    Body                                                                       \
  }

// Each release since 26.08 has its own inline namespace. Backward is how the
// mangled name refers back to the namespace rmm::mr::detail.
#define RMM_RELEASE(Tag, Namespace, Backward)                                  \
  WRAPPER(                                                                     \
      SplitBlock, allocateFromBlock##Tag,                                      \
      (void *Self, const RmmBlock &From, size_t Bytes),                        \
      POOL_MEMBER(Namespace, "19allocate_from_blockERKN" Backward "5blockEm"), \
      noteBlock(Pool::Rmm, From.Base, Bytes, Bytes);                           \
      return Real(Self, From, Bytes);)                                         \
  WRAPPER(RmmBlock, freeBlock##Tag, (void *Self, uint64_t Base, size_t Bytes), \
          POOL_MEMBER(Namespace, "10free_blockEPvm"), noteBlockFreed(Base);    \
          return Real(Self, Base, Bytes);)                                     \
  WRAPPER(void, allocateBuffer##Tag, (DeviceBuffer & Self, size_t Bytes),      \
          "_ZN3rmm" Namespace "13device_buffer14allocate_asyncEm",             \
          Real(Self, Bytes);                                                   \
          narrowBlock(Self.Data, Bytes, RmmAlignment);)

RMM_RELEASE(2606, "", "S1_")
RMM_RELEASE(2608, "9_RMM_26_8", "S2_")
RMM_RELEASE(2610, "10_RMM_26_10", "S2_")

} // namespace cublas_lint::runtime::rmm
