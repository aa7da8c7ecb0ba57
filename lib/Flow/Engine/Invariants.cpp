#include "Flow/Engine/Invariants.h"

#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {
namespace {

llvm::StringRef classKey(const LinkedField &Of) {
  return llvm::StringRef(Of.Code->Key).rsplit('#').first;
}

bool isConstructor(const LinkedFunction &Function) {
  const auto [Scope, Name] = llvm::StringRef(Function.Code->Name).rsplit("::");
  return !Name.empty() &&
         (Scope == Name || Scope.ends_with(("::" + Name).str()));
}

/// The formulas that every return so far has kept.
class Candidates {
public:
  Candidates(const Member &Pointer, std::vector<Member> Numbers)
      : Pointer(Pointer), Numbers(std::move(Numbers)) {
    const llvm::ArrayRef<Member> All = this->Numbers;
    Sizes[{}];
    for (size_t A = 0; A != All.size(); ++A) {
      Sizes[{All[A]}];
      for (size_t B = A; B != All.size(); ++B) {
        Sizes[{All[A], All[B]}];
        if (A != B)
          Equal.emplace_back(All[A], All[B]);
        for (size_t C = B + 1; A != B && C != All.size(); ++C)
          Sizes[{All[A], All[B], All[C]}];
      }
    }
  }

  /// Object is where the class starts. A new one has no pointer yet.
  void meet(Memory &Heap, State &S, Value Object, bool IsNew);
  std::optional<Invariant> result() const;

private:
  struct Size {
    int64_t Scale = 0; ///< 0 until an allocation has shown it.
    bool IsAnyShape = false;
  };

