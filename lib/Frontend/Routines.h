// Recognises cuBLAS's routines in the AST.

#ifndef CUBLAS_LINT_FRONTEND_ROUTINES_H
#define CUBLAS_LINT_FRONTEND_ROUTINES_H

#include "Api/Api.h"

#include "clang/AST/Expr.h"

namespace cublas_lint::frontend {

/// The routine that Function declares, if it is one of cuBLAS's own.
const api::Routine *routineOf(const clang::FunctionDecl &Function);

/// The routine's symbol, or the macro that stands for it: whichever is written
/// at Name.
llvm::StringRef spellingOf(const clang::FunctionDecl &Routine,
                           const clang::Expr &Name);
/// The routine that a program calls as Name, be it declared or not.
const api::Routine *routineSpelled(llvm::StringRef Name);
/// The routine that Node names, also where the call did not resolve.
const api::Routine *namedRoutine(const clang::Stmt &Node);
/// Whether Function's own body names one.
bool namesRoutine(const clang::FunctionDecl &Function);
/// Whether the text of the file around Where has the name of one. This only
/// chooses which device code is worth parsing.
bool fileNamesRoutine(clang::SourceLocation Where,
                      const clang::SourceManager &Sources);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_ROUTINES_H
