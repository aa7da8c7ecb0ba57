// Which GCC's C and C++ standard headers a file is parsed with.
//
// Left alone, Clang takes the newest GCC under /usr, even one that is installed
// without its C++ headers, and never one from a cluster's module or from conda.
#ifndef CUBLAS_LINT_DRIVER_PROJECT_STANDARDHEADERS_H
#define CUBLAS_LINT_DRIVER_PROJECT_STANDARDHEADERS_H

#include "Driver/Project/Command.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

/// The folder of the C++ headers, for a command that names none of its own.
llvm::Expected<std::string> findCxxHeaders();

/// The options that make Clang use them. None if Compile chooses its own.
std::vector<std::string> standardHeaderOptions(const Command &Compile);

/// Fails, with the command that installs them, if Compile needs standard
/// headers that this machine lacks.
llvm::Error checkStandardHeaders(const Command &Compile);

} // namespace cublas_lint::driver

#endif
