// What libraries keep for the calling thread on one path, such as PyTorch's
// current stream. Paths that differ only in this are not kept apart.

#ifndef CUBLAS_LINT_FLOW_DOMAINS_LIBRARYCONTEXT_H
#define CUBLAS_LINT_FLOW_DOMAINS_LIBRARYCONTEXT_H

#include "Flow/Domains/Streams.h"

namespace cublas_lint::flow {

struct LibraryContext {
  /// The stream that the program has made current. 0 is the default stream.
  std::optional<RegionId> Stream;
  /// Unseen code may have given a library any stream whose region is older.
  RegionId LostAt = 0;
  /// Stands for the thread's identity, once the program has asked for it.
  Symbol Thread = 0;

  void loseStream(RegionId Next) {
    Stream.reset();
    LostAt = Next;
  }
  /// Keeps what holds on both paths, and tells whether anything was lost.
  bool intersect(const LibraryContext &Other, RegionId Next) {
    const bool HasLost = (Stream && Stream != Other.Stream) ||
                         (Thread && Thread != Other.Thread);
    LostAt = std::max(LostAt, Other.LostAt);
    if (Stream != Other.Stream)
      loseStream(Next);
    if (Thread != Other.Thread)
      Thread = 0;
    return HasLost;
  }
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_LIBRARYCONTEXT_H
