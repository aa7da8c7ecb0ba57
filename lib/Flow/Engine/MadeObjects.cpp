// Gives a function that nothing is seen to call the struct that its maker
// builds (see Makers.h), as in this program, for any arguments:
//
//   layer l = make_dense(...);
//   ...
//   l.forward(l, ...);
//
// Anyone may change a struct in between, so only what ties the sizes to the
// GPU's buffers is kept.
#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/Interpreter.h"
#include "Flow/Engine/Merge.h"
#include "Flow/Link/Makers.h"

#include "llvm/ADT/ScopeExit.h"

namespace cublas_lint::flow {

/// The struct whose field at Offset holds the function's address.
static std::optional<Value> holderOf(const State &S, FunctionId Stored,
                                     int64_t Offset) {
  std::optional<Value> Holder;
  S.Objects.forEach([&](RegionId Id, const Object &Contents) {
    if (!Contents.Freed && !Contents.IsMany &&
        llvm::any_of(Contents.Cells, [&](const Cell &Each) {
          return Each.Offset == Offset &&
                 Each.Content.Kind == ValueKind::Function &&
                 Each.Content.Number.is(Stored);
        }))
      Holder = Value::pointer(Id);
  });
  return Holder;
}

/// A constant may be a placeholder, so it lasts only in a field that is
/// Settled.
static bool lasts(Memory &Heap, const State &S, Value Held, bool IsSettled) {
  if (Held.isInteger())
    return IsSettled || !Held.Number.isConstant();
  if (!Held.isPointer())
    return false;
  const std::optional<Polynomial> Bytes = Heap.sizeFromStart(S, Held);
  return Heap.space(S, Held) != Space::Host && Bytes &&
         (IsSettled || !Bytes->isConstant());
}

/// A number that is not kept may say how large a buffer is that is kept, as a
/// capacity does. So a caller is not free to choose it.
static Value lostNumber(Algebra &Math) {
  const auto Blame = Math.losing(LossKind::Untracked);
  return Value::integer(Math.fresh(SymbolKind::Blurred));
}

/// False if no buffer is left.
bool Interpreter::keepSizes(const Class &Of, State &S) {
  const auto Blame = Math.losing(LossKind::UnseenCaller);
  const Value Self = Instance->Object;
  llvm::SmallVector<Cell> Kept;
  for (const auto &[Field, Each] : Of.Members) {
    const bool IsSettled =
        Code.seesAllUses(Code.Fields[Field]) && Of.Writers.contains(Field) &&
        llvm::all_of(Of.Writers.at(Field), [&](FunctionId Id) {
          return Covered.Entered.contains(Id);
        });
    if (Each.Ty.Bytes <= 0)
      continue;
    const Value Held =
        Heap.peek(Heap.object(S, Self.Region), Each.Offset, Each.Ty.Bytes);
    if (lasts(Heap, S, Held, IsSettled))
      Kept.push_back({Each.Offset, Each.Ty.Bytes, Held});
    else if (Held.isInteger() && !Each.Ty.isPointer())
      Kept.push_back({Each.Offset, Each.Ty.Bytes, lostNumber(Math)});
  }
  S.Result = {};
  Heap.clobber(S, Self, {.Keeps = false, .Leaves = SymbolKind::Unknown});
  endVisit(S);
  for (const Cell &Each : Kept)
    Heap.put(S, Heap.edit(S, Self.Region), Each);
  return llvm::any_of(
      Kept, [](const Cell &Each) { return Each.Content.isPointer(); });
}

bool Interpreter::make(FunctionId Maker, FunctionId Stored) {
  const std::optional<Binding> Tie =
      bindingOf(Whole.Layouts, Code.Functions[Maker], Stored, Code);
  if (!Tie)
    return false;
  const Coverage Before = std::exchange(Covered, Coverage());
  const llvm::scope_exit Restore([&] { Covered = Before; });
  Instance = {.States = {State::ofUnseenCaller()},
              .StepsLeft = Limit.InstanceSteps};
  Batch Returned = start(Maker);
  if (IsAborted || ranOutOfSteps())
    return false;
  Batch Built;
  for (State &S : Returned) {
    const std::optional<Value> Holder = holderOf(S, Stored, Tie->Offset);
    if (Holder && Instance->Object.isUndefined())
      Instance->Object = *Holder;
    if (Holder == Instance->Object && keepSizes(*Tie->Of, S))
      Built.push_back(std::move(S));
  }
  // Its options add buffers, but those that it always makes are checked once.
  reduce(Heap, Built, 1);
  Instance->States = std::move(Built);
  Instance->Parameter = Tie->Parameter;
  Instance->StepsLeft.reset();
  return !Instance->States.empty();
}

} // namespace cublas_lint::flow
