// The arguments of a modelled call, by the positions that its model gives.

#ifndef CUBLAS_LINT_FLOW_ENGINE_GIVEN_H
#define CUBLAS_LINT_FLOW_ENGINE_GIVEN_H

#include "Flow/Engine/CublasCall.h"

namespace cublas_lint::flow {

struct Given {
  llvm::ArrayRef<Value> Arguments;

  /// Undefined for a role that the function does not have.
  Value operator[](int Index) const {
    return static_cast<size_t>(Index) < Arguments.size() ? Arguments[Index]
                                                         : Value();
  }
  std::optional<Polynomial> size(int Index) const {
    const Value Size = (*this)[Index];
    return Size.isInteger() && Size.From != Origin::Wrapped &&
                   Size.constant().value_or(0) >= 0
               ? std::optional(Size.Number)
               : std::nullopt;
  }
  /// A stream that is left out is the default one. Which that is depends on how
  /// the calling file was compiled.
  std::optional<Queue> stream(const Moment &At, int Index) const {
    if (Index != None && !(*this)[Index].isZero())
      return queueOf(At.Heap, At.Now, (*this)[Index]);
    return At.Stack.back()->Function->Home->HasPerThreadStream ? PerThreadStream
                                                               : Queue();
  }
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_GIVEN_H
