#include "Flow/Domains/Tables.h"

#include "Flow/Domains/Arithmetic.h"

namespace cublas_lint::flow {

/// Where a table keeps the last key, and a pointer to its entry.
constexpr int64_t LastKeyOffset = -16, LastEntryOffset = -8;

/// A different number for each key that is known. Addresses follow the numbers.
static std::optional<int64_t> entryOf(Memory &Heap, const State &S, Value Key) {
  if (const std::optional<int64_t> Number = Key.constant();
      Number >= 0 && Number <= UINT32_MAX)
    return Number;
  if (!Key.isPointer() || !Key.Number.is(0) ||
      llvm::is_contained(
          {RegionKind::Foreign, RegionKind::Choice, RegionKind::Slot},
          Heap.region(Key.Region).Kind) ||
      Heap.object(S, Key.Region).IsMany)
    return std::nullopt;
  return int64_t{UINT32_MAX} + Key.Region;
}

Value findEntry(Memory &Heap, State &S, Value Table, Value Key,
                int64_t EntryBytes) {
  if (!Table.isPointer())
    return Heap.foreign({Space::Host}, 0);
  const Object &Before = Heap.object(S, Table.Region);
  const Value LastKey = Heap.peek(Before, LastKeyOffset, PointerType.Bytes);
  const Value Last = Heap.peek(Before, LastEntryOffset, PointerType.Bytes);
  if (Last.isPointer() && LastKey == Key)
    return Last;
  if (const std::optional<int64_t> Number = entryOf(Heap, S, Key);
      Number && !Last.isPointer() &&
      Heap.region(Table.Region).Kind == RegionKind::Heap)
    return advance(Heap, Table, Value::integer({*Number}), EntryBytes);

  const bool IsEmpty = Before.Cells.empty() && Before.Fill.isZero();
  const bool IsOne =
      !Before.IsMany && Heap.region(Table.Region).Members.empty();
  Heap.clobber(S, Table, {});
  if (!IsOne || !(Key.isInteger() || Key.isPointer()))
    return Heap.foreign({Space::Host}, 0);
  const Value Entry =
      Heap.allocate(S, {.Kind = RegionKind::Heap, .Where = Space::Host},
                    std::nullopt, IsEmpty ? Value::integer({}) : Heap.opaque());
  Object &After = Heap.edit(S, Table.Region);
  Heap.put(S, After, {LastKeyOffset, PointerType.Bytes, Key});
  Heap.put(S, After, {LastEntryOffset, PointerType.Bytes, Entry});
  // Unknown code may reach the map by another way.
  S.Exposed.insert(Table.Region);
  return Entry;
}

} // namespace cublas_lint::flow
