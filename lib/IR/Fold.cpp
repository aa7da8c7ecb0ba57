#include "IR/Fold.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace cublas_lint::flow {

std::optional<int64_t> fold(Opcode Op, int64_t A, int64_t B) {
  const bool Divisible = B != 0 && (A != INT64_MIN || B != -1);
  const bool Shiftable = B >= 0 && B < 63;
  int64_t Result = 0;
  switch (Op) {
  case Opcode::Add:
    return llvm::AddOverflow(A, B, Result) ? std::nullopt
                                           : std::optional(Result);
  case Opcode::Sub:
    return llvm::SubOverflow(A, B, Result) ? std::nullopt
                                           : std::optional(Result);
  case Opcode::Mul:
    return llvm::MulOverflow(A, B, Result) ? std::nullopt
                                           : std::optional(Result);
  case Opcode::Div:
    return Divisible ? std::optional(A / B) : std::nullopt;
  case Opcode::Rem:
    return Divisible ? std::optional(A % B) : std::nullopt;
  case Opcode::Shl:
    return Shiftable ? fold(Opcode::Mul, A, int64_t{1} << B) : std::nullopt;
  case Opcode::Shr:
    return Shiftable ? std::optional(A >> B) : std::nullopt;
  case Opcode::And:
    return A & B;
  case Opcode::Or:
    return A | B;
  case Opcode::Xor:
    return A ^ B;
  case Opcode::Min:
    return std::min(A, B);
  case Opcode::Max:
    return std::max(A, B);
  case Opcode::Equal:
    return A == B;
  case Opcode::NotEqual:
    return A != B;
  case Opcode::Less:
    return A < B;
  case Opcode::LessEqual:
    return A <= B;
  default:
    return std::nullopt;
  }
}

} // namespace cublas_lint::flow
