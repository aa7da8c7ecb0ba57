#include "Runtime/Checks/Objects.h"

#include "Runtime/Support/Host.h"

namespace cublas_lint::runtime {

using api::ObjectKind;

static constinit Registry<Object> Objects;

Registry<Object> &allObjects() { return Objects; }

[[gnu::cold, gnu::noinline]] static std::optional<int64_t>
defaultOf(ObjectKind Kind, int64_t Id) {
  // Quicker than the table's own search.
  constexpr size_t Kinds = size_t(ObjectKind::OtherDescriptor) + 1;
  static constinit Relaxed<const api::Attribute *> Found[Kinds]
                                                        [Object::MaxAttributes];
  Relaxed<const api::Attribute *> &Slot = Found[size_t(Kind)][Id];
  if (!Slot)
    Slot = api::findAttribute(Kind, Id);
  const api::Attribute *Named = Slot;
  return Named && Named->Default ? std::optional(Named->Default->Value)
                                 : std::nullopt;
}

std::optional<int64_t> Object::get(int64_t Id) const {
  if (Id < 0 || Id >= MaxAttributes || Lost >> Id & 1) [[unlikely]]
    return std::nullopt;
  if (Changed >> Id & 1) [[likely]]
    return std::atomic_ref(Values[Id]).load(std::memory_order_relaxed);
  return defaultOf(Kind, Id);
}

void Object::set(int64_t Id, std::optional<int64_t> Value) {
  if (Id < 0 || Id >= MaxAttributes) [[unlikely]]
    return;
  const std::atomic_ref Slot(Values[Id]);
  const uint64_t Bit = uint64_t(1) << Id, New = Value.value_or(0);
  const uint64_t Old = Changed & Bit ? Slot.load(std::memory_order_relaxed) : 0;
  Slot.store(int64_t(New), std::memory_order_relaxed);
  WeightedSum = WeightedSum + (New - Old) * (mix(mix(0, Id + 1), 0) | 1);
  Changed = Changed | Bit;
  Lost = Value ? Lost & ~Bit : Lost | Bit;
}

[[gnu::cold, gnu::noinline]] static uint64_t digest(uint64_t Address,
                                                    int64_t Bytes) {
  uint64_t Hash = 0, Word = 0;
  for (int64_t Offset = 0; Offset + 8 <= Bytes; Offset += 8)
    if (readHost(Address + Offset, &Word, sizeof Word))
      Hash = mix(Hash, Word);
  return Hash;
}

void refreshDigest(Object &Changed, uint64_t Address) {
  if (Changed.OwnBytes) [[unlikely]]
    Changed.Digest = digest(Address, Changed.OwnBytes);
}

Object *findObject(uint64_t Address) {
  Object *Found = Objects.find(Address);
  if (!Found || Found->Kind == ObjectKind::None) [[unlikely]]
    return nullptr;
  if (Found->OwnBytes) [[unlikely]]
    return Found->Digest == digest(Address, Found->OwnBytes) ? Found : nullptr;
  return Found;
}

Object *createObject(uint64_t Address, ObjectKind Kind, const Site &Creator,
                     int64_t OwnBytes) {
  Object *New = Objects.insert(Address);
  if (!New)
    return nullptr;
  const uint32_t Earlier = New->Generation;
  new (New) Object;
  New->Generation = Earlier + 1;
  New->Kind = Kind;
  New->Created = &Creator;
  New->OwnBytes = OwnBytes;
  refreshDigest(*New, Address);
  return New;
}

const char *nounFor(ObjectKind Kind) {
  switch (Kind) {
  case ObjectKind::Handle:
    return "cuBLAS handle";
  case ObjectKind::LtHandle:
    return "cuBLASLt handle";
  case ObjectKind::XtHandle:
    return "cuBLASXt handle";
  case ObjectKind::MatmulDesc:
    return "matmul descriptor";
  case ObjectKind::MatrixLayout:
    return "matrix layout";
  case ObjectKind::Preference:
    return "matmul preference";
  case ObjectKind::TransformDesc:
    return "transform descriptor";
  default:
    return "descriptor";
  }
}

bool isHandle(ObjectKind Kind) {
  return Kind == ObjectKind::Handle || Kind == ObjectKind::LtHandle ||
         Kind == ObjectKind::XtHandle;
}

} // namespace cublas_lint::runtime
