// A bare template has cuBLAS calls and no instance. It is lowered as written,
// and what depends on its parameters is unknown.
#ifndef CUBLAS_LINT_IR_BARETEMPLATES_H
#define CUBLAS_LINT_IR_BARETEMPLATES_H

#include "IR/IR.h"

namespace cublas_lint::flow {

/// Starts its symbol.
inline constexpr llvm::StringLiteral BareTemplatePrefix = "<template>";

inline bool isBareTemplate(const Function &Code) {
  return Code.Symbol.starts_with(BareTemplatePrefix);
}

} // namespace cublas_lint::flow

#endif
