// A project in, its findings out.

#ifndef CUBLAS_LINT_DRIVER_LINT_H
#define CUBLAS_LINT_DRIVER_LINT_H

#include "Driver/Parsing/Context.h"
#include "Driver/Project/Project.h"
#include "Report/Finding.h"

#include <map>
#include <string>

namespace cublas_lint::driver {

struct Linted {
  /// All that the analyses found, from which report::select() chooses.
  report::Results All;
  report::Coverage Calls;
  /// The files and headers that were searched, and the settings of each.
  std::map<std::string, const Configuration *> Files;
};

Linted lint(const Project &Whole, Context &Run);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_LINT_H
