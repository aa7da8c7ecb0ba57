#include "Flow/Engine/Invariants.h"

#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

static Value fieldAt(Memory &Heap, Value Object, int64_t Offset) {
  return advance(Heap, Object, Value::integer({Offset}), 1);
}

static Value addressOf(Memory &Heap, const SideSwitch &Test, Value Object) {
  return fieldAt(Heap,
                 Test.Global == None
                     ? Object
                     : Value::pointer(Heap.globalRegion(Test.Global)),
                 Test.Offset);
}

static Truth outcome(Memory &Heap, State &S, const SideSwitch &Test,
                     Value Object) {
  const Value Flag = Heap.load(S, addressOf(Heap, Test, Object), Test.Ty, 0);
  if (!Flag.isInteger())
    return Truth::Maybe;
  return S.Path.holds(
      Heap.Math, Heap.Math.apply(Test.Comparison, Flag.Number, {Test.With}));
}

/// Whether two values are parameters that nothing ties together.
static bool areUnrelated(Algebra &Math, const Conditions &Path, Polynomial A,
                         Polynomial B) {
  const auto IsParameter = [&](Polynomial P) {
    return Math.info(Algebra::asSymbol(P)).Lost.Why == LossKind::UnseenCaller;
  };
  const auto Mentions = [&](const Conditions::Bound &In, Polynomial P) {
    return Math.mentions({0, In.Terms},
                         [&](Symbol Each) { return Algebra::of(Each) == P; });
  };
  return A != B && IsParameter(A) && IsParameter(B) &&
         llvm::none_of(Path.bounds(), [&](const Conditions::Bound &Each) {
           return Mentions(Each, A) && Mentions(Each, B);
         });
}

namespace {

/// The formulas that every return so far has kept.
class Candidates {
public:
  Candidates(const Member &Pointer, std::vector<Member> Numbers)
      : Pointer(Pointer), Numbers(std::move(Numbers)) {
    const llvm::ArrayRef<Member> All = this->Numbers;
    Sizes[{}];
    for (size_t A = 0; A != All.size(); ++A) {
      addSwitches(None, All[A].Offset, All[A].Ty);
      Sizes[{All[A]}];
      for (size_t B = A; B != All.size(); ++B) {
        Sizes[{All[A], All[B]}];
        if (A != B)
          Differences.push_back({All[A], All[B]});
        for (size_t C = B + 1; A != B && C != All.size(); ++C)
          Sizes[{All[A], All[B], All[C]}];
      }
    }
  }

  /// Object is where the class starts. A new one has no pointer yet.
  void meet(const Aftermath &End, State &S, Value Object, bool IsNew);
  /// The pointer may get memory that no return shows.
  void forgetSpace() {
    Memory.Origins |= {Space::Unknown};
    Switches.clear();
  }
  /// IsComplete if every return of every writer was met.
  Invariant result(bool IsComplete) const;
  bool hasOnlyShape() const { return Numbers.size() == 3; }

private:
  struct Size {
    int64_t Scale = 0; ///< 0 until an allocation has shown it.
    bool IsAnyShape = false;
  };

  void addSwitches(int32_t Global, int64_t Offset, Type Ty);
  /// Now gives nothing for two fields that are as they were.
  void keepDifferences(
      llvm::function_ref<std::optional<Polynomial>(const Difference &)> Now);
  void meetSpace(const Aftermath &End, State &S, Value Object, Value Held);
  void meetSizes(flow::Memory &Heap, State &S, Value Object, Value Held);

  Member Pointer;
  std::vector<Member> Numbers;
  Fact Memory{.Origins = {}};
  std::vector<SideSwitch> Switches;
  std::map<std::vector<Member>, Size> Sizes;
  std::vector<Difference> Differences;
  std::set<Member> Unrelated;
  std::optional<PaddedRows> Padded;
  bool AreAllPadded = true;
};

} // namespace

/// A flag, one of a few enumerators, or a device's number that may be negative.
void Candidates::addSwitches(int32_t Global, int64_t Offset, Type Ty) {
  const Fact Nowhere{.Origins = {}};
  for (const auto &[Comparison, With] : {std::pair(Opcode::Equal, 0),
                                         {Opcode::Equal, 1},
                                         {Opcode::Equal, 2},
                                         {Opcode::Less, 0}})
    Switches.push_back(
        {Global, Offset, Ty, Comparison, With, {Nowhere, Nowhere}});
}

void Candidates::keepDifferences(
    llvm::function_ref<std::optional<Polynomial>(const Difference &)> Now) {
  for (Difference Each : std::exchange(Differences, {})) {
    const std::optional<Polynomial> Gap = Now(Each);
    if (Gap && !Each.Gap)
      Each.Gap = Gap->Constant;
    if (!Gap || Gap->is(*Each.Gap))
      Differences.push_back(Each);
  }
}

