// What lowering offers to the models of libraries and pragmas.
//
// A model replaces a library's code with a few instructions that have the same
// effect on memory: a std::vector becomes a pointer and a count. Lowering knows
// no library. It offers each call, destruction and statement here first, and
// lowers it as written if no model takes it.

#ifndef CUBLAS_LINT_FRONTEND_LIBRARIES_LIBRARIES_H
#define CUBLAS_LINT_FRONTEND_LIBRARIES_LIBRARIES_H

#include "IR/IR.h"

#include "clang/AST/Expr.h"

#include <optional>

namespace cublas_lint::frontend {

class FunctionBuilder;

/// A call or a construction, before its arguments are evaluated.
struct LibraryCall {
  const clang::FunctionDecl &Callee;
  const clang::Expr *Object; ///< Null for a constructor and a free function.
  llvm::ArrayRef<const clang::Expr *> Arguments;
  flow::Operand Result; ///< The object that is constructed or returned.
};

/// The call's value. If no model takes the call, nothing has been emitted.
std::optional<flow::Operand> lowerLibraryCall(FunctionBuilder &B,
                                              const LibraryCall &Call);
/// Adds what is known of the Result of a call that no model took.
flow::Operand refineLibraryResult(FunctionBuilder &B,
                                  const clang::FunctionDecl &Callee,
                                  flow::Operand Result);
/// Whether a model took the destruction of the T at Address.
bool lowerLibraryDestruction(FunctionBuilder &B, flow::Operand Address,
                             clang::QualType T);
/// Lowers Node, and the pragmas that apply to it.
void lowerWithPragmas(FunctionBuilder &B, const clang::Stmt &Node);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_LIBRARIES_H
