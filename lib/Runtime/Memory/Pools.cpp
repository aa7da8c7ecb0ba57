#include "Runtime/Memory/Pools.h"

#include "Runtime/Memory/Ledger.h"
#include "Runtime/Support/Modes.h"
#include "Runtime/Support/Mutex.h"
#include "Runtime/Support/Options.h"
#include "Runtime/Support/Registry.h"

#include <search.h>

namespace cublas_lint::runtime {
namespace {

/// Blocks that share no byte, in the C library's balanced tree.
class BlockMap {
public:
  Block *startingAt(uint64_t Base) {
    Block *Found = holding(Base);
    return Found && Found->Base == Base ? Found : nullptr;
  }

  Block *holding(uint64_t Address) {
    Block *&Recent = recent(Address);
    if (Recent && Recent->Base == Address) [[likely]]
      return Recent;
    Block *Found = overlapping(Address, 1);
    if (Found && Found->Base == Address)
      Recent = Found;
    return Found;
  }

  void replace(Block New) {
    // A pool mostly hands out the very block that it handed out before.
    Block *Stored = startingAt(New.Base);
    if (Stored && Stored->Reserved == New.Reserved) [[likely]] {
      New.IsForGraphs |= Stored->IsForGraphs;
      *Stored = New;
      return;
    }
    New.IsForGraphs |= erase(New.Base, New.Reserved);
    Stored = static_cast<Block *>(malloc(sizeof New));
    if (!Stored)
      return;
    *Stored = New;
    if (tsearch(Stored, &Root, compare))
      recent(New.Base) = Stored;
    else
      free(Stored);
  }

  /// Returns whether any of the erased blocks was for graphs.
  bool erase(uint64_t Base, uint64_t Size) {
    bool WasForGraphs = false;
    while (Block *Old = overlapping(Base, Size)) {
      WasForGraphs |= Old->IsForGraphs;
      if (recent(Old->Base) == Old)
        recent(Old->Base) = nullptr;
      tdelete(Old, &Root, compare);
      free(Old);
    }
    return WasForGraphs;
  }

private:
  /// Blocks that overlap compare as equal, so a search finds one of them.
  static int compare(const void *Left, const void *Right) {
    const auto &A = *static_cast<const Block *>(Left);
    const auto &B = *static_cast<const Block *>(Right);
    if (A.Base < B.Base)
      return B.Base - A.Base < A.Reserved ? 0 : -1;
    return A.Base - B.Base < B.Reserved ? 0 : 1;
  }

  Block *overlapping(uint64_t Base, uint64_t Size) {
    const Block Key{.Base = Base, .Reserved = Size};
    auto *const *Node = static_cast<Block **>(tfind(&Key, &Root, compare));
    return Node ? *Node : nullptr;
  }

  /// A cache in front of the tree, for lookups by a block's first byte.
  Block *&recent(uint64_t Base) {
    return ByBase[extend(0, Base) >> (64 - CacheBits)];
  }

  static constexpr unsigned CacheBits = 12;
  void *Root = nullptr;
  Block *ByBase[1 << CacheBits] = {};
};

enum class Following : uint8_t { NotYet, Yes, Never };
constinit Relaxed<Following> State;

} // namespace

const char *Block::noun() const {
  constexpr const char *Nouns[] = {"PyTorch tensor", "CuPy array", "RMM buffer",
                                   "pool block"};
  return Nouns[size_t(Owner)];
}

bool hasBlocks() { return State == Following::Yes; }

void closePools() { State = Following::Never; }

void noteBlock(Pool Owner, uint64_t Base, uint64_t Size, uint64_t Reserved) {
  if (State == Following::NotYet) [[unlikely]]
    State = options().FollowsPools ? Following::Yes : Following::Never;
  if (!hasBlocks() || !Base || !Reserved)
    return;
  Locked<BlockMap>()->replace(
      {Base, Size, Reserved, Owner, /*IsFreed=*/false, isOn(Mode::Capture)});
  noteBoundsChanged();
}

void narrowBlock(uint64_t Base, uint64_t Size, uint64_t MostPadding) {
  if (!hasBlocks())
    return;
  const Locked<BlockMap> Map;
  if (Block *Known = Map->startingAt(Base);
      Known && Size <= Known->Reserved && Known->Reserved - Size < MostPadding)
    Known->Size = Size;
}

void noteBlockFreed(uint64_t Base) {
  if (!hasBlocks())
    return;
  const Locked<BlockMap> Map;
  if (Block *Known = Map->startingAt(Base))
    Known->IsFreed = true;
}

void forgetBlocks(uint64_t Base, uint64_t Size) {
  if (hasBlocks() && Size)
    Locked<BlockMap>()->erase(Base, Size);
}

std::optional<Block> findBlock(uint64_t Address) {
  if (!hasBlocks())
    return std::nullopt;
  const Locked<BlockMap> Map;
  const Block *Found = Map->holding(Address);
  return Found ? std::optional(*Found) : std::nullopt;
}

} // namespace cublas_lint::runtime
