// Follows one value forward through one function, in registers and local
// variables.

#ifndef CUBLAS_LINT_FLOW_LINK_TAINT_H
#define CUBLAS_LINT_FLOW_LINK_TAINT_H

#include "Flow/Link/Program.h"

namespace cublas_lint::flow {

/// The walk's findings; positions are those of instructions.
struct Trace {
  llvm::SmallVector<int32_t, 2> Reads, Conversions;
  /// Calls that are given the value itself, and as which argument.
  llvm::SmallVector<std::pair<int32_t, size_t>, 1> Passes;
  bool IsStored = false;
  int32_t OverwrittenAt = None;
  /// The instruction that made it ran again, and then nothing held it.
  bool IsLostInLoop = false;
  /// Taken as non-zero, it or a test of it is returned, with nothing printed.
  bool IsReturned = false, IsReturnedRaw = false;
};

/// Traces the value that Register has before the instruction at Start.
Trace trace(const Program &Code, const LinkedFunction &In, int32_t Start,
            int32_t Register);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_TAINT_H
