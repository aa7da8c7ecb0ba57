// Which files are analysed together.
//
// A program is a build target with a main, or a file with a main whose target
// is unknown. All other files count as one library. A program that exchanges no
// symbol with the library is a group of its own; the others join the library.

#ifndef CUBLAS_LINT_DRIVER_GROUPS_H
#define CUBLAS_LINT_DRIVER_GROUPS_H

#include "Driver/Parsing/Context.h"
#include "Driver/Parsing/Modules.h"
#include "Driver/Project/Project.h"

#include <vector>

namespace cublas_lint::driver {

using Group = std::vector<const Unit *>;

/// The groups that hold a linted file and may use cuBLAS, loaded into Code.
/// No other file is parsed unless that is needed to tell.
std::vector<Group> formGroups(llvm::ArrayRef<Unit> Units, Modules &Code,
                              Context &Run);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_GROUPS_H
