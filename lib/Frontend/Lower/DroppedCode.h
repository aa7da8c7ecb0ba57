// Finds the code that Clang left out of a function's AST after an error. It can
// drop a statement, an argument or an initializer, and does so in silence when
// the cause is an earlier error. So this compares the AST with the tokens.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_DROPPEDCODE_H
#define CUBLAS_LINT_FRONTEND_LOWER_DROPPEDCODE_H

#include "Frontend/Frontend.h"
#include "Frontend/Lower/Tokens.h"

namespace cublas_lint::frontend {

struct DroppedCode {
  /// It runs before any statement that starts here or later.
  clang::SourceLocation Where;
  NameSet Names; ///< Its identifiers and keywords.
  /// False for a part of a statement that is otherwise in the AST.
  bool IsStatement = true;

  bool has(clang::tok::TokenKind Keyword) const;
  bool precedes(clang::SourceLocation Start,
                const clang::SourceManager &Sources) const;
};

/// The members, globals and functions that Name may mean in Inner.
llvm::SmallVector<const clang::NamedDecl *>
lookUpOutside(const clang::DeclContext &Inner,
              const clang::IdentifierInfo &Name);

/// In the order of the source. Errors are those in Function.
std::vector<DroppedCode>
findDroppedCode(const clang::FunctionDecl &Function,
                llvm::ArrayRef<const CompileError *> Errors,
                clang::Preprocessor &Macros);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_DROPPEDCODE_H
