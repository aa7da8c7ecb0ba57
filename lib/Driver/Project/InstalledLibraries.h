// Finds the headers of PyTorch, pybind11, Python and Eigen for a file that has
// no compile command. Their builds ask Python or CMake where those are. This
// only looks at files, and runs nothing.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_INSTALLEDLIBRARIES_H
#define CUBLAS_LINT_DRIVER_PROJECT_INSTALLEDLIBRARIES_H

#include "Driver/Project/Command.h"
#include "Driver/Project/Files.h"

namespace cublas_lint::driver {

/// If Header is one of theirs and is installed, gives Compile what it needs for
/// it. Returns whether Compile finds it now.
bool addInstalledLibrary(llvm::StringRef Header, Command &Compile, Files &Disk);
/// Whether Folder is such a library's, so that its headers are not the
/// project's.
bool isInstalledLibrary(llvm::StringRef Folder);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_INSTALLEDLIBRARIES_H
