#include "Flow/Domains/Algebra.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace cublas_lint::flow {

llvm::ArrayRef<Symbol> Term::factors() const {
  return {Factors.begin(), llvm::find(Factors, 0)};
}

Algebra::Algebra() : Symbols(1), Lists(1) {}

Polynomial Algebra::newSymbol(const SymbolInfo &Info, uint8_t Depth) {
  const Symbol Made = nextSymbol();
  Symbols.push_back({Info, {{Made}, 1}, Depth});
  return of(Made);
}

Polynomial Algebra::fresh(SymbolKind Kind, llvm::StringRef Name) {
  Loss Lost;
  if (Kind == SymbolKind::Unknown || Kind == SymbolKind::Blurred)
    Lost = Occasion;
  if (Kind == SymbolKind::Blurred && !Lost)
    Lost.Why = LossKind::Untracked;
  return newSymbol({.Kind = Kind,
                    .IsBlurred = Kind == SymbolKind::Blurred,
                    .Lost = Lost,
                    .Name = Name},
                   0);
}

Loss Algebra::lossOf(Polynomial P) const {
  Loss First;
  mentions(P,
           [&](Symbol S) { return static_cast<bool>(First = info(S).Lost); });
  return First;
}

Symbol Algebra::asSymbol(Polynomial P) {
  return P.Constant == 0 && (P.Terms & SingleSymbol) ? P.Terms & ~SingleSymbol
                                                     : 0;
}

Algebra::Question Algebra::question(Opcode Op, Polynomial A, Polynomial B,
                                    bool IsOpaque) {
  return {A.Constant, B.Constant, llvm::Make_64(A.Terms, B.Terms),
          (2U * llvm::to_underlying(Op)) + IsOpaque};
}

template <class Work>
Polynomial Algebra::remembered(Question Asked, Work Answer) {
  if (const auto Found = Answers.find(Asked); Found != Answers.end())
    return Found->second;
  const Polynomial Result = Answer();
  Answers.try_emplace(Asked, Result);
  return Result;
}

std::optional<Polynomial> Algebra::intern(int64_t Constant, TermList Terms) {
  llvm::sort(Terms);
  TermList Sum;
  for (const Term &Next : Terms) {
    if (Sum.empty() || Sum.back().Factors != Next.Factors)
      Sum.push_back(Next);
    else if (llvm::AddOverflow(Sum.back().Coefficient, Next.Coefficient,
                               Sum.back().Coefficient))
      return std::nullopt;
  }
  llvm::erase_if(Sum, [](const Term &T) { return T.Coefficient == 0; });
  if (Sum.empty())
    return Polynomial{Constant};
  if (Sum.size() > Limit.Terms || llvm::any_of(Sum, [](const Term &T) {
        return T.Coefficient == INT64_MIN;
      }))
    return std::nullopt;
  if (Sum.size() == 1 && Sum[0].Coefficient == 1 && Sum[0].Factors[1] == 0)
    return Polynomial{Constant, Sum[0].Factors[0] | SingleSymbol};
  if (const auto Found = ListIds.find(Sum); Found != ListIds.end())
    return Polynomial{Constant, Found->second};
  List Made{llvm::ArrayRef(Sum).copy(TermStorage)};
  for (const Term &T : Sum) {
    Made.Stride = std::gcd(Made.Stride, T.Coefficient);
    for (const Symbol S : T.factors())
      Made.IsBlurred |= info(S).IsBlurred;
  }
  const auto Id = static_cast<uint32_t>(Lists.size());
  ListIds[Made.Terms] = Id;
  Lists.push_back(Made);
  return Polynomial{Constant, Id};
}

Polynomial Algebra::add(Polynomial A, Polynomial B) {
  const std::optional<int64_t> Constant =
      fold(Opcode::Add, A.Constant, B.Constant);
  if (!Constant)
    return opaque(Opcode::Add, A, B);
  if (A.isConstant() || B.isConstant())
    return {*Constant, A.Terms | B.Terms};
  return remembered(question(Opcode::Add, A, B), [&] {
    TermList Both(terms(A));
    llvm::append_range(Both, terms(B));
    const std::optional<Polynomial> Sum = intern(*Constant, std::move(Both));
    return Sum ? *Sum : opaque(Opcode::Add, A, B);
  });
}

static std::optional<Term> multiply(const Term &A, const Term &B) {
  Term Product;
  if (A.factors().size() + B.factors().size() > Limits::Degree ||
      llvm::MulOverflow(A.Coefficient, B.Coefficient, Product.Coefficient))
    return std::nullopt;
  std::ranges::merge(A.factors(), B.factors(), Product.Factors.begin(),
                     std::greater());
  return Product;
}

Polynomial Algebra::mul(Polynomial A, Polynomial B) {
  if (A.is(1) || B.is(1))
    return A.is(1) ? B : A;
  if (A.isConstant() && B.isConstant())
    return apply(Opcode::Mul, A, B);
  return remembered(question(Opcode::Mul, A, B),
                    [&] { return multiplyOut(A, B); });
}

