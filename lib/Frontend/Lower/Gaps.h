// Says what compile errors cost a module: which cuBLAS code was not analysed,
// and which names the lost code may define or use.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_GAPS_H
#define CUBLAS_LINT_FRONTEND_LOWER_GAPS_H

#include "Frontend/Lower/ModuleBuilder.h"

namespace cublas_lint::frontend {

void addGap(ModuleBuilder &Module, clang::SourceLocation Where,
            std::string Function, std::string Reason, bool IsFailure);
/// For a function that was lowered with stand-ins for its broken parts.
void reportDamage(ModuleBuilder &Module, const clang::FunctionDecl &Function,
                  const Damage &Found, bool UsesCublas);
/// For the text from First to Last, of which Error left no AST.
void reportLostText(ModuleBuilder &Module, clang::SourceLocation First,
                    clang::SourceLocation Last, const CompileError *Error,
                    const std::string &Function);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_GAPS_H
