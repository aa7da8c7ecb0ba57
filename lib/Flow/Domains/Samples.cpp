#include "Flow/Domains/Samples.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cublas_lint::flow {

bool Samples::gather(llvm::ArrayRef<Polynomial> About,
                     llvm::function_ref<bool(Symbol)> IsFree) {
  for (const Polynomial Each : About)
    Math.leaves(Each, Chosen);
  // NOLINTNEXTLINE(modernize-loop-convert): the body adds to Chosen.
  for (size_t Next = 0; Next != Chosen.size(); ++Next) {
    const Symbol S = Chosen[Next];
    if (!(isCounter(S) || IsFree(S)) || Chosen.size() > Limit.ExampleSymbols)
      return false;
    for (const Conditions::Bound &B : Path.bounds())
      if (!llvm::is_contained(Related, &B) &&
          Math.mentions({0, B.Terms}, [&](Symbol Each) { return Each == S; })) {
        Related.push_back(&B);
        Math.leaves({0, B.Terms}, Chosen);
      }
  }
  // Counters last, as the others bound them.
  llvm::sort(Chosen, [&](Symbol A, Symbol B) {
    return std::pair(isCounter(A), A) < std::pair(isCounter(B), B);
  });
  return true;
}

std::optional<Assignment>
Samples::draw(llvm::function_ref<int64_t(Symbol)> Size, Turns Which) {
  Values.clear();
  for (const Symbol S : Chosen)
    if (const std::optional<int64_t> Value =
            isCounter(S) ? chooseTurn(S, Which) : nearestAllowed(S, Size(S)))
      Values[S] = *Value;
  return Values.size() == Chosen.size() && satisfiesBounds()
             ? std::optional(Values)
             : std::nullopt;
}

/// Bounds with a symbol that has no value yet are left for later.
bool Samples::satisfiesBounds() const {
  return llvm::all_of(Related, [&](const Conditions::Bound *B) {
    const std::optional<int64_t> Value = Math.evaluate({0, B->Terms}, Values);
    return Value ? B->admits(*Value) : Values.size() < Chosen.size();
  });
}

std::optional<int64_t> Samples::nearestAllowed(Symbol S, int64_t Value) {
  const Range Allowed = Path.range(Math, Algebra::of(S));
  if (Allowed.contains(Value))
    return Value;
  return Value > Allowed.High ? Allowed.High
                              : fold(Opcode::Add, Allowed.Low, pick(5));
}

std::optional<int64_t> Samples::chooseTurn(Symbol S, Turns Which) {
  const auto Admits = [&](int64_t Turn) {
    Values[S] = Turn;
    const bool Result = satisfiesBounds();
    Values.erase(S);
    return Result;
  };
  const int64_t First = Path.range(Math, Algebra::of(S)).Low;
  int64_t Last = First;
  int64_t Past = int64_t{1} << 31;
  if (Admits(Past))
    return std::nullopt;
  if (Which == Turns::FirstOrLast && pick(4) == 0)
    return First;
  while (Last + 1 < Past) {
    const int64_t Middle = std::midpoint(Last, Past);
    (Admits(Middle) ? Last : Past) = Middle;
  }
  return Last;
}

} // namespace cublas_lint::flow
