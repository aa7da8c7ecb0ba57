// Every numeric limit of the analysis. Past a limit the analysis knows less,
// and what it does not know never supports a finding.
#ifndef CUBLAS_LINT_IR_LIMITS_H
#define CUBLAS_LINT_IR_LIMITS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace cublas_lint::flow {

struct Limits {
#define LIMIT(Name, Value) unsigned Name = Value;
#include "IR/Limits.def"

  /// The factors in one term of a polynomial. It sizes an array.
  static constexpr unsigned Degree = 6;

  /// Applies "Name=Value". Tests shrink the limits to show that no finding
  /// depends on them.
  llvm::Error set(llvm::StringRef Assignment);
};

/// Changes only before any file is read.
inline Limits Limit;

} // namespace cublas_lint::flow

#endif
