#include "Flow/Domains/Solver.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>
#include <random>

namespace cublas_lint::flow {
namespace {

using SymbolList = llvm::SmallVector<Symbol, 8>;
using Assignment = llvm::DenseMap<Symbol, int64_t>;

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

class ExampleSearch {
public:
  ExampleSearch(Algebra &Math, const Conditions &Path, Polynomial Difference,
                llvm::ArrayRef<Symbol> Counters)
      : Math(Math), Path(Path), Difference(Difference), Counters(Counters) {
    Math.leaves(Difference, Chosen);
  }

  std::optional<Assignment> run() {
    if (mixesStreams() || !gatherRelatedBounds())
      return std::nullopt;
    // Inputs first, as they bound the counters.
    llvm::sort(Chosen, [&](Symbol A, Symbol B) {
      return std::pair(isCounter(A), A) < std::pair(isCounter(B), B);
    });
    for (unsigned Round = 0; Round != Limit.Samples; ++Round) {
      Values.clear();
      for (const Symbol S : Chosen)
        if (const std::optional<int64_t> Value =
                isCounter(S) ? chooseTurn(S) : chooseInput(S, Round))
          Values[S] = *Value;
      if (Values.size() == Chosen.size() && satisfiesBounds() &&
          Math.evaluate(Difference, Values) > 0)
        return Values;
    }
    return std::nullopt;
  }

private:
  bool isCounter(Symbol S) const { return llvm::is_contained(Counters, S); }
  bool isFree(Symbol S) const {
    return isCounter(S) || Math.info(S).Kind == SymbolKind::Input;
  }

  /// The files of a data set are made to agree, with each other and with the
  /// command line.
  bool mixesStreams() const {
    return !llvm::all_equal(
        llvm::map_range(llvm::make_filter_range(
                            Chosen, [&](Symbol S) { return !isCounter(S); }),
                        [&](Symbol S) { return Math.info(S).Stream; }));
  }

  /// False if some symbol that matters is not ours to choose.
  bool gatherRelatedBounds() {
    // NOLINTNEXTLINE(modernize-loop-convert): the body adds to Chosen.
    for (size_t Next = 0; Next != Chosen.size(); ++Next) {
      const Symbol S = Chosen[Next];
      if (!isFree(S) || Chosen.size() > Limit.ExampleSymbols)
        return false;
      for (const Conditions::Bound &B : Path.bounds())
        if (!llvm::is_contained(Related, &B) &&
            Math.mentions({0, B.Terms},
                          [&](Symbol Each) { return Each == S; })) {
          Related.push_back(&B);
          Math.leaves({0, B.Terms}, Chosen);
        }
    }
    return true;
  }

  /// Bounds with a symbol that has no value yet are left for later.
  bool satisfiesBounds() const {
    return llvm::all_of(Related, [&](const Conditions::Bound *B) {
      const std::optional<int64_t> Value = Math.evaluate({0, B->Terms}, Values);
      return Value ? B->admits(*Value) : Values.size() < Chosen.size();
    });
  }

  std::optional<int64_t> chooseInput(Symbol S, unsigned Round) {
    // Small first, to read well; then sizes that pass tests of divisibility.
    static constexpr std::array<int64_t, 4> Units{1, 4, 32, 256};
    const Range Allowed = Path.range(Math, Algebra::of(S));
    const int64_t Value = Units[Round * Units.size() / Limit.Samples] *
                          static_cast<int64_t>(2 + Random() % 5);
    if (Allowed.contains(Value))
      return Value;
    return Value > Allowed.High ? Allowed.High
                                : fold(Opcode::Add, Allowed.Low,
                                       static_cast<int64_t>(Random() % 5));
  }

  /// The first or the last turn. A loop with no known last turn gives none.
  std::optional<int64_t> chooseTurn(Symbol S) {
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
    if (Random() % 4 == 0)
      return First;
    while (Last + 1 < Past) {
      const int64_t Middle = std::midpoint(Last, Past);
      (Admits(Middle) ? Last : Past) = Middle;
    }
    return Last;
  }

  Algebra &Math;
  const Conditions &Path;
  Polynomial Difference;
  llvm::ArrayRef<Symbol> Counters;
  SymbolList Chosen;
  llvm::SmallVector<const Conditions::Bound *> Related;
  Assignment Values;
  std::minstd_rand
      Random; // NOLINT(bugprone-random-generator-seed): findings must repeat.
};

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
      ExampleSearch(Math, Path, Difference, Counters).run();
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
