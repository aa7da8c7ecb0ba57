// Reads what Clang's error recovery leaves in the AST: a call that lacks its
// broken arguments, and types and enumerators that it has guessed.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_RECOVERY_H
#define CUBLAS_LINT_FRONTEND_LOWER_RECOVERY_H

#include "clang/AST/Expr.h"
#include "clang/Lex/Preprocessor.h"

namespace cublas_lint::frontend {

/// Whether a part of E is broken. Clang's own flag is also set on every use of
/// a variable whose initializer is.
bool hasErrors(const clang::Expr *E);

/// A call that Clang did not finish, because an argument is broken or depends
/// on a template parameter.
struct UnfinishedCall {
  const clang::FunctionDecl *Callee;
  const clang::Expr *Name;
  /// As written, with no conversions. Null where Clang dropped one.
  llvm::SmallVector<const clang::Expr *> Arguments;
};

/// Nothing unless E is such a call, of one certain function that takes and
/// returns only numbers and pointers.
std::optional<UnfinishedCall> asUnfinishedCall(const clang::Expr &E,
                                               clang::Preprocessor &Macros);
/// Whether a value of type From means the same when it is passed as To.
bool keepsMeaning(clang::QualType From, clang::QualType To,
                  const clang::ASTContext &Context);
/// Whether E is only an undeclared name, or arithmetic on one, so that it has
/// an unknown value and no effect.
bool isInventedValue(const clang::Expr *E);
/// Whether the constant E rests on a type or an enumerator that Clang guessed.
bool isGuessed(const clang::Expr &E);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_RECOVERY_H
