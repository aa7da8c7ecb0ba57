// Questions answered from tokens, for code whose body was never parsed.

#ifndef CUBLAS_LINT_FRONTEND_SOURCETEXT_H
#define CUBLAS_LINT_FRONTEND_SOURCETEXT_H

#include "clang/AST/Decl.h"

namespace cublas_lint::frontend {

/// From the function's name to its closing brace.
llvm::StringRef bodyText(const clang::FunctionDecl &Function);
/// Whether Text, outside comments and strings, names something of cuBLAS.
bool mentionsCublas(llvm::StringRef Text);
/// Whether the file around Function names a routine that gives a 1-based index.
bool fileSearchesForIndex(const clang::FunctionDecl &Function);
/// Whether Body assigns to `Pointer[...]` or `*Pointer`.
bool assignsThrough(llvm::StringRef Body, llvm::StringRef Pointer);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_SOURCETEXT_H
