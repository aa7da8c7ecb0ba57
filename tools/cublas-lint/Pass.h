// One pass over the project: its files are found, parsed and analysed. A run
// has several if it edits files, since it then lints them again.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_PASS_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_PASS_H

#include "Driver/Lint.h"
#include "Report/Selection.h"

#include <memory>

namespace cublas_lint::command {

struct Pass {
  driver::Context Run;
  driver::Project Whole;
  driver::Linted Result;
  /// The text that was analysed, to which excerpts and fixes refer.
  report::Sources Code;
  report::Tally Count;
};

/// What the command line asks to lint.
driver::Request request();

llvm::Expected<driver::Configurations> readConfigurations();

/// Fills Whole.
llvm::Expected<std::unique_ptr<Pass>> load(const driver::Request &Wanted,
                                           driver::Configurations &Configs);

/// Fills the rest.
llvm::Error lint(Pass &Loaded);

} // namespace cublas_lint::command

#endif
