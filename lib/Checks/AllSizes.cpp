#include "Checks/AllSizes.h"

namespace cublas_lint::checks {

using flow::Algebra;
using flow::Assignment;
using flow::Symbol;

/// A join may have dropped a test of it, which only adds to the choices.
static bool isCallersChoice(const Algebra &Math, Symbol Size) {
  const flow::SymbolInfo &Info = Math.info(Size);
  return Info.Lost.Why == flow::LossKind::UnseenCaller && !Info.IsBlurred &&
         !Info.MayBeChecked;
}

/// A quotient of 0 stands for a size that is empty, or that has one step.
static bool hasEmptyQuotient(const Algebra &Math, Polynomial Size,
                             const Assignment &Values) {
  for (const flow::Term &Each : Math.terms(Size))
    for (const Symbol Factor : Each.factors())
      if (const flow::SymbolInfo &Info = Math.info(Factor);
          Info.Kind == flow::SymbolKind::Derived &&
          ((Info.Op == flow::Opcode::Div &&
            Math.evaluate(Algebra::of(Factor), Values) < 1) ||
           hasEmptyQuotient(Math, Info.A, Values)))
        return true;
  return false;
}

bool tiesSizes(const Algebra &Math, const flow::Conditions::Bound &Test) {
  const llvm::ArrayRef<flow::Term> Parts = Math.terms({0, Test.Terms});
  const bool Rises = Parts.front().Coefficient > 0;
  llvm::SmallVector<Symbol> Sizes;
  Math.leaves({0, Test.Terms}, Sizes);
  return Sizes.size() > 1 &&
         (llvm::any_of(Parts,
                       [&](const flow::Term &Each) {
                         return (Each.Coefficient > 0) != Rises;
                       }) ||
          (Rises ? Test.Values.High != INT64_MAX
                 : Test.Values.Low != INT64_MIN));
}

/// Whether the path is meant for some sizes only. A loop's test is no such tie.
static bool comparesSizes(CublasCall &Call, const flow::Samples &Tries) {
  const Algebra &Math = Call.At.Heap.Math;
  return llvm::any_of(Tries.bounds(), [&](const flow::Conditions::Bound *Each) {
    return tiesSizes(Math, *Each) &&
           !Math.mentions({0, Each->Terms}, [&](Symbol Size) {
             return llvm::is_contained(Call.At.Counters, Size);
           });
  });
}

/// The smallest choice tried, if each makes one of the Excesses positive.
/// Choices that make Tie zero are left out.
static std::optional<Assignment>
alwaysExceeds(CublasCall &Call, llvm::ArrayRef<Polynomial> Excesses,
              Polynomial Tie, llvm::function_ref<bool(Symbol)> IsFree) {
  Algebra &Math = Call.At.Heap.Math;
  flow::Samples Tries(Math, Call.Assumed, Call.At.Counters);
  if (Call.At.IsSpeculative || Call.Assumed.isIncomplete() ||
      !Tries.gather(Excesses, IsFree) || Tries.symbols().empty() ||
      comparesSizes(Call, Tries))
    return std::nullopt;
  std::optional<Assignment> Smallest;
  unsigned Judged = 0;
  // The conditions and the quotients may leave few of the draws.
  for (unsigned Round = 0; Judged != flow::Limit.Samples; ++Round) {
    if (Round > (Judged + 4) * flow::Limit.DrawsPerSample)
      return std::nullopt;
    const Symbol Large = Tries.symbols()[Round / 4 % Tries.symbols().size()];
    const auto Size = [&](Symbol Each) -> int64_t {
      switch (Round % 4) {
      case 0:
        return Each == Large ? 1 << 20 : 2 << Tries.pick(2);
      case 1:
        return 2 << Tries.pick(8);
      case 2:
        return 2 + Tries.pick(2 << Tries.pick(8));
      default:
        return 2 + Tries.pick(4);
      }
    };
    const std::optional<Assignment> Values =
        Tries.draw(Size, flow::Samples::Turns::Last);
    if (!Values || Math.evaluate(Tie, *Values) == 0 ||
        llvm::any_of(Excesses, [&](Polynomial Each) {
          return hasEmptyQuotient(Math, Each, *Values);
        }))
      continue;
    if (llvm::none_of(Excesses, [&](Polynomial Each) {
          return Math.evaluate(Each, *Values) > 0;
        }))
      return std::nullopt;
    ++Judged;
    if (!Smallest ||
        llvm::sum_of(Values->values()) < llvm::sum_of(Smallest->values()))
      Smallest = Values;
  }
  return Smallest;
}

std::optional<Assignment> overrunsForAllSizes(CublasCall &Call,
                                              const Access &Operand,
                                              Polynomial End, Polynomial Size) {
  Algebra &Math = Call.At.Heap.Math;
  const auto Number = [&](const api::Formula *Node) {
    return Call.Assumed.resolve(Math, Call.number(Node).value_or(Polynomial()));
  };
  if (Size.isConstant())
    return std::nullopt;
  // A step that only a caller gives is usually that of packed data.
  llvm::SmallVector<Symbol> Counts;
  Math.leaves(Size, Counts);
  for (const api::Formula *Each :
       {Operand.Shape->Rows, Operand.Shape->Columns, Operand.Shape->BatchCount})
    Math.leaves(Number(Each), Counts);
  for (const api::Formula *Step :
       {Operand.Shape->Leading, Operand.Shape->BatchStride})
    if (Math.mentions(Number(Step), [&](Symbol Each) {
          return !llvm::is_contained(Counts, Each);
        }))
      return std::nullopt;
  return alwaysExceeds(Call, Math.sub(End, Size), {1}, [&](Symbol Each) {
    return isCallersChoice(Math, Each) && Math.info(Each).IsParameter;
  });
}

bool failsUnlessEqual(CublasCall &Call, Polynomial A, Polynomial B) {
  flow::Memory &Heap = Call.At.Heap;
  Algebra &Math = Heap.Math;
  const auto IsFree = [&](Symbol Each) { return isCallersChoice(Math, Each); };
  llvm::SmallVector<Polynomial> Excesses;
  const auto Add = [&](std::optional<Polynomial> Need,
                       std::optional<Polynomial> Have) {
    if (!Need || !Have || Have->isConstant())
      return;
    const Polynomial Excess =
        Call.Assumed.resolve(Math, Math.sub(*Need, *Have));
    if (flow::Samples(Math, Call.Assumed, Call.At.Counters)
            .gather(Excess, IsFree))
      Excesses.push_back(Excess);
  };
  for (const Access &Each : Call.Accesses) {
    if (Each.Used != Truth::Yes || Each.IsTable || !Each.Shape->IsMatrix ||
        !Each.Shape->IsDense)
      continue;
    Add(Call.number(Each.Shape->Rows), Call.number(Each.Shape->Leading));
    if (Each.Pointer.isPointer() && Call.bytes(Each))
      Add(Math.add(Each.Pointer.Number, *Call.bytes(Each)),
          Heap.object(Call.At.Now, Each.Pointer.Region).Bytes);
  }
  return alwaysExceeds(Call, Excesses, Math.sub(A, B), IsFree).has_value();
}

} // namespace cublas_lint::checks
