// Reads tokens where Clang kept no AST. What they show is only ever used to
// forget more: a name in a dropped statement is a variable that it may change.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_TOKENS_H
#define CUBLAS_LINT_FRONTEND_LOWER_TOKENS_H

#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

namespace cublas_lint::frontend {

using NameSet = llvm::SmallSetVector<const clang::IdentifierInfo *, 8>;

/// The tokens that are written from First to Last, with macros unexpanded.
/// Empty unless both are in one file.
std::vector<clang::Token> writtenTokens(clang::SourceLocation First,
                                        clang::SourceLocation Last,
                                        clang::Preprocessor &Macros);
/// Adds the identifier or keyword Word, and all that it may expand to.
void addNames(const clang::Token &Word, clang::Preprocessor &Macros,
              NameSet &Names);
/// The macro that Word names at Where, if any.
const clang::MacroInfo *macroNamed(const clang::Token &Word,
                                   clang::SourceLocation Where,
                                   clang::Preprocessor &Macros);

/// The kind of the token that is spelled after the one at Last.
clang::tok::TokenKind kindAfter(clang::SourceLocation Last,
                                const clang::ASTContext &Context);
/// Whether D is written with an initializer that the AST does not have.
bool hasDroppedInitializer(const clang::ValueDecl &D);
/// Whether Variable is __managed__, which Clang ignores outside HIP.
bool isManaged(const clang::VarDecl &Variable, clang::Preprocessor &Macros);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_TOKENS_H
