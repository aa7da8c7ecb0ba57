// What the interpreter shows to the checks, and what they answer.

#ifndef CUBLAS_LINT_FLOW_ENGINE_OBSERVER_H
#define CUBLAS_LINT_FLOW_ENGINE_OBSERVER_H

#include "Flow/Domains/Memory.h"

namespace cublas_lint::flow {

class CublasCall;

struct Activation {
  const LinkedFunction *Function = nullptr;
  size_t Base = 0; ///< Its first register.
  Site Current = 0;
};

/// A point on one path.
struct Moment {
  Memory &Heap;
  State &Now;
  llvm::ArrayRef<Activation *> Stack;
  llvm::ArrayRef<Symbol> Counters; ///< Of the loops that are running.
  /// No known caller gets here, so facts about callers may not apply.
  bool IsSpeculative = false;

  /// The innermost running instruction outside system headers.
  Site site() const {
    for (const Activation *Each : llvm::reverse(Stack))
      if (!Each->Function->Code->IsSystem)
        return Each->Current;
    return Stack.back()->Current;
  }
};

/// A fault on one path. Whether it is reported depends on the other paths.
struct Suspicion {
  report::Finding Finding;
  /// A site or a region. Of one check's findings from one root that have the
  /// same cause, the first is reported.
  uint32_t Cause = 0;
  /// Something is missing, and a path that lacks it may be impossible.
  bool NeedsEveryPath = false;
  RegionId OnlyIfCublasUses = 0;
  Site MisplacedAllocation = 0; ///< Of memory that is on the wrong side.
  /// Its place, function and message, were a wrapper's caller to blame.
  std::optional<report::Finding> AtCaller;
  /// Those that its example gives values to.
  llvm::SmallVector<Symbol, 0> ChosenSymbols;
};
using Suspicions = std::vector<Suspicion>;

/// The program's own code, or a copy that it asks for, touches memory.
struct MemoryUse {
  Value Pointer;
  int64_t Bytes = 1;
  bool IsWrite = false;
  bool IsOnHost = true;
  std::optional<Queue> Stream; ///< Of a copy or a kernel.
  bool IsAwaited = false;      ///< The host waits for the copy.
};

class Observer {
public:
  virtual ~Observer() = default;
  virtual void cublasCall(CublasCall &Call, Suspicions &Found) = 0;
  virtual void memoryUse(const Moment &At, const MemoryUse &Use,
                         Suspicions &Found) = 0;
  /// The last pointer to a live handle or descriptor is gone.
  virtual void leak(const Moment &At, RegionId Handle, Suspicions &Found) = 0;
  /// Each turn of the loop at At creates and destroys a handle like this one.
  virtual void churn(const Moment &At, RegionId Handle, Suspicions &Found) = 0;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_OBSERVER_H
