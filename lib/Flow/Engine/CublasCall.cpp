#include "Flow/Engine/CublasCall.h"

#include "Api/Evaluate.h"
#include "Flow/Domains/Arithmetic.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::flow {

/// What a formula gives when nothing is known: unlike a symbol, it spreads.
constexpr Value Nothing;

bool Access::isOnWrongSide() const {
  if (!Wanted || Actual == Space::Unknown || Actual == Space::Shared)
    return false;
  return Actual == Space::Symbol ||
         (*Wanted != api::Space::Either &&
          (*Wanted == api::Space::Host) != (Actual == Space::Host));
}

std::optional<Queue> queueOf(Memory &Heap, const State &S, Value V) {
  // The values of cudaStreamLegacy and cudaStreamPerThread.
  constexpr int64_t Legacy = 1;
  constexpr int64_t PerThread = 2;
  if (V.isZero() || V.constant() == Legacy)
    return Queue();
  if (V.constant() == PerThread)
    return PerThreadStream;
  const Region &Named = Heap.region(V.isPointer() ? V.Region : 0);
  if (Named.Kind == RegionKind::Foreign &&
      (Named.Index != None || Named.IsBorrowed))
    return Queue{.Id = V.Region, .IsParameter = true};
  if ((Named.Kind != RegionKind::Stream && Named.Kind != RegionKind::Event) ||
      Heap.object(S, V.Region).IsMany)
    return std::nullopt;
  return Queue{V.Region,
               Named.Kind == RegionKind::Stream && !Named.IsNonBlocking};
}

CublasCall::CublasCall(const Moment &At, const api::Routine &Routine,
                       const Call &Written, llvm::ArrayRef<Value> Arguments)
    : At(At), Routine(Routine), Written(Written), Arguments(Arguments),
      Assumed(At.Now.Path) {
  for (const auto [Parameter, Given] : llvm::zip(Routine.Parameters, Arguments))
    if (llvm::is_contained({api::Role::Size, api::Role::LeadingDimension,
                            api::Role::ElementSize, api::Role::Increment},
                           Parameter.Kind))
      assumePositive(Given);
}

void CublasCall::assumePositive(Value Size) {
  Algebra &Math = At.Heap.Math;
  if (!Size.isInteger() || Size.Number.isConstant())
    return;
  if (!llvm::is_contained(UnknownSizes, Size.Number))
    UnknownSizes.push_back(Size.Number);
  if (const Polynomial Test = Math.apply(Opcode::Less, {}, Size.Number);
      Assumed.holds(Math, Test) == Truth::Maybe)
    Assumed.assume(Math, Test, true);
}

bool CublasCall::isMeantToFail() const {
  return llvm::any_of(At.Stack, [&](const Activation *Each) {
    const Call *Running = At.Heap.Code.callAt(Each->Current);
    return Running && Running->IsMeantToFail;
  });
}

bool CublasCall::hasEffect(api::EffectKind Kind) const {
  return llvm::any_of(Routine.Effects, [&](const api::Effect &Each) {
    return Each.Kind == Kind;
  });
}

RegionId CublasCall::objectOf(Value Handle) {
  if (!Handle.isPointer())
    return 0;
  // The caller's own memory, once initialised, points to its descriptor.
  const RegionKind Kind = At.Heap.region(Handle.Region).Kind;
  if (Kind != RegionKind::Library && Handle.Number.isConstant())
    if (const Value Inner =
            At.Heap.peek(At.Heap.object(At.Now, Handle.Region),
                         Handle.Number.Constant, PointerType.Bytes);
        Inner.isPointer() &&
        At.Heap.region(Inner.Region).Kind == RegionKind::Library)
      return Inner.Region;
  return Kind == RegionKind::Library ||
                 (Handle.Number.is(0) &&
                  (Kind == RegionKind::Foreign || Kind == RegionKind::Choice))
             ? Handle.Region
             : 0;
}

