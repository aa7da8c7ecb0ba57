// Stores what the AST matchers find in the module.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_MATCHES_H
#define CUBLAS_LINT_FRONTEND_LOWER_MATCHES_H

#include "Frontend/Lower/ModuleBuilder.h"

namespace cublas_lint::frontend {

void recordMatches(ModuleBuilder &Module, const clang::FunctionDecl &Function);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_MATCHES_H
