// The options that choose which findings are reported.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_FILTERS_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_FILTERS_H

#include "Pass.h"

#include "Driver/Project/Revision.h"
#include "Report/Diff.h"

#include <optional>

namespace cublas_lint::command {

class Filters {
public:
  /// Refuses at once what would otherwise fail after a long run.
  static llvm::Expected<Filters> create(bool EditsFiles);

  /// Leaves in Done the findings to report.
  llvm::Error apply(Pass &Done, driver::Configurations &Configs);

private:
  std::optional<driver::Revision> Base;
  /// Made from Base when it is first needed.
  std::optional<report::Diff> Change;
};

} // namespace cublas_lint::command

#endif
