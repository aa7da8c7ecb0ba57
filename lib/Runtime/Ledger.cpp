#include "Runtime/Ledger.h"

#include "Runtime/Registry.h"

#include <initializer_list>

namespace cublas_lint::runtime {
namespace {

struct Entry {
  uint64_t Base;
  Relaxed<uint64_t> Size; ///< 0 once it has ended.
};

constinit Registry<Entry> Entries;
constinit Relaxed<bool> IsClosed;

/// The entry that last held an address in the same granule. The driver gives a
/// large allocation whole granules of 2 MiB, and aligns others to 256 bytes.
constexpr unsigned LargeGranuleBits = 21, SmallGranuleBits = 8;
constexpr unsigned HintCount = 2048;
constinit std::atomic<const Entry *> Hints[HintCount];

} // namespace

static std::atomic<const Entry *> &hintFor(uint64_t Address, unsigned Bits) {
  return Hints[(Address >> Bits) % HintCount];
}

void noteAllocation(uint64_t Base, uint64_t Size) {
  if (Entry *New = Entries.insert(Base, [&](Entry &Each) { Each.Base = Base; }))
    New->Size = Size;
}

void forgetAllocation(uint64_t Base) {
  if (Entry *Ended = Entries.find(Base))
    Ended->Size = 0;
}

void forgetAllAllocations() {
  Entries.forEach([](Entry &Each) { Each.Size = 0; });
}

void closeLedger() { IsClosed = true; }

[[gnu::cold]] static Allocation askAndHint(uint64_t Address) {
  const Allocation Found = findBounds(Address);
  if (const Entry *Known = Entries.find(Found.Base); Known && Known->Size)
    hintFor(Address, Found.Size >> LargeGranuleBits ? LargeGranuleBits
                                                    : SmallGranuleBits) = Known;
  return Found;
}

Allocation recallBounds(uint64_t Address) {
  for (unsigned Bits : {LargeGranuleBits, SmallGranuleBits})
    if (const Entry *Hint = hintFor(Address, Bits); Hint && !IsClosed)
      if (const Allocation Known{MemoryKind::Unknown, Hint->Base, Hint->Size};
          Known.contains(Address))
        return Known;
  return askAndHint(Address);
}

} // namespace cublas_lint::runtime