Value CublasCall::attribute(Value Handle, int64_t Id) {
  // The number of ARCHITECTURE in vocabulary.table.
  if (constexpr int64_t ArchitectureAttribute = 48; Id == ArchitectureAttribute)
    return Architecture ? Value::integer({*Architecture}) : Nothing;
  const RegionId Which = objectOf(Handle);
  if (Which == 0)
    return Nothing;
  const Value Held = At.Heap.peek(At.Heap.object(At.Now, Which),
                                  Id * AttributeBytes, AttributeBytes);
  if (Held.Kind != ValueKind::Opaque)
    return Held;
  if (Routine.Family != api::Interface::V2 || Id != api::HandlePointerMode)
    return Nothing;
  const Fact Usual = At.Heap.Known.ofResult(At.Stack.back()->Current);
  if (Usual.DeviceModeSet != 0)
    return {.Kind = ValueKind::Integer,
            .Number = {1},
            .Cause = Usual.DeviceModeSet};
  return Usual.IsHostModeHandle || (At.Heap.region(Which).IsHostModeHandle &&
                                    !At.Heap.object(At.Now, Which).HasEscaped)
             ? Value::integer({})
             : Nothing;
}

std::optional<AttributeAccess> CublasCall::attributeAccess() {
  for (const api::Effect &Each : Routine.Effects) {
    const bool IsSet = Each.Kind == api::EffectKind::SetFrom;
    const std::optional<int64_t> Id =
        IsSet || Each.Kind == api::EffectKind::GetInto ? constant(Each.Id)
                                                       : std::nullopt;
    const api::Attribute *Described =
        Id ? api::findAttribute(Routine.Parameters[Each.Object].Object, *Id)
           : nullptr;
    if (!Described)
      continue;
    AttributeAccess Used{Described, Each.Pointer, constant(Each.Value)};
    const TypeKind Kind = Described->Type == api::Address   ? TypeKind::Pointer
                          : Described->Type == api::Real32F ? TypeKind::Real
                                                            : TypeKind::Signed;
    if (IsSet && Used.Bytes == Described->Size)
      Used.Given =
          At.Heap.load(At.Now, Arguments[Each.Pointer],
                       {Kind, static_cast<uint8_t>(Described->Size)}, 0);
    return Used;
  }
  return std::nullopt;
}

Value CublasCall::argument(size_t Index) {
  const Value Given = Arguments[Index];
  if (Routine.Parameters[Index].Kind != api::Role::Letter)
    return Given;
  const std::optional<int64_t> Letter =
      Value::integer(Assumed.resolve(At.Heap.Math, Given.Number)).constant();
  const api::Number Meant =
      Letter && Given.isInteger()
          ? api::letterValue(*Routine.Parameters[Index].Values, *Letter)
          : std::nullopt;
  return Meant ? Value::integer({*Meant}) : Nothing;
}

Value CublasCall::scalarIsZero(size_t Index) {
  Value Scalar = Arguments[Index];
  if (Scalar.isPointer()) {
    const auto *Shape =
        llvm::find_if(Routine.Operands, [&](const api::Operand &Each) {
          return Each.Parameter == static_cast<int>(Index);
        }).base();
    const bool IsDescribed =
        Shape != Routine.Operands.data() + Routine.Operands.size();
    const std::optional<int64_t> Size =
        IsDescribed ? constant(Shape->ElementSize) : std::nullopt;
    if (!Size || !Scalar.Number.isConstant())
      return Nothing;
    const Object &In = At.Heap.object(At.Now, Scalar.Region);
    const int64_t Offset = Scalar.Number.Constant + (Group * *Size);
    Scalar = At.Heap.peek(In, Offset, *Size);
    // The real part of a complex number.
    if (const Value Part =
            At.Heap.peek(In, Offset, std::max<int64_t>(*Size / 2, 1));
        Scalar.Kind == ValueKind::Opaque && Part.Kind == ValueKind::Real &&
        !Part.isZero())
      Scalar = Part;
  }
  if (!Scalar.isInteger() && Scalar.Kind != ValueKind::Real)
    return Nothing;
  return Value::integer(
      At.Heap.Math.apply(Opcode::Equal, truthOf(At.Heap, Scalar), {}));
}

