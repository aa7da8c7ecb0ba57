// Which function bodies are parsed, and which of those are lowered.

#ifndef CUBLAS_LINT_FRONTEND_BODYPOLICY_H
#define CUBLAS_LINT_FRONTEND_BODYPOLICY_H

#include "clang/AST/Decl.h"

namespace cublas_lint::frontend {

/// Declared by a system header or by the CUDA toolkit.
bool isLibrary(const clang::Decl &D);
/// A kernel or a __device__ function.
bool isDeviceOnly(const clang::FunctionDecl &Function);
/// Whether calls go into its body, rather than to a model or to the unknown.
bool isFollowed(const clang::FunctionDecl &Function);
/// The name, without its folder, of the file that declares D.
llvm::StringRef headerName(const clang::Decl &D);

/// False for an instance of a library's template that is not followed, and that
/// cannot make the compiler instantiate any of the program's own host code.
bool needsInstantiation(const clang::FunctionDecl &Function);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_BODYPOLICY_H
