#include "Flow/Domains/Solver.h"

#include "Flow/Domains/Samples.h"

#include "llvm/ADT/STLExtras.h"

namespace cublas_lint::flow {
namespace {

using SymbolList = llvm::SmallVector<Symbol, 8>;

/// The sign of P wherever each symbol is at least its floor, if shifting the
/// symbols there leaves coefficients of one sign.
Truth isPositive(Algebra &Math, Polynomial P,
                 llvm::function_ref<int64_t(Symbol)> Floor) {
  SymbolList Factors;
  for (const Term &T : Math.terms(P))
    for (const Symbol S : T.factors())
      if (!llvm::is_contained(Factors, S))
        Factors.push_back(S);
  if (llvm::any_of(Factors, [&](Symbol S) { return Floor(S) == INT64_MIN; }))
    return Truth::Maybe;
  const Polynomial Shifted = Math.substitute(P, [&](Symbol S) {
    return llvm::is_contained(Factors, S)
               ? std::optional(Math.add(Algebra::of(S), {Floor(S)}))
               : std::nullopt;
  });
  const bool Positive = Shifted.Constant > 0;
  const bool Agrees = llvm::all_of(Math.terms(Shifted), [&](const Term &T) {
    return (T.Coefficient > 0) == Positive &&
           llvm::all_of(T.factors(), [&](Symbol S) {
             return llvm::is_contained(Factors, S);
           });
  });
  return Agrees ? truth(Positive) : Truth::Maybe;
}

/// Inputs and turns of loops for which P is positive.
std::optional<Assignment> findExample(Algebra &Math, const Conditions &Path,
                                      Polynomial P,
                                      llvm::ArrayRef<Symbol> Counters) {
  // The files of a data set are made to agree, with each other and with the
  // command line.
  SymbolList Inputs;
  Math.leaves(P, Inputs);
  llvm::erase_if(Inputs,
                 [&](Symbol S) { return llvm::is_contained(Counters, S); });
  Samples Tries(Math, Path, Counters);
  if (!llvm::all_equal(llvm::map_range(
          Inputs, [&](Symbol S) { return Math.info(S).Stream; })) ||
      !Tries.gather(
          P, [&](Symbol S) { return Math.info(S).Kind == SymbolKind::Input; }))
    return std::nullopt;
  for (unsigned Round = 0; Round != Limit.Samples; ++Round) {
    // Small first, to read well; then sizes that pass tests of divisibility.
    static constexpr std::array<int64_t, 4> Units{1, 4, 32, 256};
    const int64_t Unit = Units[Round * Units.size() / Limit.Samples];
    std::optional<Assignment> Values =
        Tries.draw([&](Symbol) { return Unit * (2 + Tries.pick(5)); },
                   Samples::Turns::FirstOrLast);
    if (Values && Math.evaluate(P, *Values) > 0)
      return Values;
  }
  return std::nullopt;
}

/// The counter's value on the last turn, if the only test of it is a loop's
/// `Counter + Rest <= High`.
std::optional<Polynomial> lastTurn(Algebra &Math, const Conditions &Path,
                                   Symbol Counter) {
  const auto IsCounter = [&](Symbol Each) { return Each == Counter; };
  std::optional<Polynomial> Last;
  for (const Conditions::Bound &Each : Path.bounds()) {
    const Polynomial Tested{0, Each.Terms};
    if (!Math.mentions(Tested, IsCounter))
      continue;
    const Polynomial Rest = Math.substitute(Tested, Counter, {});
    const bool Rises = Tested == Math.add(Rest, Algebra::of(Counter));
    const int64_t Bound = Rises ? Each.Values.High : Each.Values.Low;
    if (Last || !Each.Excluded.empty() || Rest.isConstant() ||
        Bound == INT64_MIN || Bound == INT64_MAX ||
        (!Rises && Tested != Math.sub(Rest, Algebra::of(Counter))))
      return std::nullopt;
    Last = Rises ? Math.sub({Bound}, Rest) : Math.sub(Rest, {Bound});
  }
  return Last;
}

/// For sizes that are divided or rounded, such as `n - n/2`, whose sign the
/// coefficients do not show: whether P is positive for small and large ones
/// alike.
bool isPositiveForAllSizes(Algebra &Math, const Conditions &Path,
                           Polynomial P) {
  static constexpr std::array<int64_t, 10> Sizes{2,  3,   4,    7,    32,
                                                 33, 256, 1000, 4096, 1 << 17};
  SymbolList Leaves;
  Math.leaves(P, Leaves);
  bool IsAllowed = false;
  // Each symbol takes each size, beside equal ones and different ones.
  for (size_t Turn = 0; Turn != Sizes.size() * Sizes.size(); ++Turn) {
    Assignment Values;
    for (const auto [Index, Each] : llvm::enumerate(Leaves))
      Values[Each] =
          Sizes[(Turn + (Index * (Turn / Sizes.size()))) % Sizes.size()];
    if (Math.evaluate(P, Values).value_or(0) <= 0)
      return false;
    IsAllowed |= llvm::all_of(Values, [&](const auto &Each) {
      return Path.range(Math, Algebra::of(Each.first)).contains(Each.second);
    });
  }
  return IsAllowed;
}

} // namespace

Excess exceeds(Algebra &Math, const Conditions &Path, Polynomial Need,
               Polynomial Have, llvm::ArrayRef<Symbol> Counters) {
  Need = Path.resolve(Math, Need);
  Have = Path.resolve(Math, Have);
  const Polynomial Difference = Math.sub(Need, Have);
  if (Difference.isConstant())
    return {truth(Difference.Constant > 0)};
  const Range Values = Path.range(Math, Difference);
  if (Values.High <= 0)
    return {Truth::No};

  // What makes up both sides is a dimension: a program is not written for
  // dimensions of 0 or 1 alone.
  const auto IsIn = [&](Polynomial P, Symbol S) {
    return Math.mentions(P, [&](Symbol Each) { return Each == S; });
  };
  const auto IsDimension = [&](Symbol S) {
    return IsIn(Need, S) && IsIn(Have, S) &&
           Math.info(S).Kind != SymbolKind::Counter;
  };
  const auto Floor = [&](Symbol S, int64_t OfDimension) {
    const Range Known = Path.range(Math, Algebra::of(S));
    return IsDimension(S)
               ? std::max(Known.Low, std::min(OfDimension, Known.High))
               : Known.Low;
  };
  if (isPositive(Math, Difference, [&](Symbol S) { return Floor(S, 1); }) ==
      Truth::No)
    return {Truth::No};
  if (isPositive(Math, Difference, [&](Symbol S) {
        return IsDimension(S) ? Floor(S, 2) : INT64_MIN;
      }) == Truth::Yes)
    return {Truth::Yes};

  // No example can choose a caller's sizes, so these hold for all of them.
  const auto IsChosenOtherwise = [&](Symbol S) {
    return Math.info(S).Lost.Why != LossKind::UnseenCaller;
  };
  if (!Math.mentions(Difference, IsChosenOtherwise) && Counters.empty() &&
      (Values.Low > 0 || isPositive(Math, Difference, [&](Symbol S) {
                           return Floor(S, 2);
                         }) == Truth::Yes))
    return {.Exceeds = Truth::Yes, .RestsOnTests = true};
  SymbolList Sizes;
  Math.leaves(Difference, Sizes);
  if (llvm::none_of(Sizes, IsChosenOtherwise) &&
      llvm::all_of(Sizes, IsDimension) &&
      isPositiveForAllSizes(Math, Path, Difference))
    return {.Exceeds = Truth::Yes, .RestsOnTests = true};
  for (const Symbol Each : Counters) {
    const std::optional<Polynomial> Last =
        IsIn(Difference, Each) ? lastTurn(Math, Path, Each) : std::nullopt;
    if (Last && !Math.mentions(*Last, IsChosenOtherwise) &&
        exceeds(Math, Path, Math.substitute(Need, Each, *Last),
                Math.substitute(Have, Each, *Last), {})
            .isCertain())
      return {.Exceeds = Truth::Yes, .Counter = Each, .Turn = *Last};
  }
  // Against a fixed size, an input that is too large is the user's mistake.
  const auto HasInput = [&](Polynomial P) {
    return Math.mentions(
        P, [&](Symbol S) { return Math.info(S).Kind == SymbolKind::Input; });
  };
  if (HasInput(Need) != HasInput(Have) ||
      (HasInput(Need) && Path.isIncomplete()))
    return {};
  std::optional<Assignment> Example =
      findExample(Math, Path, Difference, Counters);
  if (!Example)
    return {};
  const bool ChoosesInput = llvm::any_of(*Example, [&](const auto &Entry) {
    return !llvm::is_contained(Counters, Entry.first);
  });
  return ChoosesInput && !HasInput(Need)
             ? Excess()
             : Excess{Truth::Yes, std::move(*Example)};
}

} // namespace cublas_lint::flow
