// The text and the place of an argument, for messages and fixes.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_QUOTING_H
#define CUBLAS_LINT_FRONTEND_LOWER_QUOTING_H

#include "Frontend/Lower/ModuleBuilder.h"

namespace cublas_lint::frontend {

/// Sets Where, Text and IsEditable.
void quote(ModuleBuilder &Module, const clang::Expr &Written,
           flow::Argument &Passed);
/// Whether the call stands in a file as one piece of text. If a macro puts it
/// together, the macro may use its arguments for something else too.
bool isWrittenOut(const clang::Expr &Call, const clang::SourceManager &Sources);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_QUOTING_H
