// The options that print something about cublas-lint itself, and lint nothing.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_QUERIES_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_QUERIES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace cublas_lint::command {

void printVersion(llvm::raw_ostream &OS);

/// Returns whether there was such an option.
llvm::Expected<bool> answerQuery();

} // namespace cublas_lint::command

#endif
