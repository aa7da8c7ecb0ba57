// A program's own pool, which reports its blocks through cublas_shim.h.
#include "Runtime/Memory/Pools.h"

#include <cstddef>

namespace cublas_lint::runtime {

/// Programs are built against the header, so this signature never changes.
extern "C" [[gnu::visibility("default")]] void
cublasShimReportBlock(const void *Block, size_t Bytes) {
  const auto Base = reinterpret_cast<uint64_t>(Block);
  if (Bytes == SIZE_MAX)
    noteBlockFreed(Base);
  else
    noteBlock(Pool::Custom, Base, Bytes, Bytes);
}

} // namespace cublas_lint::runtime
