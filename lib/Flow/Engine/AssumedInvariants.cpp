// Gives an unknown object what holds of all those of its class, when a pointer
// is read from it.
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

void Interpreter::assumeInvariant(State &S, int32_t Field, Value Address,
                                  Value Loaded) {
  if (Named || !Address.isPointer() || !Loaded.isPointer() ||
      !Address.Number.isConstant() || !Loaded.Number.is(0))
    return;
  // Only where the object is as its last method left it.
  const Region &Pointee = Heap.region(Loaded.Region);
  const auto IsUntouched = [&](Value At, int64_t Bytes) {
    const Value Raw =
        Heap.peek(Heap.object(S, At.Region), At.Number.Constant, Bytes);
    return Raw.Kind == ValueKind::Opaque &&
           Heap.lossOf(S, Raw).Why == LossKind::UnseenCaller;
  };
  if (Pointee.Kind != RegionKind::Foreign || !Pointee.IsInferred ||
      (!Pointee.Origins.has(Space::Device) &&
       !Pointee.Origins.has(Space::Shared)) ||
      !Code.seesAllUses(Code.Fields[Field]) ||
      !IsUntouched(Address, PointerType.Bytes))
    return;
  const Invariant *Holds = Whole.invariant(Field);
  if (!Holds)
    return;
  const Value Object = fieldAt(Heap, Address, -Holds->Offset);
  const auto Read = [&](const Member &Each) -> std::optional<Polynomial> {
    const Value At = fieldAt(Heap, Object, Each.Offset);
    if (!IsUntouched(At, Each.Ty.Bytes))
      return std::nullopt;
    const Polynomial Number = Heap.load(S, At, Each.Ty, 0).Number;
    if (const Symbol Size = Algebra::asSymbol(Number);
        Size != 0 && Math.info(Size).Name.empty())
      Math.info(Size).Name = Code.Fields[Each.Field].simpleName();
    return Number;
  };
  const std::optional<SideSwitch> &Test = Holds->Switch;
  const Truth Chosen =
      Test && IsUntouched(addressOf(Heap, *Test, Object), Test->Ty.Bytes)
          ? outcome(Heap, S, *Test, Object)
          : Truth::Maybe;
  inferSpace(S, Loaded,
             Chosen == Truth::Maybe ? Holds->Memory
                                    : Test->Memory[Chosen == Truth::Yes]);
  if (const std::optional<PaddedRows> &Rows = Holds->Padded)
    assumePadded(Heap, S, Loaded.Region,
                 {Read(Rows->Height), Read(Rows->Width), Read(Rows->Stride)},
                 Rows->ElementBytes);
  if (Holds->Scale == 0)
    return;
  Polynomial Bytes{Holds->Scale};
  llvm::SmallVector<Polynomial, 3> Factors;
  for (const Member &Each : Holds->Factors) {
    const std::optional<Polynomial> Factor = Read(Each);
    if (!Factor)
      return;
    Bytes = Math.mul(Bytes, Factors.emplace_back(*Factor));
  }
  Heap.setSize(Loaded.Region, Bytes);
  if (S.Objects.find(Loaded.Region))
    Heap.edit(S, Loaded.Region).Bytes = Bytes;
  for (const Member &Each : Holds->Unrelated)
    if (const Symbol Chosen =
            Algebra::asSymbol(Read(Each).value_or(Polynomial())))
      Math.info(Chosen).IsParameter = true;
  if (Holds->IsAnyShape && !Holds->Padded)
    Heap.region(Loaded.Region).Sides = {Factors[0], Factors[1]};
  for (const auto &[First, Second, Gap] : Holds->Differences)
    if (const auto A = Read(First), B = Read(Second); A && B && Gap)
      if (const Polynomial Same =
              Math.apply(Opcode::Equal, *A, Math.add(*B, {*Gap}));
          S.Path.holds(Math, Same) == Truth::Maybe)
        S.Path.assume(Math, Same, true);
}

} // namespace cublas_lint::flow
