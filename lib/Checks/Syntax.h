// The cuBLAS calls that the front end's AST matchers found. They let a check
// report what syntax alone decides, also where the interpreter has no code to
// run. A finding at the same place and operand as the interpreter's is dropped
// as its duplicate.

#ifndef CUBLAS_LINT_CHECKS_SYNTAX_H
#define CUBLAS_LINT_CHECKS_SYNTAX_H

#include "Checks/Check.h"

namespace cublas_lint::checks {

struct WrittenCall {
  const flow::Program &Code;
  const flow::Module &File;
  const flow::MatchedCall &Match;
  const api::Routine &Routine;

  /// Whether the IR has this call too, outside a bare template. If so, the
  /// interpreter knows more of it.
  bool isLowered() const;
  /// Appends a finding at Where.
  flow::Suspicion &suspect(flow::Place Where, llvm::StringRef Operand,
                           std::string Message, Suspicions &Found) const;
};

/// Those of the linted files.
std::vector<WrittenCall> writtenCalls(const flow::Program &Code);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_SYNTAX_H
