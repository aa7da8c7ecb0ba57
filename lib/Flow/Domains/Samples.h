// Draws values for symbols that satisfy a path's conditions. The draws are the
// same in every run, so that findings repeat.
#ifndef CUBLAS_LINT_FLOW_DOMAINS_SAMPLES_H
#define CUBLAS_LINT_FLOW_DOMAINS_SAMPLES_H

#include "Flow/Domains/Conditions.h"

#include <random>

namespace cublas_lint::flow {

using Assignment = llvm::DenseMap<Symbol, int64_t>;

class Samples {
public:
  /// Counters are those of the loops that are running.
  Samples(Algebra &Math, const Conditions &Path,
          llvm::ArrayRef<Symbol> Counters)
      : Math(Math), Path(Path), Counters(Counters) {}

  /// Takes the symbols to choose: those of About, and all that conditions tie
  /// to them. False if one is neither free nor a counter.
  bool gather(llvm::ArrayRef<Polynomial> About,
              llvm::function_ref<bool(Symbol)> IsFree);
  llvm::ArrayRef<Symbol> symbols() const { return Chosen; }
  llvm::ArrayRef<const Conditions::Bound *> bounds() const { return Related; }

  enum class Turns : uint8_t { Last, FirstOrLast };
  /// Size proposes a value for each free symbol. Empty if they do not satisfy
  /// the conditions, or if a loop has no last turn.
  std::optional<Assignment> draw(llvm::function_ref<int64_t(Symbol)> Size,
                                 Turns Which);
  /// From 0 to Count - 1.
  int64_t pick(unsigned Count) {
    return static_cast<int64_t>(Random() % Count);
  }

private:
  bool isCounter(Symbol S) const { return llvm::is_contained(Counters, S); }
  bool satisfiesBounds() const;
  std::optional<int64_t> nearestAllowed(Symbol S, int64_t Value);
  std::optional<int64_t> chooseTurn(Symbol S, Turns Which);

  Algebra &Math;
  const Conditions &Path;
  llvm::ArrayRef<Symbol> Counters;
  llvm::SmallVector<Symbol, 8> Chosen;
  llvm::SmallVector<const Conditions::Bound *> Related;
  Assignment Values;
  std::minstd_rand Random; // NOLINT(bugprone-random-generator-seed)
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_SAMPLES_H
