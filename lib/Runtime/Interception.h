// What happens around every call into cuBLAS.

#ifndef CUBLAS_LINT_RUNTIME_INTERCEPTION_H
#define CUBLAS_LINT_RUNTIME_INTERCEPTION_H

#include "Runtime/Checks.h"

namespace cublas_lint::runtime {

class Interception {
public:
  /// Runs the checks.
  Interception(unsigned RoutineIndex, void *ReturnAddress,
               std::span<const int64_t> Arguments);

  /// The function to call; null if the call is not to be made.
  void *real() const { return Real; }
  /// For a call that is not made, its status if it returns one, or else 0.
  int refusal() const { return Refusal; }
  /// After the call. Takes and returns its status, or other integer result.
  int finish(int Status);

private:
  void check();
  /// For a call whose site could not be set up.
  void passUnchecked(unsigned RoutineIndex, uintptr_t Caller);

  void *Real = nullptr;
  int Refusal = 0;

  bool IsChecked = false;
  /// Left unset until needed: it is large, and this is the hot path.
  union {
    Call Now;
  };
};

/// Whether this thread is inside cuBLAS.
bool isInsideCublas();

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_INTERCEPTION_H