static Value fromTruth(Truth Holds) {
  return Holds == Truth::Maybe ? Nothing
                               : Value::integer({Holds == Truth::Yes});
}

Value CublasCall::evaluateOperator(const api::Formula &Node) {
  using api::Op;
  static constexpr std::array<std::pair<Op, Opcode>, 12> Opcodes{
      {{Op::Add, Opcode::Add},
       {Op::Sub, Opcode::Sub},
       {Op::Mul, Opcode::Mul},
       {Op::Div, Opcode::Div},
       {Op::Rem, Opcode::Rem},
       {Op::Min, Opcode::Min},
       {Op::Max, Opcode::Max},
       {Op::BitAnd, Opcode::And},
       {Op::Equal, Opcode::Equal},
       {Op::NotEqual, Opcode::NotEqual},
       {Op::Less, Opcode::Less},
       {Op::LessEqual, Opcode::LessEqual}}};
  Algebra &Math = At.Heap.Math;
  const Value A = evaluate(*Node.A);
  if (A.isUndefined())
    return Nothing;
  if (Node.Kind == Op::TypeSize) {
    const int64_t Size = api::typeSize(constant(Node.A).value_or(None));
    return Size == 0 ? Nothing : Value::integer({Size});
  }
  if (Node.Kind == Op::Abs) {
    const Range Values = Assumed.range(Math, A.Number);
    return Values.Low >= 0    ? A
           : Values.High <= 0 ? Value::integer(Math.mul(A.Number, {-1}))
                              : Nothing;
  }
  const Value B = evaluate(*Node.B);
  if (B.isUndefined())
    return Node.Kind == Op::Mul && A.isZero() ? A : Nothing;
  if (Node.Kind == Op::Min || Node.Kind == Op::Max)
    if (const Truth IsLess = Assumed.holds(
            Math, Math.apply(Opcode::LessEqual, A.Number, B.Number)),
        IsMore = Assumed.holds(
            Math, Math.apply(Opcode::LessEqual, B.Number, A.Number));
        IsLess == Truth::Yes || IsMore == Truth::Yes)
      return (IsLess == Truth::Yes) == (Node.Kind == Op::Min) ? A : B;
  return compute(
      At.Heap,
      llvm::find_if(Opcodes,
                    [&](const auto &Each) { return Each.first == Node.Kind; })
          ->second,
      SizeType, A, B);
}

Value CublasCall::evaluate(const api::Formula &Node) {
  using api::Op;
  switch (Node.Kind) {
  case Op::Constant:
    return Value::integer({Node.Value});
  case Op::Argument:
    return argument(Node.Value);
  case Op::Attribute: {
    const Value Handle = evaluate(*Node.A);
    const Value Held = attribute(Handle, Node.Value);
    const api::Attribute *Described =
        api::findAttribute(At.Heap.region(objectOf(Handle)).Object, Node.Value);
    // What creation must be told is a dimension.
    if (Described && !Described->Default && !Described->Values)
      assumePositive(Held);
    return Held;
  }
  case Op::GroupElement: {
    const Value Array = Arguments[Node.Value];
    const auto Bytes = static_cast<uint8_t>(
        std::max<int64_t>(api::typeSize(Array.Element), sizeof(int)));
    return At.Heap.load(At.Now,
                        advance(At.Heap, Array, Value::integer({Group}), Bytes),
                        {TypeKind::Signed, Bytes}, 0);
  }
  case Op::ScalarIsZero:
    return scalarIsZero(Node.Value);
  case Op::Not:
    return fromTruth(!holds(Node.A, Truth::Maybe));
  case Op::And:
  case Op::Or: {
    const Truth Decisive = truth(Node.Kind == Op::Or);
    const Truth A = holds(Node.A, Truth::Maybe);
    const Truth B = A == Decisive ? A : holds(Node.B, Truth::Maybe);
    return fromTruth(B == Decisive || A == B ? B : Truth::Maybe);
  }
  case Op::Select: {
    if (const Truth Which = holds(Node.A, Truth::Maybe); Which != Truth::Maybe)
      return evaluate(Which == Truth::Yes ? *Node.B : *Node.C);
    const Value Either = evaluate(*Node.B);
    return Either == evaluate(*Node.C) ? Either : Nothing;
  }
  default:
    return evaluateOperator(Node);
  }
}