Polynomial Algebra::multiplyOut(Polynomial A, Polynomial B) {
  const std::optional<int64_t> Constant =
      fold(Opcode::Mul, A.Constant, B.Constant);
  if (!Constant)
    return opaque(Opcode::Mul, A, B);
  TermList Left(terms(A));
  TermList Right(terms(B));
  TermList Products;
  Left.push_back({{}, A.Constant});
  Right.push_back({{}, B.Constant});
  for (const Term &L : Left)
    for (const Term &R : Right) {
      const std::optional<Term> Product = multiply(L, R);
      if (!Product)
        return opaque(Opcode::Mul, A, B);
      if (Product->Factors[0])
        Products.push_back(*Product);
    }
  const std::optional<Polynomial> Result =
      intern(*Constant, std::move(Products));
  return Result ? *Result : opaque(Opcode::Mul, A, B);
}

std::optional<Polynomial> Algebra::divideExactly(Polynomial P,
                                                 int64_t Divisor) {
  if (fold(Opcode::Rem, P.Constant, Divisor) != 0 || stride(P) % Divisor != 0)
    return std::nullopt;
  return remembered(question(Opcode::Div, P, {Divisor}), [&] {
    TermList Terms(terms(P));
    for (Term &T : Terms)
      T.Coefficient /= Divisor;
    // Smaller coefficients cannot overflow.
    return intern(P.Constant / Divisor, std::move(Terms)).value_or(P);
  });
}

std::optional<Polynomial> Algebra::simplify(Opcode Op, Polynomial A,
                                            Polynomial B) {
  const std::optional<int64_t> Power =
      B.isConstant() ? fold(Opcode::Shl, 1, B.Constant) : std::nullopt;
  switch (Op) {
  case Opcode::Div:
    return B.isConstant() ? divideExactly(A, B.Constant) : std::nullopt;
  case Opcode::Rem:
    return B.isConstant() && divideExactly(A, B.Constant)
               ? std::optional(Polynomial{})
               : std::nullopt;
  case Opcode::Shl:
    return Power ? std::optional(mul(A, {*Power})) : std::nullopt;
  case Opcode::Shr:
    return Power ? divideExactly(A, *Power) : std::nullopt;
  case Opcode::And:
    return A.is(0) || B.is(0) ? std::optional(Polynomial{}) : std::nullopt;
  case Opcode::Or:
    return A.is(0) || B.is(0) ? std::optional(A.is(0) ? B : A) : std::nullopt;
  default:
    return std::nullopt;
  }
}

Polynomial Algebra::apply(Opcode Op, Polynomial A, Polynomial B) {
  if (A.isConstant() && B.isConstant()) {
    const std::optional<int64_t> Result = fold(Op, A.Constant, B.Constant);
    return Result ? Polynomial{*Result} : opaque(Op, A, B);
  }
  switch (Op) {
  case Opcode::Add:
    return add(A, B);
  case Opcode::Sub:
    return sub(A, B);
  case Opcode::Mul:
    return mul(A, B);
  case Opcode::Equal:
  case Opcode::NotEqual:
  case Opcode::Less:
  case Opcode::LessEqual: {
    const Polynomial Difference = sub(A, B);
    return Difference.isConstant() ? apply(Op, Difference, {})
                                   : derive(Op, Difference, {}, false);
  }
  default:
    const std::optional<Polynomial> Simple = simplify(Op, A, B);
    return Simple ? *Simple : derive(Op, A, B, false);
  }
}

Polynomial Algebra::opaque(Opcode Op, Polynomial A, Polynomial B) {
  return derive(Op, A, B, true);
}

Polynomial Algebra::derive(Opcode Op, Polynomial A, Polynomial B,
                           bool IsOpaque) {
  const auto [Entry, IsNew] =
      Derived.try_emplace(question(Op, A, B, IsOpaque), nextSymbol());
  if (!IsNew)
    return of(Entry->second);
  unsigned Depth = 1;
  for (const Polynomial Side : {A, B})
    for (const Term &T : terms(Side))
      for (const Symbol S : T.factors())
        Depth = std::max(Depth, Symbols[S].Depth + 1U);
  // Walking a derived symbol is exponential in its depth.
  IsOpaque |= Depth > Limit.DerivationDepth;
  Loss Lost;
  if (IsOpaque) {
    Lost = A.isConstant() && B.isConstant()
               ? Loss{LossKind::Untracked, Occasion.Where}
           : lossOf(A) ? lossOf(A)
                       : lossOf(B);
    // Computed data, such as a residual, may lie on either side of a threshold.
    if (Lost.Why == LossKind::Untracked &&
        (Op == Opcode::Less || Op == Opcode::LessEqual))
      Lost = {};
  }
  return newSymbol({.Kind = SymbolKind::Derived,
                    .Op = Op,
                    .IsBlurred = isBlurred(A) || isBlurred(B),
                    .IsOpaque = IsOpaque,
                    .Lost = Lost,
                    .A = A,
                    .B = B},
                   IsOpaque ? 0 : Depth);
}

