// The C library locks its list of modules while that is walked, as it may be to
// unwind a stack, and fork does not release the lock. A child that was forked
// during another thread's walk would hang at its own first walk or dlopen.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_FORKBARRIER_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_FORKBARRIER_H

namespace cublas_lint::runtime {

/// Makes fork wait while it lives. Barriers do not wait for each other.
class ForkBarrier {
public:
  ForkBarrier();
  ~ForkBarrier();
  ForkBarrier(const ForkBarrier &) = delete;

private:
  /// False if this thread is the one that forks, as in an atfork handler.
  const bool IsHeld;
};

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_FORKBARRIER_H
