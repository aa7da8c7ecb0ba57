// Evaluates formulas on the concrete arguments of one call.
#ifndef CUBLAS_LINT_API_EVALUATE_H
#define CUBLAS_LINT_API_EVALUATE_H

#include "Api/Api.h"

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>

namespace cublas_lint::api {

/// Empty where an input is unknown or the arithmetic overflows.
using Number = std::optional<int64_t>;

/// Answers the leaves of a formula. `argument` gives a Letter parameter as its
/// enumerator's value: see letterValue.
template <class T>
concept ArgumentSource = requires(T &Source, int Parameter, int64_t Integer) {
  { Source.argument(Parameter) } -> std::convertible_to<Number>;
  { Source.groupElement(Parameter) } -> std::convertible_to<Number>;
  { Source.scalarIsZero(Parameter) } -> std::convertible_to<Number>;
  { Source.attribute(Integer, Integer) } -> std::convertible_to<Number>;
};

/// The value that a legacy letter, in either case, stands for.
inline Number letterValue(const Enumeration &Values, int64_t Letter) {
  if (Letter >= 'a' && Letter <= 'z')
    Letter -= 'a' - 'A';
  for (const Enumerator &Each : Values.Values)
    if (Each.Letter != 0 && Each.Letter == Letter)
      return Each.Value;
  return std::nullopt;
}

namespace detail {

inline Number unless(bool Failed, const int64_t &Value) {
  return Failed ? std::nullopt : Number(Value);
}

inline Number applyUnary(Op Kind, int64_t A) {
  if (Kind == Op::Not)
    return A == 0;
  if (Kind == Op::TypeSize)
    return unless(typeSize(A) == 0, typeSize(A));
  int64_t Result = A;
  return unless(A < 0 && __builtin_sub_overflow(0, A, &Result), Result);
}

inline Number applyBinary(Op Kind, int64_t A, int64_t B) {
  int64_t Result = 0;
  switch (Kind) {
  case Op::Add:
    return unless(__builtin_add_overflow(A, B, &Result), Result);
  case Op::Sub:
    return unless(__builtin_sub_overflow(A, B, &Result), Result);
  case Op::Mul:
    return unless(__builtin_mul_overflow(A, B, &Result), Result);
  case Op::Div:
  case Op::Rem:
    if (B == 0 || (A == INT64_MIN && B == -1))
      return std::nullopt;
    return Kind == Op::Div ? A / B : A % B;
  case Op::Min:
    return std::min(A, B);
  case Op::Max:
    return std::max(A, B);
  case Op::BitAnd:
    return A & B;
  case Op::Equal:
    return A == B;
  case Op::NotEqual:
    return A != B;
  case Op::Less:
    return A < B;
  case Op::LessEqual:
    return A <= B;
  default:
    return std::nullopt;
  }
}

} // namespace detail

template <ArgumentSource Source>
Number evaluate(const Formula &Node, Source &Arguments);

namespace detail {

/// One side can decide an And or an Or although the other is unknown.
template <ArgumentSource Source>
Number evaluateLogical(const Formula &Node, Source &Arguments) {
  const bool Decisive = Node.Kind == Op::Or;
  const Number A = evaluate(*Node.A, Arguments);
  if (A && (*A != 0) == Decisive)
    return Decisive;
  const Number B = evaluate(*Node.B, Arguments);
  if (B && (*B != 0) == Decisive)
    return Decisive;
  return unless(!A || !B, !Decisive);
}

template <ArgumentSource Source>
Number evaluateOperator(const Formula &Node, Source &Arguments) {
  const Number A = evaluate(*Node.A, Arguments);
  if (!A)
    return std::nullopt;
  if (Node.Kind == Op::Attribute)
    return Arguments.attribute(*A, Node.Value);
  if (Node.Kind == Op::Select)
    return evaluate(*A != 0 ? *Node.B : *Node.C, Arguments);
  if (!Node.B)
    return applyUnary(Node.Kind, *A);
  const Number B = evaluate(*Node.B, Arguments);
  return B ? applyBinary(Node.Kind, *A, *B) : std::nullopt;
}

} // namespace detail

template <ArgumentSource Source>
Number evaluate(const Formula &Node, Source &Arguments) {
  switch (Node.Kind) {
  case Op::Constant:
    return Node.Value;
  case Op::Argument:
    return Arguments.argument(static_cast<int>(Node.Value));
  case Op::GroupElement:
    return Arguments.groupElement(static_cast<int>(Node.Value));
  case Op::ScalarIsZero:
    return Arguments.scalarIsZero(static_cast<int>(Node.Value));
  case Op::And:
  case Op::Or:
    return detail::evaluateLogical(Node, Arguments);
  default:
    return detail::evaluateOperator(Node, Arguments);
  }
}

/// For a member that may not apply: a null formula has the value \p Absent.
template <ArgumentSource Source>
Number evaluateOr(const Formula *Node, int64_t Absent, Source &Arguments) {
  return Node ? evaluate(*Node, Arguments) : Absent;
}

/// Whether \p Rule is known to apply and known not to hold.
template <ArgumentSource Source>
bool isViolated(const Constraint &Rule, Source &Arguments) {
  return evaluate(*Rule.Holds, Arguments) == 0 &&
         evaluateOr(Rule.When, 1, Arguments).value_or(0) != 0;
}

} // namespace cublas_lint::api

#endif