  Member Pointer;
  std::vector<Member> Numbers;
  std::map<std::vector<Member>, Size> Sizes;
  std::vector<std::pair<Member, Member>> Equal;
};

/// Whether two values are parameters that nothing ties together.
bool areUnrelated(Algebra &Math, const Conditions &Path, Polynomial A,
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

void Candidates::meet(Memory &Heap, State &S, Value Object, bool IsNew) {
  Algebra &Math = Heap.Math;
  const auto At = [&](const Member &Field) {
    return advance(Heap, Object, Value::integer({Field.Offset}), 1);
  };
  const auto IsUnchanged = [&](const Member &Field) {
    const int64_t Offset = At(Field).Number.Constant;
    return Object.Number.isConstant() &&
           Heap.region(Object.Region).Kind != RegionKind::Heap &&
           Heap.peek(Heap.object(S, Object.Region), Offset, Field.Ty.Bytes) ==
               Heap.peek(Heap.object(State{.PublicEpoch = 1, .PrivateEpoch = 1},
                                     Object.Region),
                         Offset, Field.Ty.Bytes);
  };
  const Value Held = Heap.load(S, At(Pointer), PointerType, 0);
  const bool IsOld = IsUnchanged(Pointer);
  if (Held.isZero() || Held.isUndefined() || (IsOld && IsNew) ||
      (Held.isPointer() && Heap.object(S, Held.Region).Freed))
    return;
  std::map<Member, Polynomial> Values;
  for (const Member &Each : Numbers) {
    const Value Number = Heap.load(S, At(Each), Each.Ty, 0);
    Values[Each] = Number.isInteger() ? S.Path.resolve(Math, Number.Number)
                                      : Math.fresh(SymbolKind::Blurred);
  }
  std::erase_if(Equal, [&](const std::pair<Member, Member> &Both) {
    return Values[Both.first] != Values[Both.second] &&
           !(IsOld && IsUnchanged(Both.first) && IsUnchanged(Both.second));
  });
  const std::optional<Polynomial> Bytes =
      Held.isPointer() && Held.Number.is(0) && !IsOld
          ? Heap.object(S, Held.Region).Bytes
          : std::nullopt;
  const auto Keeps = [&](llvm::ArrayRef<Member> Factors, Size &Known) {
    if (IsOld || !Bytes)
      return IsOld && llvm::all_of(Factors, IsUnchanged);
    const Polynomial Actual = S.Path.resolve(Math, *Bytes);
    Polynomial Product{1};
    for (const Member &Each : Factors)
      Product = Math.mul(Product, Values[Each]);
    // Constants fit many formulas by chance, so only symbols suggest one.
    if (Known.Scale == 0 && (Factors.empty() || !Product.isConstant()))
      Known.Scale = Factors.empty() ? Actual.Constant : Math.stride(Actual);
    Known.IsAnyShape |=
        Factors.size() == 2 &&
        areUnrelated(Math, S.Path, Values[Factors[0]], Values[Factors[1]]);
    return Known.Scale > 0 && Actual == Math.mul(Product, {Known.Scale});
  };
  for (auto Each = Sizes.begin(); Each != Sizes.end();)
    Each =
        Keeps(Each->first, Each->second) ? std::next(Each) : Sizes.erase(Each);
}

std::optional<Invariant> Candidates::result() const {
  for (const auto &[Factors, Known] : Sizes)
    if (Known.Scale > 0)
      return Invariant{Pointer.Offset, Known.Scale, Factors, Known.IsAnyShape,
                       Equal};
  return std::nullopt;
}

} // namespace

void Invariants::findWriters() {
  Classes.emplace();
  for (const auto [Id, Function] : llvm::enumerate(Code.Functions)) {
    const bool WasUnpacked = Function.Unpacked != nullptr;
    const llvm::ArrayRef<Instruction> Body = Function.body().Code;
    for (const auto [At, Next] : llvm::enumerate(Body)) {
      const bool IsAccess = Next.Op == Opcode::Load || Next.Op == Opcode::Store;
      if ((!IsAccess && Next.Op != Opcode::FieldAddress) || Next.Index == None)
        continue;
      const int32_t Field = Function.Home->Fields[Next.Index];
      Class &Owner = (*Classes)[classKey(Code.Fields[Field])];
      Member &Known = Owner.Members[Field];
      Known.Field = Field;
      if (IsAccess)
        Known.Ty = Next.Ty;
      else
        Known.Offset = Next.Immediate;
      // An address that is not read at once may be stored through.
      if (Next.Op == Opcode::Store ||
          (!IsAccess && (Body[At + 1].Op != Opcode::Load ||
                         Body[At + 1].Index != Next.Index)))
        Owner.Writers[Field].insert(static_cast<FunctionId>(Id));
    }
    if (!WasUnpacked)
      Function.releaseBody();
  }
}

std::optional<Invariant> Invariants::infer(const Class &Of,
                                           const Member &Pointer) {
  std::vector<Member> Numbers;
  std::set<FunctionId> Writers;
  for (const auto &[Field, Each] : Of.Members) {
    const bool IsNumber =
        Each.Ty.Kind == TypeKind::Signed || Each.Ty.Kind == TypeKind::Unsigned;
    const auto Stores = Of.Writers.find(Field);
    if (Stores == Of.Writers.end() || Code.Fields[Field].HasUnseenUses ||
        !(Each == Pointer || (IsNumber && Numbers.size() < Limit.SizeFields)))
      continue;
    if (IsNumber)
      Numbers.push_back(Each);
    Writers.insert(Stores->second.begin(), Stores->second.end());
  }
  if (Writers.size() > Limit.FieldWriters)
    return std::nullopt;
  Candidates Left(Pointer, Numbers);
  Observer Silent;
  for (const FunctionId Id : Writers) {
    Coverage Unused(Code);
    const bool HasEnded =
        Interpreter(Code, Known, Silent, Unused, Entry::Primary)
            .runAlone(Id, [&](const Aftermath &End) {
              for (const auto &[Field, Objects] : End.Objects)
                for (const Value &Object : Objects)
                  for (State &S : End.Returned)
                    if (Of.Members.contains(Field) && !S.HasSkippedLoop &&
                        !End.Heap.isDead(S, Object.Region))
                      Left.meet(End.Heap, S, Object,
                                isConstructor(Code.Functions[Id]) &&
                                    End.Heap.region(Object.Region).Index == 0);
            });
    if (!HasEnded)
      return std::nullopt;
  }
  return Left.result();
}

const Invariant *Invariants::of(int32_t PointerField) {
  const auto [Entry, IsNew] = Inferred.try_emplace(PointerField);
  if (IsNew) {
    if (!Classes)
      findWriters();
    const Class &Owner = (*Classes)[classKey(Code.Fields[PointerField])];
    Entry->second = infer(Owner, Owner.Members.at(PointerField));
  }
  return Entry->second ? &*Entry->second : nullptr;
}

void Interpreter::assumeInvariant(State &S, int32_t Field, Value Address,
                                  Value Loaded) {
  if (!Covered.Classes || !Address.isPointer() || !Loaded.isPointer() ||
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
      (Pointee.Where != Space::Device && Pointee.Where != Space::Shared) ||
      !IsUntouched(Address, PointerType.Bytes))
    return;
  const Invariant *Holds = Covered.Classes->of(Field);
  if (!Holds)
    return;
  const auto Read = [&](const Member &Each) -> std::optional<Polynomial> {
    const Value At = advance(Heap, Address,
                             Value::integer({Each.Offset - Holds->Offset}), 1);
    return IsUntouched(At, Each.Ty.Bytes)
               ? std::optional(Heap.load(S, At, Each.Ty, 0).Number)
               : std::nullopt;
  };
  Polynomial Bytes{Holds->Scale};
  llvm::SmallVector<Polynomial, 3> Factors;
  for (const Member &Each : Holds->Factors) {
    const std::optional<Polynomial> Factor = Read(Each);
    if (!Factor)
      return;
    Bytes = Math.mul(Bytes, Factors.emplace_back(*Factor));
    if (SymbolInfo &Info = Math.info(Algebra::asSymbol(*Factor));
        Info.Name.empty())
      Info.Name = llvm::StringRef(Code.Fields[Each.Field].Code->Name)
                      .rsplit("::")
                      .second;
  }
  Heap.setSize(Loaded.Region, Bytes);
  if (Holds->IsAnyShape)
    Heap.region(Loaded.Region).Sides = {Factors[0], Factors[1]};
  for (const auto &[First, Second] : Holds->Equal)
    if (const auto A = Read(First), B = Read(Second); A && B)
      if (const Polynomial Same = Math.apply(Opcode::Equal, *A, *B);
          S.Path.holds(Math, Same) == Truth::Maybe)
        S.Path.assume(Math, Same, true);
}

bool Interpreter::runAlone(FunctionId Function,
                           llvm::function_ref<void(const Aftermath &)> Look) {
  FieldOwners.emplace();
  Batch Returned = start(Function);
  if (IsAborted || ranOutOfSteps())
    return false;
  Look({Heap, Returned, *FieldOwners});
  return true;
}

} // namespace cublas_lint::flow
