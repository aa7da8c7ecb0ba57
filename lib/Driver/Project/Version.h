// The text of --version.
#ifndef CUBLAS_LINT_DRIVER_PROJECT_VERSION_H
#define CUBLAS_LINT_DRIVER_PROJECT_VERSION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cublas_lint::driver {

/// Prints what this program is made of, and the headers that it would use for a
/// file with no compile command. Where some are missing, says how to get them.
void printVersion(llvm::raw_ostream &OS, llvm::StringRef Release);

} // namespace cublas_lint::driver

#endif