std::optional<Polynomial> CublasCall::number(const api::Formula *Node) {
  const Value Result = Node ? evaluate(*Node) : Nothing;
  return Result.isInteger() ? std::optional(Result.Number) : std::nullopt;
}

std::optional<int64_t> CublasCall::constant(const api::Formula *Node) {
  const std::optional<Polynomial> Result = number(Node);
  return Result
             ? Value::integer(Assumed.resolve(At.Heap.Math, *Result)).constant()
             : std::nullopt;
}

Truth CublasCall::holds(const api::Formula *Node, Truth IfAbsent) {
  if (!Node)
    return IfAbsent;
  const Value Result = evaluate(*Node);
  return Result.isUndefined()
             ? Truth::Maybe
             : Assumed.holds(At.Heap.Math, truthOf(At.Heap, Result));
}

Truth CublasCall::holdsForLargeSizes(const api::Formula *Node) {
  if (const Truth Always = holds(Node, Truth::Yes); Always != Truth::Maybe)
    return Always;
  const llvm::SaveAndRestore Before(Assumed);
  for (const Polynomial Size : UnknownSizes)
    if (!Assumed.assume(At.Heap.Math,
                        At.Heap.Math.apply(Opcode::Less, {1}, Size), true))
      return Truth::Maybe;
  return holds(Node, Truth::Yes);
}

bool CublasCall::scalesByZero() {
  const api::Operand &First = Routine.Operands.front();
  return First.Kind == api::OperandKind::Scalar &&
         scalarIsZero(First.Parameter).constant() == 1;
}

std::optional<Polynomial> CublasCall::bytes(const Access &Of) {
  return Of.Elements && Of.ElementSize
             ? std::optional(At.Heap.Math.mul(*Of.Elements, {*Of.ElementSize}))
             : std::nullopt;
}

ByteRange CublasCall::firstRun(const Access &Of) {
  const std::optional<Polynomial> Rows = number(Of.Shape->Rows);
  const bool IsPacked = Of.Shape->IsDense &&
                        Rows == number(Of.Shape->Leading) &&
                        Of.Elements == number(Of.Shape->Extent);
  const std::optional<Polynomial> Run = IsPacked || Of.IsTable ? Of.Elements
                                        : Of.Shape->IsDense    ? Rows
                                                               : std::nullopt;
  const int64_t Elements =
      Run ? std::clamp<int64_t>(Assumed.range(At.Heap.Math, *Run).Low, 1,
                                INT32_MAX)
          : 1;
  return {Of.Pointer.Region, Of.Pointer.Number,
          Elements *
              std::clamp<int64_t>(Of.ElementSize.value_or(1), 1, INT32_MAX)};
}

bool CublasCall::isFirstPart(const Access &Of) {
  const std::optional<Polynomial> All =
      At.Heap.object(At.Now, Of.Pointer.Region).Bytes;
  const std::optional<Polynomial> Used = bytes(Of);
  return Of.Pointer.Number.is(0) && All && Used && All != Used &&
         (!All->isConstant() || !Used->isConstant() ||
          All->Constant / 2 >= Used->Constant);
}

std::optional<Queue> CublasCall::stream() {
  if (Routine.Stream)
    return queueOf(At.Heap, At.Now, evaluate(*Routine.Stream));
  // The legacy interface's own stream is not followed, and Xt has many.
  return Routine.IsTransfer ? std::optional(Queue()) : std::nullopt;
}

Value CublasCall::workspace() {
  return Routine.IsCompute && Routine.Family == api::Interface::V2
             ? attribute(Arguments.front(), api::HandleWorkspace)
             : Value();
}

