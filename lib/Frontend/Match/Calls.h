// Finds a function's cuBLAS calls with AST matchers, and notes what their
// syntax alone shows.

#ifndef CUBLAS_LINT_FRONTEND_MATCH_CALLS_H
#define CUBLAS_LINT_FRONTEND_MATCH_CALLS_H

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/Preprocessor.h"

namespace cublas_lint::frontend {

struct ArgumentMatch {
  unsigned Position;
  const clang::Expr *Written;
  const clang::CharacterLiteral *Character;
  /// A variable on the stack that the argument points into. Nothing in the
  /// function can have made it accessible to the GPU.
  const clang::VarDecl *Local;
};

struct CallMatch {
  const clang::Expr *Call, *Name;
  const clang::FunctionDecl *Callee;
  bool IsResultDropped = false;
  /// The call, or a variable that holds its result, where it is compared with
  /// a cudaError_t.
  const clang::Expr *ComparedAsCudaError = nullptr;
  llvm::SmallVector<ArgumentMatch, 0> Arguments;
};

/// In the order of the source. Function may be a template, and may have errors.
std::vector<CallMatch> matchCalls(const clang::FunctionDecl &Function,
                                  clang::Preprocessor &Macros);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_MATCH_CALLS_H
