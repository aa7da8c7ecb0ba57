// The entries of a batched routine's pointer tables, which are on the device.
#include "Runtime/Checks/Checks.h"

namespace cublas_lint::runtime {

using namespace api;

/// Checks a table up to its first faulty entry. Returns whether it has none.
static bool checkTable(Call &Now, size_t Index, int64_t FirstEntry,
                       std::span<int64_t> Entries) {
  const Operand &Table = Now.Routine.Operands[Index];
  const Placement &Where = *Now.placement(Index);
  const int64_t Start = Where.Address + FirstEntry * int64_t(sizeof(int64_t));
  if (!Where.Around.contains(Start + Entries.size_bytes() - 1) ||
      !Now.stream() ||
      !readDevice(*Now.stream(), Start, Entries.data(), Entries.size_bytes())) {
    Now.leaveUnchecked(Table.Name, "its entries could not be read in time, or "
                                   "its stream is being captured");
    return false;
  }
  Allocation Around{};
  for (int64_t Entry = FirstEntry; int64_t Address : Entries)
    if (!checkEntry(Now, Table, Entry++, Address, Around))
      return false;
  return true;
}

int64_t checkTables(Call &Now, int64_t FirstEntry) {
  const std::span<const Operand> Operands = Now.Routine.Operands;
  int64_t Count = 0;
  int64_t *Entries[Call::MaxOperands];
  uint32_t Sound = 0;
  for (size_t Index = 0; Index < Operands.size(); ++Index) {
    if (!Operands[Index].IsTable)
      continue;
    Count =
        std::max<int64_t>(Now.value(Operands[Index].BatchCount).value_or(0), 0);
    if (!Now.placement(Index))
      continue;
    Entries[Index] = static_cast<int64_t *>(calloc(Count, sizeof(int64_t)));
    if (Entries[Index] &&
        checkTable(Now, Index, FirstEntry, {Entries[Index], size_t(Count)}))
      Sound |= uint32_t(1) << Index;
    else
      free(Entries[Index]);
  }
  if (!Sound)
    return Count;
  for (const Disjoint &Pair : Now.Routine.Disjoints)
    if (Sound >> Pair.Output & Sound >> Pair.Other & 1)
      for (int64_t Entry = 0; Entry < Count; ++Entry)
        if (!checkOverlap(Now, Pair, Entries[Pair.Output][Entry],
                          Entries[Pair.Other][Entry]))
          break;
  for (size_t Index = 0; Index < Operands.size(); ++Index)
    if (Sound >> Index & 1)
      free(Entries[Index]);
  return Count;
}

} // namespace cublas_lint::runtime
