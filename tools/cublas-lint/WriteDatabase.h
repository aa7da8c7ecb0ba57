// --write-database: the commands as Clang and stock clang-tidy accept them.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_WRITEDATABASE_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_WRITEDATABASE_H

#include "Driver/Project/Project.h"

namespace cublas_lint::command {

bool writesDatabase();

llvm::Error writeDatabase(const driver::Project &Whole);

} // namespace cublas_lint::command

#endif