void Candidates::meetSpace(const Aftermath &End, State &S, Value Object,
                           Value Held) {
  // A global that chooses the side is read by every function that allocates.
  if (Memory.Origins == SpaceSet{})
    for (const auto &[Place, Ty] : End.Named.GlobalNumbers)
      addSwitches(Place.first, Place.second, Ty);
  const auto Add = [&](Fact &To) {
    To.Origins |= End.Heap.origins(S, Held);
    if (Held.isPointer())
      To.Allocation = End.Heap.region(Held.Region).Allocation;
  };
  Add(Memory);
  std::vector<SideSwitch> Decided;
  for (SideSwitch &Each : Switches)
    if (const Truth Holds = outcome(End.Heap, S, Each, Object);
        Holds != Truth::Maybe) {
      Add(Each.Memory[Holds == Truth::Yes]);
      Decided.push_back(Each);
    }
  Switches = std::move(Decided);
}

void Candidates::meetSizes(flow::Memory &Heap, State &S, Value Object,
                           Value Held) {
  Algebra &Math = Heap.Math;
  std::map<Member, Polynomial> Values;
  for (const Member &Each : Numbers) {
    const Value Number =
        Heap.load(S, fieldAt(Heap, Object, Each.Offset), Each.Ty, 0);
    Values[Each] = Number.isInteger() ? S.Path.resolve(Math, Number.Number)
                                      : Math.fresh(SymbolKind::Blurred);
  }
  keepDifferences([&](const Difference &Each) {
    return std::optional(Math.sub(Values[Each.First], Values[Each.Second]));
  });
  const std::optional<PaddedRows> Rows = findPaddedRows(Heap, S, Held, Values);
  if (!Padded)
    Padded = Rows;
  AreAllPadded &= Rows && Rows == Padded;
  const std::optional<Polynomial> Bytes = Heap.sizeFromStart(S, Held);
  if (!Bytes)
    return Sizes.clear();
  const Polynomial Actual = S.Path.resolve(Math, *Bytes);
  llvm::SmallVector<Symbol> InSize;
  Math.leaves(Actual, InSize);
  for (const auto &[Each, Number] : Values)
    if (Math.info(Algebra::asSymbol(Number)).isUncheckedParameter() &&
        S.Path.range(Math, Number).High > 1 &&
        llvm::all_of(InSize, [&](Symbol Factor) {
          return areUnrelated(Math, S.Path, Number, Algebra::of(Factor));
        }))
      Unrelated.insert(Each);
  const auto Keeps = [&](llvm::ArrayRef<Member> Factors, Size &Known) {
    Polynomial Product{1};
    for (const Member &Each : Factors)
      Product = Math.mul(Product, Values[Each]);
    // Constants fit many formulas by chance, so only symbols suggest one.
    if (Known.Scale == 0 && (Factors.empty() || !Product.isConstant()))
      Known.Scale = Factors.empty()
                        ? Actual.Constant
                        : Math.stride(Actual) / Math.stride(Product);
    Known.IsAnyShape |=
        Factors.size() == 2 &&
        areUnrelated(Math, S.Path, Values[Factors[0]], Values[Factors[1]]);
    return Known.Scale > 0 && Actual == Math.mul(Product, {Known.Scale});
  };
  for (auto Each = Sizes.begin(); Each != Sizes.end();)
    Each =
        Keeps(Each->first, Each->second) ? std::next(Each) : Sizes.erase(Each);
}

void Candidates::meet(const Aftermath &End, State &S, Value Object,
                      bool IsNew) {
  flow::Memory &Heap = End.Heap;
  const auto Now = [&](int64_t Offset, Type Ty) {
    return Heap.load(S, fieldAt(Heap, Object, Offset), Ty, 0);
  };
  const auto ComesFrom = [&](Value Source, int64_t Offset, Type Ty) {
    const Value Old = End.before(fieldAt(Heap, Source, Offset), Ty);
    const Value New = Now(Offset, Ty);
    return std::tie(Old.Kind, Old.Region, Old.Number) ==
           std::tie(New.Kind, New.Region, New.Number);
  };
  // Whoever gets a reference to the field may store anything in it.
  if (S.Result.isPointer() && S.Result.Region == Object.Region &&
      S.Result.Element == api::Address) {
    forgetSpace();
    Sizes.clear();
  }
  const Value Held = Now(Pointer.Offset, PointerType);
  if (Held.isZero() || Held.isUndefined() ||
      (Held.isPointer() && Heap.object(S, Held.Region).Freed))
    return;
  llvm::SmallVector<Value> Sources{Object};
  if (End.Named.Objects.contains(Pointer.Field))
    llvm::append_range(Sources, End.Named.Objects.at(Pointer.Field));
  const Value *Source = llvm::find_if(Sources, [&](const Value &Each) {
    return Heap.region(Each.Region).Kind != RegionKind::Heap &&
           ComesFrom(Each, Pointer.Offset, PointerType);
  });
  if (Source == Sources.end()) {
    meetSpace(End, S, Object, Held);
    return meetSizes(Heap, S, Object, Held);
  }
  if (IsNew && Source == Sources.begin())
    return;
  const auto IsKept = [&](const Member &Each) {
    return ComesFrom(*Source, Each.Offset, Each.Ty);
  };
  std::erase_if(Switches, [&](const SideSwitch &Each) {
    return Each.Global == None && !ComesFrom(*Source, Each.Offset, Each.Ty);
  });
  keepDifferences([&](const Difference &Each) -> std::optional<Polynomial> {
    if (IsKept(Each.First) && IsKept(Each.Second))
      return std::nullopt;
    return Heap.Math.sub(Now(Each.First.Offset, Each.First.Ty).Number,
                         Now(Each.Second.Offset, Each.Second.Ty).Number);
  });
  AreAllPadded &= llvm::all_of(Numbers, IsKept);
  std::erase_if(Sizes, [&](const auto &Each) {
    return !llvm::all_of(Each.first, IsKept);
  });
}

