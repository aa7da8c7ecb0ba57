// Remembers what pure functions such as strcmp have answered, so that asking
// again with the same unchanged arguments gives the same value.

#ifndef CUBLAS_LINT_FLOW_DOMAINS_PURERESULTS_H
#define CUBLAS_LINT_FLOW_DOMAINS_PURERESULTS_H

#include "Flow/Domains/Memory.h"

namespace cublas_lint::flow {

class PureResults {
public:
  /// Fresh gives the answer to a question that is new.
  Value answer(Memory &Heap, const State &S, llvm::StringRef Function,
               llvm::ArrayRef<Value> Arguments,
               llvm::function_ref<Value()> Fresh);

private:
  using Question =
      std::pair<llvm::StringRef,
                std::vector<std::tuple<ValueKind, RegionId, Polynomial>>>;
  struct Answer {
    std::vector<Object> Pointees; ///< What the pointer arguments pointed to.
    Value Result;
  };

  /// The latest for each question.
  std::map<Question, Answer> Answers;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_PURERESULTS_H
