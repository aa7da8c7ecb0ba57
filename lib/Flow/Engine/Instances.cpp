// Gives the methods of a class that nothing calls an object to run on.
//
// The object is in a state that covers this program, for any arguments:
//
//   C object(...);
//   while (...) object.anyMethod(...);
//
// So what the constructors set up is known until some method may change it: the
// buffers of its members, the class of its allocator, the mode of its handle.
// What other code can reach is forgotten.
#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/CublasCall.h"
#include "Flow/Engine/Interpreter.h"
#include "Flow/Engine/Merge.h"

#include "llvm/ADT/ScopeExit.h"

namespace cublas_lint::flow {

/// It gives the object the state of another, which the same program built.
static bool assignsObject(const LinkedFunction &Function) {
  return Function.simpleName() == "operator=" ||
         Function.simpleName() == "swap";
}

static bool endsObject(const Program &Code, const LinkedFunction &Method) {
  const auto Ends = [&](FunctionId Id) {
    return Code.Functions[Id].isDestructor() ||
           assignsObject(Code.Functions[Id]);
  };
  return Ends(Code.idOf(Method)) ||
         (!Method.Callers.empty() && llvm::all_of(Method.Callers, Ends));
}

/// Whether the program shows every method that its users can call.
static bool isWhollySeen(const Program &Code, const Class &Of) {
  // Only an explicit instantiation has the members that nothing calls.
  const auto IsUncalledConstructor = [&](FunctionId Id) {
    return Code.Functions[Id].isConstructor() &&
           Code.Functions[Id].Callers.empty();
  };
  return llvm::all_of(Of.Members,
                      [&](const auto &Each) {
                        return Code.seesAllUses(Code.Fields[Each.first]);
                      }) &&
         (!Of.IsTemplate || llvm::any_of(Of.Methods, IsUncalledConstructor));
}

static int64_t firstOffset(const Class &Of) {
  int64_t First = Endless;
  for (const Member &Each : llvm::make_second_range(Of.Members))
    First = std::min(First, Each.Offset);
  return First;
}

/// Up to the next field that is known, since an object's size is not.
static int64_t extentOf(const Class &Of, const Member &Field) {
  int64_t End = Endless;
  for (const Member &Each : llvm::make_second_range(Of.Members))
    if (Each.Offset > Field.Offset)
      End = std::min(End, Each.Offset);
  return End - Field.Offset;
}

/// Forgets what code other than the class's methods may change.
void Interpreter::leaveToUsers(const Class &Of, State &S) {
  const auto Blame = Math.losing(LossKind::UnseenCaller);
  const Value Self = Instance->Object;
  const auto Forget = [&](int64_t Offset, int64_t Bytes, bool IsReadOnly) {
    Heap.clobber(S, advance(Heap, Self, Value::integer({Offset}), 1),
                 {.IsReadOnly = IsReadOnly,
                  .Bytes = Bytes,
                  .Leaves = SymbolKind::Unknown});
  };
  // The base classes have methods of their own, and a user may derive another.
  Forget(0, firstOffset(Of), /*IsReadOnly=*/false);
  const Value Result = std::exchange(S.Result, {});
  const bool IsPart = Result.isPointer() && Result.Region == Self.Region;
  for (const auto &[Field, Each] : Of.Members) {
    const int64_t Bytes = extentOf(Of, Each);
    const Range Offsets = S.Path.range(Math, Result.Number);
    if (IsPart && Offsets.High >= Each.Offset &&
        Offsets.Low < Each.Offset + Bytes)
      Forget(Each.Offset, Bytes, /*IsReadOnly=*/false);
    if (const Exposure Open = Code.Fields[Field].ToUsers;
        Open != Exposure::Nothing)
      Forget(Each.Offset, Bytes, Open == Exposure::Read);
    if (!Of.Visitors.contains(Field))
      continue;
    for (const FunctionId Id : Of.Visitors.at(Field))
      if (!assignsObject(Code.Functions[Id]) &&
          !(Of.Methods.contains(Id) && Code.Functions[Id].isConstructor()))
        Forget(Each.Offset, Bytes,
               !Of.Writers.contains(Field) ||
                   !Of.Writers.at(Field).contains(Id));
  }
  if (!IsPart)
    Heap.escape(S, Result);
  endVisit(S);
}

/// Forgets what the program may change outside the object, until it next calls
/// one of the object's functions.
void Interpreter::endVisit(State &S) {
  // A global that no method has changed is taken to keep its value, so that a
  // flag that chose the side in the constructor chooses it in a method too.
  Heap.clobberExposed(S, /*SeesPrivateGlobals=*/true);
  S.PublicEpoch = S.PrivateEpoch = State::ofUnseenCaller().PublicEpoch;
  S.Work = {};
  S.Gpu = {};
  S.Libraries = {.LostAt = Heap.nextRegion()};
  S.Handles = {};
  // The next method gets a library's handle as all its users do.
  if (S.Objects.find(Borrowed))
    S.Objects.erase(Borrowed);
}

std::optional<Batch> Interpreter::rehearse(const Class &Of, FunctionId Method,
                                           State From) {
  Instance->States = {std::move(From)};
  const RegionId First = Heap.nextRegion();
  Batch Returned = start(Method);
  if (IsAborted || ranOutOfSteps())
    return std::nullopt;
  *Instance->StepsLeft -= Steps;
  for (State &S : Returned) {
    leaveToUsers(Of, S);
    // Each call has arguments of its own, which are no change to the object.
    for (RegionId Id = First; Id != Heap.nextRegion(); ++Id)
      if (llvm::is_contained({RegionKind::Foreign, RegionKind::Choice},
                             Heap.region(Id).Kind) &&
          S.Objects.find(Id))
        S.Objects.erase(Id);
  }
  return Returned;
}

/// A singleton that was built before the object stays the same for all its
/// methods. One that the constructor built would be forgotten as a changed
/// global.
void Interpreter::assumeInitialized(State &S, Value Guard) {
  const Polynomial IsSet = truthOf(Heap, Heap.load(S, Guard, BoolType, 0));
  if (S.Path.holds(Math, IsSet) == Truth::Maybe)
    S.Path.assume(Math, IsSet, true);
}

/// Adding to memory that was never written gives it no value.
void Interpreter::keepUnwritten(CublasCall &Call) {
  for (Access &Each : Call.Accesses)
    if (Each.Reads == Truth::Yes && Each.Writes == Truth::Yes &&
        Each.Pointer.isPointer() && !Call.scalesByZero() &&
        Call.At.Heap.isUnwritten(Call.At.Now, Each.Pointer, Call.bytes(Each)))
      Each.Writes = Truth::No;
}

/// False if no state was found that every method leaves as it is.
bool Interpreter::coverMethods(const Class &Of, State &Head) {
  Widening Covering(Heap, Algebra::asSymbol(Math.fresh(SymbolKind::Blurred)));
  for (unsigned Round = 0; Round != Limit.InstanceRounds; ++Round) {
    bool HasChanged = false;
    for (const FunctionId Id : Of.Methods) {
      if (Code.Functions[Id].isConstructor() ||
          endsObject(Code, Code.Functions[Id]))
        continue;
      const std::optional<Batch> Returned = rehearse(Of, Id, Head);
      if (!Returned)
        return false;
      for (const State &Each : *Returned)
        HasChanged |= Covering.cover(Head, Each);
    }
    if (!HasChanged)
      return true;
  }
  return false;
}

/// Whether a constructor has left anything that the methods could be held to.
static bool holdsMemory(Memory &Heap, const State &S, Value Self) {
  return llvm::any_of(Heap.object(S, Self.Region).Cells, [&](const Cell &Each) {
    return Each.Content.isPointer() &&
           (Heap.space(S, Each.Content) != Space::Unknown ||
            Heap.region(Each.Content.Region).Kind == RegionKind::Library);
  });
}

/// A method's reader knows a size by its field, not by a constructor's
/// parameter.
static void nameSizes(Memory &Heap, const State &S, Value Self,
                      const Class &Of) {
  for (const Member &Each : llvm::make_second_range(Of.Members)) {
    if (Each.Ty.Kind != TypeKind::Signed && Each.Ty.Kind != TypeKind::Unsigned)
      continue;
    const Value Held =
        Heap.peek(Heap.object(S, Self.Region), Each.Offset, Each.Ty.Bytes);
    if (const Symbol Size = Algebra::asSymbol(Held.Number);
        Size != 0 && Heap.Math.info(Size).Kind != SymbolKind::Derived)
      Heap.Math.info(Size).Name = Heap.Code.Fields[Each.Field].simpleName();
  }
}

/// A program that registers host memory may do so between any two methods.
static void forgetHostBuffers(Memory &Heap, State &S) {
  for (RegionId Id = 1; Id != Heap.nextRegion(); ++Id)
    if (const RegionKind Kind = Heap.region(Id).Kind;
        (Kind == RegionKind::Choice ||
         (Kind == RegionKind::Heap && S.Objects.find(Id))) &&
        Heap.space(S, Value::pointer(Id)) == Space::Host)
      Heap.edit(S, Id).Where = Space::Unknown;
}

bool Interpreter::construct(const Class &Of) {
  if (!isWhollySeen(Code, Of))
    return false;
  const Coverage Before = Covered;
  const llvm::scope_exit Restore([&] { Covered = Before; });
  State Empty = State::ofUnseenCaller();
  Instance = {.Object = Heap.allocate(Empty, {.Kind = RegionKind::Heap},
                                      std::nullopt, Heap.opaque()),
              .Parameter = 0,
              .StepsLeft = Limit.InstanceSteps};
  Batch Built;
  for (const FunctionId Id : Of.Methods) {
    const bool Copies = llvm::any_of(Of.Visitors, [&](const auto &Each) {
      return Each.second.contains(Id);
    });
    if (!Code.Functions[Id].isConstructor() || Copies)
      continue;
    std::optional<Batch> Returned = rehearse(Of, Id, Empty);
    if (!Returned)
      return false;
    if (llvm::none_of(*Returned,
                      [&](const State &S) {
                        return holdsMemory(Heap, S, Instance->Object);
                      }) &&
        Code.Functions[Id].Code->Parameters.size() == 1)
      continue;
    for (State &S : *Returned) {
      // A method may be meant for the objects of one constructor only.
      S.doubt({LossKind::UnseenCaller, Code.Functions[Id].First});
      Built.push_back(std::move(S));
    }
  }
  reduce(Heap, Built, Limit.Paths);
  if (llvm::none_of(Built,
                    [&](const State &S) {
                      return holdsMemory(Heap, S, Instance->Object);
                    }) ||
      !llvm::all_of(Built, [&](State &S) { return coverMethods(Of, S); }))
    return false;
  for (State &S : Built) {
    nameSizes(Heap, S, Instance->Object, Of);
    if (Code.RegistersMemory)
      forgetHostBuffers(Heap, S);
  }
  Instance->States = std::move(Built);
  Instance->StepsLeft.reset();
  return true;
}

} // namespace cublas_lint::flow
