// Integers as polynomials over symbols, so that `n*n*sizeof(float)` compares
// with `ld*(cols-1)+rows`. What is not polynomial becomes a derived symbol,
// which remembers its operation and can still be evaluated.
#ifndef CUBLAS_LINT_FLOW_DOMAINS_ALGEBRA_H
#define CUBLAS_LINT_FLOW_DOMAINS_ALGEBRA_H

#include "Flow/Domains/Loss.h"
#include "IR/Fold.h"
#include "IR/IR.h"
#include "IR/Limits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/SaveAndRestore.h"

#include <array>
#include <compare>
#include <deque>
#include <optional>
#include <tuple>

namespace cublas_lint::flow {

using Symbol = uint32_t;

/// Constant plus the interned Terms; equal polynomials have equal members.
struct Polynomial {
  int64_t Constant = 0;
  uint32_t Terms = 0;

  bool isConstant() const { return Terms == 0; }
  bool is(int64_t Value) const { return Terms == 0 && Constant == Value; }
  auto operator<=>(const Polynomial &) const = default;
};

enum class SymbolKind : uint8_t {
  Unknown, ///< Fixed by something unseen, such as a caller.
  Blurred, ///< Was known on each path, until a merge or an unknown call.
  Input,   ///< Chosen by whoever runs the program.
  Counter, ///< The turns that a loop has made.
  Pitch,
  Index,      ///< A result of amax or amin; A is the length searched.
  Workspace,  ///< The bytes that a heuristic asks for; A is their limit.
  Thread,     ///< threadIdx, on one axis.
  Block,      ///< blockIdx.
  LaunchSize, ///< blockDim or gridDim.
  Derived,
};

struct SymbolInfo {
  SymbolKind Kind = SymbolKind::Unknown;
  Opcode Op = Opcode::Stop;
  bool IsBlurred = false; ///< It is Blurred, or derived from such a symbol.
  bool IsOpaque = false;  ///< Derived, but not by integer arithmetic.
  /// Tells whether there are command-line arguments: often there are none.
  bool CountsArguments = false;
  /// It is an entry point's parameter, or a field that one sets.
  bool IsParameter = false;
  bool MayBeChecked = false; ///< Unseen code has been given it.
  /// Some join dropped a condition on it, so a new test of it may go a way that
  /// the joined paths had ruled out.
  bool WasForgotten = false;
  Loss Lost; ///< Why its value is not known.
  /// The region of the file that an input was read from, if any.
  uint32_t Stream = 0;
  Polynomial A, B;
  llvm::StringRef Name;

  bool isUncheckedParameter() const { return IsParameter && !MayBeChecked; }
};

struct Term {
  std::array<Symbol, Limits::Degree> Factors{}; ///< Descending, padded with 0.
  int64_t Coefficient = 0;

  llvm::ArrayRef<Symbol> factors() const;
  auto operator<=>(const Term &) const = default;
  friend llvm::hash_code
  hash_value(const Term &T) { // NOLINT(readability-identifier-naming)
    return llvm::hash_combine(llvm::hash_combine_range(T.Factors),
                              T.Coefficient);
  }
};

using TermList = llvm::SmallVector<Term, 8>;

class Algebra {
public:
  Algebra();

  /// What new symbols blame for being unknown. The interpreter keeps its place
  /// up to date.
  Loss Occasion{LossKind::Untracked};
  /// Sets the occasion's reason for as long as the result lives.
  [[nodiscard]] llvm::SaveAndRestore<LossKind> losing(LossKind Why) {
    return {Occasion.Why, Why};
  }
  /// That of the first symbol in P that has one.
  Loss lossOf(Polynomial P) const;

  Polynomial fresh(SymbolKind Kind, llvm::StringRef Name = {});
  static Polynomial of(Symbol S) { return {0, S | SingleSymbol}; }
  /// The symbol that P is exactly, or 0.
  static Symbol asSymbol(Polynomial P);
  SymbolInfo &info(Symbol S) { return Symbols[S].Info; }
  const SymbolInfo &info(Symbol S) const { return Symbols[S].Info; }
  /// Symbols made from now on are at least this.
  Symbol nextSymbol() const { return Symbols.size(); }

  Polynomial add(Polynomial A, Polynomial B);
  Polynomial sub(Polynomial A, Polynomial B) { return add(A, mul(B, {-1})); }
  Polynomial mul(Polynomial A, Polynomial B);
  Polynomial apply(Opcode Op, Polynomial A, Polynomial B);
  /// A symbol that is the same for the same operands, and otherwise unknown.
  Polynomial opaque(Opcode Op, Polynomial A, Polynomial B);
  std::optional<Polynomial> divideExactly(Polynomial P, int64_t Divisor);
  /// Replaces symbols, also inside derived ones.
  Polynomial
  substitute(Polynomial P,
             llvm::function_ref<std::optional<Polynomial>(Symbol)> Replacement);
  Polynomial substitute(Polynomial P, Symbol S, Polynomial With);

  llvm::ArrayRef<Term> terms(Polynomial P) const {
    return P.Terms & SingleSymbol ? Symbols[P.Terms & ~SingleSymbol].Alone
                                  : Lists[P.Terms].Terms;
  }
  /// The greatest common divisor of the coefficients; 0 for a constant.
  int64_t stride(Polynomial P) const {
    return P.Terms & SingleSymbol ? 1 : Lists[P.Terms].Stride;
  }
  /// Adds the symbols that P depends on, looking through derived ones.
  void leaves(Polynomial P, llvm::SmallVectorImpl<Symbol> &Found) const;
  bool mentions(Polynomial P, llvm::function_ref<bool(Symbol)> Matches) const;
  bool isBlurred(Polynomial P) const {
    return P.Terms & SingleSymbol ? info(P.Terms & ~SingleSymbol).IsBlurred
                                  : Lists[P.Terms].IsBlurred;
  }
  std::optional<int64_t>
  evaluate(Polynomial P, const llvm::DenseMap<Symbol, int64_t> &Values) const;
  std::string print(Polynomial P) const;

private:
  static constexpr uint32_t SingleSymbol = 1U << 31;

  struct SymbolEntry {
    SymbolInfo Info;
    Term Alone;
    uint8_t Depth = 0; ///< Of derivation.
  };
  struct List {
    llvm::ArrayRef<Term> Terms;
    int64_t Stride = 0;
    bool IsBlurred = false;
  };
  using Question = std::tuple<int64_t, int64_t, uint64_t, unsigned>;

  static Question question(Opcode Op, Polynomial A, Polynomial B,
                           bool IsOpaque = false);
  template <class Work> Polynomial remembered(Question Asked, Work Answer);
  Polynomial newSymbol(const SymbolInfo &Info, uint8_t Depth);
  Polynomial multiplyOut(Polynomial A, Polynomial B);
  std::optional<Polynomial> intern(int64_t Constant, TermList Terms);
  Polynomial derive(Opcode Op, Polynomial A, Polynomial B, bool IsOpaque);
  std::optional<Polynomial> simplify(Opcode Op, Polynomial A, Polynomial B);
  std::string printSymbol(Symbol S) const;

  std::deque<SymbolEntry> Symbols;
  llvm::BumpPtrAllocator TermStorage;
  std::vector<List> Lists;
  llvm::DenseMap<llvm::ArrayRef<Term>, uint32_t> ListIds;
  llvm::DenseMap<Question, Symbol> Derived;
  /// Paths and turns of a loop repeat the same arithmetic.
  llvm::DenseMap<Question, Polynomial> Answers;
};

} // namespace cublas_lint::flow

#endif
