// Fills Module::Checking: which calls stand in a project's checking macro, and
// which could be put into one.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_STATUSMACROS_H
#define CUBLAS_LINT_FRONTEND_LOWER_STATUSMACROS_H

#include "Frontend/Lower/ModuleBuilder.h"

namespace cublas_lint::frontend {

/// Searches Builder.StatusCallers.
void findStatusMacros(ModuleBuilder &Builder);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_STATUSMACROS_H
