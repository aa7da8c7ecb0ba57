#include "Runtime/Objects.h"

#include "Runtime/Host.h"

namespace cublas_lint::runtime {

using api::ObjectKind;

static constinit Registry<Object> Objects;

Registry<Object> &allObjects() { return Objects; }

void Object::set(int64_t Id, std::optional<int64_t> Value) {
  if (Id < 0 || Id >= MaxAttributes)
    return;
  auto Term = [Id](std::optional<int64_t> Each) {
    return Each ? mix(mix(mix(0, Id + 1), *Each), 0) : 0;
  };
  if (get(Id) == Value)
    return;
  Fingerprint = Fingerprint ^ Term(get(Id)) ^ Term(Value);
  Values[Id] = Value.value_or(0);
  const uint64_t Bit = uint64_t(1) << Id;
  Known = Value ? Known | Bit : Known & ~Bit;
}

[[gnu::noinline]] static uint64_t digest(uint64_t Address, int64_t Bytes) {
  uint64_t Hash = 0, Word = 0;
  for (int64_t Offset = 0; Offset + 8 <= Bytes; Offset += 8)
    if (readHost(Address + Offset, &Word, sizeof Word))
      Hash = mix(Hash, Word);
  return Hash;
}

void refreshDigest(Object &Changed, uint64_t Address) {
  Changed.Digest = digest(Address, Changed.OwnBytes);
}

Object *findObject(uint64_t Address) {
  Object *Found = Objects.find(Address);
  if (!Found || Found->Kind == ObjectKind::None ||
      (Found->OwnBytes && Found->Digest != digest(Address, Found->OwnBytes)))
    return nullptr;
  return Found;
}

Object *createObject(uint64_t Address, ObjectKind Kind, const Site &Creator,
                     int64_t OwnBytes) {
  Object *New = Objects.insert(Address);
  if (!New)
    return nullptr;
  new (New) Object;
  New->Kind = Kind;
  New->Created = &Creator;
  New->OwnBytes = OwnBytes;
  New->Fingerprint = mix(0, uint64_t(Kind));
  // The defaults are alike in all objects of a kind, and need no fingerprint.
  uint64_t Known = 0;
  for (const api::Attribute &Each : api::attributes())
    if (Each.Object == Kind && Each.Default) {
      New->Values[Each.Id] = Each.Default->Value;
      Known |= uint64_t(1) << Each.Id;
    }
  New->Known = Known;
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
