// The options that change the sources: --fix and --add-nolint.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_EDITING_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_EDITING_H

#include "Pass.h"

namespace cublas_lint::command {

bool editsFiles();

/// Makes the edits that were asked for. After each, Done becomes a new pass
/// from LintAgain, so that it ends up describing the files as they now are.
llvm::Error
edit(std::unique_ptr<Pass> &Done,
     llvm::function_ref<llvm::Expected<std::unique_ptr<Pass>>()> LintAgain);

} // namespace cublas_lint::command

#endif
