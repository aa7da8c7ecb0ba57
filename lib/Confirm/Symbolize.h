// Gives the addresses in a log their functions and source lines.

#ifndef CUBLAS_LINT_CONFIRM_SYMBOLIZE_H
#define CUBLAS_LINT_CONFIRM_SYMBOLIZE_H

#include "Confirm/Log.h"

namespace cublas_lint::confirm {

/// Adds "source" to each address that lacks it. A binary is used only if its
/// build ID is the logged one; \p BinaryFolders hold those that have moved.
/// Returns the binaries that called cuBLAS and could not be found.
std::vector<std::string> symbolize(Records &All,
                                   llvm::ArrayRef<std::string> BinaryFolders);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_SYMBOLIZE_H
