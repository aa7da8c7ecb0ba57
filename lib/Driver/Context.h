// What the stages of one run share.

#ifndef CUBLAS_LINT_DRIVER_CONTEXT_H
#define CUBLAS_LINT_DRIVER_CONTEXT_H

#include "Driver/Cache.h"
#include "Driver/Files.h"
#include "Driver/Outline.h"
#include "Driver/Workers.h"

#include <string>

namespace cublas_lint::driver {

/// How much work a run did, for --verbose.
struct Effort {
  unsigned Parsed = 0, FromCache = 0, LeftOut = 0;
  unsigned PreamblesBuilt = 0, ParsedAfterPreamble = 0;
  unsigned Analysed = 0, AnalysesFromCache = 0;
};

struct Context {
  Files Disk;
  Outlines Shapes{Disk};
  Cache Store;
  Workers Pool;
  /// False parses every file in full. No result may depend on it.
  bool UseShortcuts = true;
  /// Store outlives the run, so that work may be done for the next one.
  bool KeepsStore = false;
  /// Changes with every build of this program and of Clang.
  std::string ToolVersion;
  Effort Spent;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_CONTEXT_H