Value CublasCall::scratch() {
  if (!Routine.UsesTensorCores)
    return {};
  for (const Access &Each : Accesses)
    if (Each.Shape->Kind == api::OperandKind::Workspace)
      return Each.Used == Truth::Yes ? Each.Pointer : Value();
  return workspace();
}

int64_t CublasCall::groups() {
  return std::clamp<int64_t>(constant(Routine.GroupCount).value_or(1), 1,
                             Limit.Groups);
}

void CublasCall::addEntries(const Access &Table, Access Entry,
                            std::optional<Polynomial> Count) {
  Algebra &Math = At.Heap.Math;
  if (!Table.Pointer.isPointer() || Table.isOnWrongSide() || !Count)
    return;
  llvm::SmallVector<Polynomial> Indices;
  for (int64_t Index = 0;
       Index < std::min<int64_t>(Count->isConstant() ? Count->Constant - 1 : 1,
                                 Limit.TableEntries);
       ++Index)
    Indices.push_back({Index});
  if (!Count->isConstant() || Count->Constant > 0)
    Indices.push_back(Math.sub(*Count, {1}));
  for (const Polynomial Index : Indices) {
    Entry.Entry = Math.add(FirstEntry, Index);
    Entry.Pointer =
        At.Heap.load(At.Now,
                     advance(At.Heap, Table.Pointer,
                             Value::integer(*Entry.Entry), PointerType.Bytes),
                     PointerType, 0);
    Entry.Actual = At.Heap.space(At.Now, Entry.Pointer);
    if (Entry.Pointer.isPointer())
      Accesses.push_back(Entry);
  }
}

void CublasCall::resolve(int64_t InGroup) {
  Algebra &Math = At.Heap.Math;
  Group = InGroup;
  Accesses.clear();
  std::optional<Polynomial> TableCount;
  for (const api::Operand &Shape : Routine.Operands) {
    Access Next{.Shape = &Shape,
                .Pointer = evaluate(*Shape.Address),
                .Used = holds(Shape.Used, Truth::Yes)};
    // A pointer in an unknown descriptor is not an unassigned one.
    if (Next.Used == Truth::No || (Next.Pointer.isUndefined() &&
                                   Shape.Address->Kind != api::Op::Argument))
      continue;
    Next.Reads = holds(Shape.Reads, Truth::No);
    Next.Writes = holds(Shape.Writes, Truth::No);
    Next.Actual = At.Heap.space(At.Now, Next.Pointer);
    if (const std::optional<int64_t> Where = constant(Shape.Where))
      Next.Wanted = static_cast<api::Space>(*Where);
    Next.Type =
        static_cast<api::DataType>(constant(Shape.Type).value_or(api::Untyped));
    Next.ElementSize = constant(Shape.ElementSize);
    Next.Elements = number(Shape.Extent);
    const std::optional<Polynomial> Count = number(Shape.BatchCount);
    if (Shape.IsTable) {
      Access Table = Next;
      std::tie(Table.Reads, Table.Writes, Table.Type, Table.ElementSize,
               Table.IsTable) = std::tuple(Truth::Yes, Truth::No, api::Address,
                                           PointerType.Bytes, true);
      Table.Elements =
          Count ? std::optional(Math.add(FirstEntry, *Count)) : std::nullopt;
      Accesses.push_back(Table);
      addEntries(Table, Next, Count);
      TableCount = Count;
      continue;
    }
    if (Shape.BatchCount && Next.Elements && Count != Polynomial{1}) {
      const std::optional<Polynomial> Stride = number(Shape.BatchStride);
      const bool IsForward = Count && Stride &&
                             Assumed.range(Math, *Stride).High >= 0 &&
                             !Count->is(0);
      Next.Elements =
          IsForward
              ? std::optional(Math.add(
                    *Next.Elements, Math.mul(*Stride, Math.sub(*Count, {1}))))
              : std::nullopt;
    }
    Accesses.push_back(Next);
  }
  FirstEntry = Math.add(
      FirstEntry, TableCount ? *TableCount : Math.fresh(SymbolKind::Unknown));
}

} // namespace cublas_lint::flow
