// Finds the statement that each pragma of a function stands at.

#ifndef CUBLAS_LINT_FRONTEND_LIBRARIES_PRAGMAPLACES_H
#define CUBLAS_LINT_FRONTEND_LIBRARIES_PRAGMAPLACES_H

#include "Frontend/Libraries/Pragmas.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseMap.h"

namespace cublas_lint::frontend {

struct PlacedPragma {
  const Pragma *Written;
  const clang::FunctionDecl *Function;
  /// The parameters and local variables in scope, innermost last.
  std::vector<const clang::ValueDecl *> Visible;
};

struct PragmasAround {
  std::vector<PlacedPragma> Before;
  /// Those between a block's last statement and its closing brace.
  std::vector<PlacedPragma> After;
};

using PragmaPlaces = llvm::DenseMap<const clang::Stmt *, PragmasAround>;

PragmaPlaces placePragmas(const clang::FunctionDecl &Function,
                          llvm::ArrayRef<Pragma> All);

/// Under -fopenmp or -fopenacc Clang wraps a statement in nodes for its
/// pragmas. This gives the statement, or null if a pragma stands alone.
const clang::Stmt *withoutDirectives(const clang::Stmt *Node);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_PRAGMAPLACES_H
