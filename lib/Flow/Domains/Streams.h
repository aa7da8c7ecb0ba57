// Writes that the GPU may not have finished, and which streams and events are
// certain to come after each.

#ifndef CUBLAS_LINT_FLOW_DOMAINS_STREAMS_H
#define CUBLAS_LINT_FLOW_DOMAINS_STREAMS_H

#include "Flow/Domains/Algebra.h"
#include "Flow/Link/Program.h"

namespace cublas_lint::flow {

using RegionId = uint32_t;

/// A stream or an event.
struct Queue {
  RegionId Id = 0; ///< 0 is the legacy default stream.
  /// It waits for the default stream, and the default stream for it.
  bool IsBlocking = false;

  bool operator==(const Queue &) const = default;
};

struct ByteRange {
  RegionId Region = 0;
  Polynomial Start;
  /// A length that is certainly touched from Start on.
  int64_t Bytes = 1;

  bool certainlyOverlaps(const ByteRange &Other) const;
  bool operator==(const ByteRange &) const = default;
};

struct PendingWrite {
  ByteRange Written;
  Site Writer = 0;
  bool IsFromCublas = false;
  llvm::SmallVector<Queue, 2> Followers; ///< The first is the writer's stream.

  bool operator==(const PendingWrite &) const = default;
};

/// A queue that is not known could be any, so it orders everything.
class Streams {
public:
  /// Work is queued on Stream.
  void enqueue(std::optional<Queue> Stream);
  void write(std::optional<Queue> Stream, PendingWrite Next);
  void record(std::optional<Queue> Event, std::optional<Queue> Stream);
  void wait(std::optional<Queue> Stream, std::optional<Queue> Event);
  void synchronize(std::optional<Queue> With);
  void forget(RegionId Region);
  /// Keeps what is pending on both paths.
  void intersect(const Streams &Other);

  /// A write to Read that work now queued on Reader may overtake. The host
  /// reads when there is no Reader.
  const PendingWrite *race(const ByteRange &Read,
                           std::optional<Queue> Reader) const;
  bool operator==(const Streams &) const = default;

private:
  llvm::SmallVector<PendingWrite, 0> Pending;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_STREAMS_H