static bool isTransparent(const SymbolInfo &Info) {
  return Info.Kind == SymbolKind::Derived && !Info.IsOpaque;
}

Polynomial Algebra::substitute(
    Polynomial P,
    llvm::function_ref<std::optional<Polynomial>(Symbol)> Replacement) {
  if (!mentions(P, [&](Symbol S) { return Replacement(S).has_value(); }))
    return P;
  Polynomial Sum{P.Constant};
  for (const Term &T : terms(P)) {
    Polynomial Product{T.Coefficient};
    for (const Symbol S : T.factors()) {
      const SymbolInfo &Info = info(S);
      std::optional<Polynomial> Factor = Replacement(S);
      if (!Factor && isTransparent(Info))
        Factor = apply(Info.Op, substitute(Info.A, Replacement),
                       substitute(Info.B, Replacement));
      Product = mul(Product, Factor.value_or(of(S)));
    }
    Sum = add(Sum, Product);
  }
  return Sum;
}

Polynomial Algebra::substitute(Polynomial P, Symbol S, Polynomial With) {
  return substitute(P, [&](Symbol Each) {
    return Each == S ? std::optional(With) : std::nullopt;
  });
}

bool Algebra::mentions(Polynomial P,
                       llvm::function_ref<bool(Symbol)> Matches) const {
  for (const Term &T : terms(P))
    for (const Symbol S : T.factors()) {
      const SymbolInfo &Info = info(S);
      if (Matches(S) || (isTransparent(Info) && (mentions(Info.A, Matches) ||
                                                 mentions(Info.B, Matches))))
        return true;
    }
  return false;
}

void Algebra::leaves(Polynomial P, llvm::SmallVectorImpl<Symbol> &Found) const {
  mentions(P, [&](Symbol S) {
    if (!isTransparent(info(S)) && !llvm::is_contained(Found, S))
      Found.push_back(S);
    return false;
  });
}

std::optional<int64_t>
Algebra::evaluate(Polynomial P,
                  const llvm::DenseMap<Symbol, int64_t> &Values) const {
  int64_t Sum = P.Constant;
  for (const Term &T : terms(P)) {
    int64_t Product = T.Coefficient;
    for (const Symbol S : T.factors()) {
      const SymbolInfo &Info = info(S);
      std::optional<int64_t> Factor;
      if (isTransparent(Info)) {
        const std::optional<int64_t> A = evaluate(Info.A, Values);
        const std::optional<int64_t> B = evaluate(Info.B, Values);
        if (A && B)
          Factor = fold(Info.Op, *A, *B);
      } else if (const auto Found = Values.find(S); Found != Values.end()) {
        Factor = Found->second;
      }
      if (!Factor || llvm::MulOverflow(Product, *Factor, Product))
        return std::nullopt;
    }
    if (llvm::AddOverflow(Sum, Product, Sum))
      return std::nullopt;
  }
  return Sum;
}

std::string Algebra::printSymbol(Symbol S) const {
  const SymbolInfo &Info = info(S);
  if (!Info.Name.empty())
    return Info.Name.str();
  if (!isTransparent(Info))
    return "?";
  const auto Grouped = [&](Polynomial P) {
    return P.isConstant() || asSymbol(P) != 0 ? print(P) : "(" + print(P) + ")";
  };
  switch (Info.Op) {
  case Opcode::Div:
    return "(" + Grouped(Info.A) + "/" + Grouped(Info.B) + ")";
  case Opcode::Min:
    return "min(" + print(Info.A) + ", " + print(Info.B) + ")";
  case Opcode::Max:
    return "max(" + print(Info.A) + ", " + print(Info.B) + ")";
  default:
    return "?";
  }
}

std::string Algebra::print(Polynomial P) const {
  TermList Terms(terms(P));
  if (P.Constant != 0 || Terms.empty())
    Terms.push_back({{}, P.Constant});
  llvm::sort(Terms, [](const Term &A, const Term &B) {
    return std::tuple(A.Coefficient < 0, A.factors().empty(), A.Factors) <
           std::tuple(B.Coefficient < 0, B.factors().empty(), B.Factors);
  });
  std::string Text;
  for (const Term &T : Terms) {
    if (T.Coefficient < 0)
      Text += Text.empty() ? "-" : " - ";
    else if (!Text.empty())
      Text += " + ";
    const uint64_t Size = llvm::AbsoluteValue(T.Coefficient);
    std::string Product =
        Size != 1 || T.factors().empty() ? std::to_string(Size) : "";
    for (const Symbol S : llvm::reverse(T.factors()))
      Product += (Product.empty() ? "" : "*") + printSymbol(S);
    Text += Product;
  }
  return Text;
}

} // namespace cublas_lint::flow