Invariant Candidates::result(bool IsComplete) const {
  Invariant Holds{.Offset = Pointer.Offset};
  if (hasOnlyShape() || (IsComplete && AreAllPadded))
    Holds.Padded = Padded;
  if (!IsComplete)
    return Holds;
  std::tie(Holds.Memory, Holds.Differences) = std::tie(Memory, Differences);
  llvm::append_range(Holds.Unrelated, Unrelated);
  if (Memory.Origins == SpaceSet{})
    Holds.Memory = {};
  const auto Chooses = llvm::find_if(Switches, [](const SideSwitch &Each) {
    return llvm::all_of(Each.Memory, [](const Fact &Arm) {
      return Arm.Origins.only() != Space::Unknown;
    });
  });
  if (Chooses != Switches.end() && Memory.Origins.only() == Space::Unknown)
    Holds.Switch = *Chooses;
  for (const auto &[Factors, Known] : Sizes)
    if (Known.Scale > 0) {
      std::tie(Holds.Scale, Holds.Factors, Holds.IsAnyShape) =
          std::tie(Known.Scale, Factors, Known.IsAnyShape);
      break;
    }
  return Holds;
}

std::optional<Invariant> inferInvariant(Summaries &Whole,
                                        int32_t PointerField) {
  const Program &Code = Whole.Code;
  const Class &Of = Whole.Layouts.ofField(PointerField);
  std::vector<Member> Numbers;
  std::set<FunctionId> Writers;
  for (const auto &[Field, Stores] : Of.Writers) {
    const Member &Each = Of.Members.at(Field);
    const bool IsNumber = llvm::is_contained({TypeKind::Bool, TypeKind::Signed,
                                              TypeKind::Unsigned},
                                             Each.Ty.Kind) &&
                          !Code.Fields[Field].HasUnseenUses &&
                          Numbers.size() < Limit.SizeFields;
    if (IsNumber)
      Numbers.push_back(Each);
    if (IsNumber || Field == PointerField)
      Writers.insert(Stores.begin(), Stores.end());
  }
  bool IsComplete = Writers.size() <= Limit.FieldWriters &&
                    Code.seesAllUses(Code.Fields[PointerField]);
  Candidates Left(Of.Members.at(PointerField), Numbers);
  unsigned Runs = 0;
  for (const FunctionId Id : Writers) {
    // One that allocates can still show that the rows are padded.
    if (!IsComplete &&
        (!Left.hasOnlyShape() || !Code.Functions[Id].MayGiveGpuMemory ||
         Runs == Limit.FieldWriters))
      continue;
    ++Runs;
    const auto Look = [&](const Aftermath &End) {
      for (const auto &[Field, Objects] : End.Named.Objects)
        for (const Value &Object : Objects)
          for (State &S : End.Returned) {
            // Another path may have allocated the object.
            if (!Of.Members.contains(Field) || S.HasSkippedLoop ||
                (End.Heap.region(Object.Region).Kind == RegionKind::Heap &&
                 !S.Objects.find(Object.Region)))
              continue;
            if (!End.Heap.isDead(S, Object.Region))
              Left.meet(End, S, Object,
                        Code.Functions[Id].isConstructor() &&
                            End.Heap.region(Object.Region).Index == 0);
            // A local struct may have been copied as bytes.
            else if (Field == PointerField && Of.Methods.empty())
              Left.forgetSpace();
          }
    };
    IsComplete &= Whole.run(Id, Look);
  }
  return Left.result(IsComplete);
}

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
      (!Code.IsWhole && !Code.Fields[Field].Code->IsFileLocal) ||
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
