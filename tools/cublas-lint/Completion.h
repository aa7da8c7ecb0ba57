// Completion scripts for shells, made from the options themselves.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_COMPLETION_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_COMPLETION_H

#include "llvm/Support/raw_ostream.h"

#include <cstdint>

namespace cublas_lint::command {

enum class Shell : uint8_t { Bash, Zsh, Fish };

void printCompletion(Shell Kind, llvm::raw_ostream &OS);

} // namespace cublas_lint::command

#endif
