// Reads the clauses of a pragma, such as `copyin(a[0:n * n], s.x[:n])`, and
// lowers the expressions in them. Clang has not parsed these, so this knows the
// small part of C that clauses use. Anything else has an unknown value.

#ifndef CUBLAS_LINT_FRONTEND_LIBRARIES_CLAUSES_H
#define CUBLAS_LINT_FRONTEND_LIBRARIES_CLAUSES_H

#include "Frontend/Libraries/Models.h"
#include "Frontend/Libraries/PragmaPlaces.h"

namespace cublas_lint::frontend {

using WordList = llvm::ArrayRef<llvm::StringRef>;

/// `map(always, to: a[0:n], b)` has two modifiers and two items. The words that
/// name a directive, such as `target` and `data`, are clauses with neither.
struct Clause {
  llvm::StringRef Name;
  WordList Modifiers;
  llvm::SmallVector<WordList> Items;
};

llvm::SmallVector<Clause> splitClauses(WordList Words);

/// What one item of a clause names.
struct ClauseItem {
  /// The variable, and the members after it up to the first subscript. It is
  /// empty if the name was not found.
  llvm::SmallVector<const clang::ValueDecl *, 2> Path;
  /// Of the last of Path.
  FunctionBuilder::LValue Place;
  clang::QualType Type;
  /// The memory that is meant: for a pointer, what it points to.
  Operand Start, Bytes;
  /// If not, Start is only somewhere that the memory can be reached from.
  bool IsExact = false;
};

ClauseItem lowerClauseItem(FunctionBuilder &B, const PlacedPragma &In,
                           WordList Words);
Operand lowerClauseNumber(FunctionBuilder &B, const PlacedPragma &In,
                          WordList Words);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_CLAUSES_H
