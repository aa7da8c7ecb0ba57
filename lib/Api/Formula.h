// Formulas over the arguments of one call. The analyser evaluates them
// symbolically and the shim concretely.
#ifndef CUBLAS_LINT_API_FORMULA_H
#define CUBLAS_LINT_API_FORMULA_H

#include <cstdint>

namespace cublas_lint::api {

enum class Op : uint8_t {
  Constant,  ///< Value.
  Argument,  ///< Parameter number Value: its integer, or its address.
  Attribute, ///< Attribute Value of the handle or descriptor at address A.
  /// Element `group` of the host integer or enum array in parameter Value, for
  /// routines with a GroupCount.
  GroupElement,
  /// Whether the scalar in parameter Value, passed by value or by pointer, is
  /// zero. Unknown where it cannot be read.
  ScalarIsZero,
  TypeSize, ///< Bytes in one element of the DataType A.
  Abs,
  Not,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Min,
  Max,
  BitAnd,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  And,
  Or,
  Select, ///< A ? B : C.
};

/// A node of a formula. Truth values are 0 and 1.
struct Formula {
  Op Kind;
  int64_t Value;
  const Formula *A, *B, *C;
};

} // namespace cublas_lint::api

#endif
