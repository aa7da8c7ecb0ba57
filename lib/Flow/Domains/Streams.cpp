#include "Flow/Domains/Streams.h"

#include "llvm/ADT/STLExtras.h"

namespace cublas_lint::flow {

bool ByteRange::certainlyOverlaps(const ByteRange &Other) const {
  if (Region != Other.Region || Start.Terms != Other.Start.Terms)
    return false;
  const std::optional<int64_t> Gap =
      fold(Opcode::Sub, Other.Start.Constant, Start.Constant);
  return Gap && *Gap < Bytes && *Gap > -Other.Bytes;
}

static bool follows(const PendingWrite &Write, Queue Stream) {
  return llvm::any_of(Write.Followers, [&](Queue Earlier) {
    return Earlier == Stream || (Earlier.Id == 0 && Stream.IsBlocking) ||
           (Stream.Id == 0 && Earlier.IsBlocking);
  });
}

static void addFollower(PendingWrite &Write, Queue Next) {
  if (!llvm::is_contained(Write.Followers, Next))
    Write.Followers.push_back(Next);
}

void Streams::enqueue(std::optional<Queue> Stream) {
  if (!Stream)
    return Pending.clear();
  for (PendingWrite &Each : Pending)
    if (follows(Each, *Stream))
      addFollower(Each, *Stream);
}

void Streams::write(std::optional<Queue> Stream, PendingWrite Next) {
  enqueue(Stream);
  if (!Stream)
    return;
  llvm::erase_if(Pending, [&](const PendingWrite &Each) {
    return Each.Written.certainlyOverlaps(Next.Written) &&
           follows(Each, *Stream);
  });
  if (Pending.size() == Limit.PendingWrites)
    Pending.erase(Pending.begin());
  Next.Followers = {*Stream};
  Pending.push_back(std::move(Next));
}

void Streams::record(std::optional<Queue> Event, std::optional<Queue> Stream) {
  enqueue(Event ? Stream : Event);
  for (PendingWrite &Each : Pending) {
    llvm::erase(Each.Followers, *Event);
    if (follows(Each, *Stream))
      addFollower(Each, *Event);
  }
}

void Streams::wait(std::optional<Queue> Stream, std::optional<Queue> Event) {
  enqueue(Event ? Stream : Event);
  for (PendingWrite &Each : Pending)
    if (follows(Each, *Event))
      addFollower(Each, *Stream);
}

void Streams::synchronize(std::optional<Queue> With) {
  llvm::erase_if(Pending, [&](const PendingWrite &Each) {
    return !With || follows(Each, *With);
  });
}

void Streams::forget(RegionId Region) {
  llvm::erase_if(Pending, [&](const PendingWrite &Each) {
    return Each.Written.Region == Region;
  });
}

void Streams::intersect(const Streams &Other) {
  llvm::erase_if(Pending, [&](const PendingWrite &Each) {
    return !llvm::is_contained(Other.Pending, Each);
  });
}

const PendingWrite *Streams::race(const ByteRange &Read,
                                  std::optional<Queue> Reader) const {
  const PendingWrite *Found = nullptr;
  for (const PendingWrite &Each : Pending) {
    if (!Each.Written.certainlyOverlaps(Read))
      continue;
    // Streams that each write before they read have divided the buffer.
    if (Reader && follows(Each, *Reader))
      return nullptr;
    Found = &Each;
  }
  return Found;
}

} // namespace cublas_lint::flow
