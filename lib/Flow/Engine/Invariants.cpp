#include "Flow/Engine/Invariants.h"

#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/Summaries.h"

namespace cublas_lint::flow {

Value fieldAt(Memory &Heap, Value Object, int64_t Offset) {
  return advance(Heap, Object, Value::integer({Offset}), 1);
}

Value addressOf(Memory &Heap, const SideSwitch &Test, Value Object) {
  return fieldAt(Heap,
                 Test.Global == None
                     ? Object
                     : Value::pointer(Heap.globalRegion(Test.Global)),
                 Test.Offset);
}

Truth outcome(Memory &Heap, State &S, const SideSwitch &Test, Value Object) {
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
  Invariant result() const;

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
  if (AreAllPadded) {
    const std::optional<PaddedRows> Rows =
        findPaddedRows(Heap, S, Held, Values);
    AreAllPadded = Rows && (!Padded || Rows == Padded);
    Padded = Rows;
  }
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

Invariant Candidates::result() const {
  Invariant Holds{
      .Offset = Pointer.Offset, .Memory = Memory, .Differences = Differences};
  if (AreAllPadded)
    Holds.Padded = Padded;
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
  if (Writers.size() > Limit.FieldWriters)
    return std::nullopt;
  Candidates Left(Of.Members.at(PointerField), Numbers);
  for (const FunctionId Id : Writers) {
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
    if (!Whole.run(Id, Look))
      return std::nullopt;
  }
  return Left.result();
}

} // namespace cublas_lint::flow
