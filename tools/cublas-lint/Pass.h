// One pass over the project: its files are found, parsed and analysed. A run
// has several if it lints again after an edit, or an earlier revision too.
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
  /// It prints nothing, and leaves the cache to the files as they are now.
  bool IsOfEarlierRevision = false;
};

/// What the command line asks to lint.
driver::Request request();

llvm::Expected<driver::Configurations> readConfigurations();

/// Fills Whole. Earlier, if given, stands in for the disk.
llvm::Expected<std::unique_ptr<Pass>>
load(const driver::Request &Wanted, driver::Configurations &Configs,
     llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Earlier = nullptr);

/// Fills the rest.
llvm::Error lint(Pass &Loaded);

} // namespace cublas_lint::command

#endif
