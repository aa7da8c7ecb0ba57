// The events that the interpreter announces while it runs, and the suspicions
// that checks answer with.

#ifndef CUBLAS_LINT_FLOW_ENGINE_OBSERVER_H
#define CUBLAS_LINT_FLOW_ENGINE_OBSERVER_H

#include "Flow/Domains/Memory.h"
#include "Flow/Engine/Forks.h"

namespace cublas_lint::flow {

class CublasCall;
struct Guards;

/// A function that is running.
struct Activation {
  const LinkedFunction *Function = nullptr;
  size_t Base = 0; ///< Its first register.
  Site Current = 0;
  std::map<int32_t, Fork> Forks; ///< By the position of the branch.
  /// The paths on which the current call has another target.
  llvm::SmallVector<Conditions, 0> OtherTargets;
};

/// A loop that is running.
struct RunningLoop {
  const LinkedFunction *Function = nullptr;
  int32_t Head = None, End = None;
  int64_t Started = 0; ///< By Moment::Clock.
  unsigned Turn = 0;
  /// Its turns, if it counts up by one: `n - i` at its first test of `i < n`.
  std::optional<Polynomial> Span;
  /// Why it is not known how long it runs. A caller may choose any length.
  Loss LostLength;
};

/// A point on one path.
struct Moment {
  Memory &Heap;
  State &Now;
  llvm::ArrayRef<Activation *> Stack;
  llvm::ArrayRef<Symbol> Counters; ///< Of the loops that are running.
  /// No known caller gets here, so facts about callers may not apply.
  bool IsSpeculative = false;
  /// The call was seen before, with more context. Statistics leave it out.
  bool IsRepeat = false;
  int64_t Clock = 0;                         ///< Grows with every instruction.
  llvm::ArrayRef<const RunningLoop *> Loops; ///< Outermost first.
  bool IsOnDevice = false;

  /// The turns that the running loops have finished, together.
  unsigned turnsMade() const {
    unsigned Sum = 0;
    for (const RunningLoop *Each : Loops)
      Sum += Each->Turn;
    return Sum;
  }

  /// The innermost running instruction outside system headers.
  Site site() const {
    for (const Activation *Each : llvm::reverse(Stack))
      if (!Each->Function->Code->IsSystem)
        return Each->Current;
    return Stack.back()->Current;
  }
};

/// A fault on one path. Certainty decides whether it is reported.
struct Suspicion {
  report::Finding Finding;
  /// A site or a region. Of one check's findings from one entry point that have
  /// the same cause, the first is reported.
  uint32_t Cause = 0;
  /// Something is missing, and a path that lacks it may be impossible.
  bool NeedsEveryPath = false;
  /// An early return may be there to stop just this, so it counts as a guard.
  bool HeedsEarlyExits = false;
  /// It is about the end of some data, which a shorter loop would not reach.
  bool NeedsLoopLength = false;
  /// Only a pointer's declared type says what the memory holds. A program that
  /// tests something on the way may know better.
  bool RestsOnDeclaredType = false;
  RegionId Subject = 0;         ///< The memory that it is about, if any.
  Site MisplacedAllocation = 0; ///< Of memory that is on the wrong side.
  /// Its place, function and message, were a wrapper's caller to blame.
  std::optional<report::Finding> AtCaller;
  /// Those that its example gives values to.
  llvm::SmallVector<Symbol, 0> ChosenSymbols;

  // Certainty fills in the rest.
  Loss Doubt; ///< Why it is not reported.
  /// Its guards, while they are all that it is doubted for.
  std::shared_ptr<const Guards> Behind;
  /// The function whose analysis by itself could lift the doubt.
  FunctionId Recheck = None;

  /// The same for one fault on several paths.
  std::tuple<llvm::StringRef, const report::Location &, llvm::StringRef>
  identity() const {
    return {Finding.Check, Finding.Where,
            Finding.About ? llvm::StringRef(Finding.About->Operand) : ""};
  }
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
  bool IsFree = false;         ///< A stream frees it, which counts as a write.
  /// A kernel may change any part of the allocation, or only read it.
  bool IsAnywhere = false;

  ByteRange range() const { return {Pointer.Region, Pointer.Number, Bytes}; }
};

/// A load or store of a number, or a store of a struct of numbers, in a kernel
/// or in a loop. Of a loop's turns, only the first few are announced, and the
/// one that stands for the rest of an innermost loop.
struct ElementAccess {
  Value Pointer;
  int64_t Bytes = 0;
  bool IsWrite = false;
  Value Stored;
  /// The loop is only approximated, so the address is that of no real turn.
  bool IsRough = false;
};

/// A call that is not followed and is not cuBLAS's: a modelled function, a
/// kernel launch, or unknown code.
struct ExternalCall {
  const LinkedFunction *Callee = nullptr; ///< Null if it is not known.
  const Call &Written;
  llvm::ArrayRef<Value> Arguments;
};

/// A path is about to go round a loop again.
struct LoopTurn {
  unsigned Number = 0;        ///< Of the turn that ends, from 0.
  bool StandsForRest = false; ///< It stands for all later turns too.
  RegionId FirstRegion = 0;   ///< Those from here on were made in this turn.
  int64_t Started = 0;        ///< By Moment::Clock.
};

/// Calls and uses are announced before they take effect, once for each path.
class Observer {
public:
  virtual ~Observer() = default;
  /// Regions and symbols are numbered afresh for each entry point.
  virtual void entryStarts() {}
  virtual void cublasCall(CublasCall &, Suspicions &) {}
  virtual void externalCall(const Moment &, const ExternalCall &,
                            Suspicions &) {}
  /// Follows the externalCall of a launch. True runs the kernel on a copy of
  /// the path, for one thread with unknown coordinates.
  virtual bool entersKernel(const Moment &, const ExternalCall &) {
    return false;
  }
  virtual void elementAccess(const Moment &, const ElementAccess &) {}
  /// Only for device or shared memory, on a stream, or through a 1-based index.
  virtual void memoryUse(const Moment &, const MemoryUse &, Suspicions &) {}
  /// The last pointer to a live handle or descriptor is gone, or an entry
  /// point returns that has borrowed the handle.
  virtual void objectUnreachable(const Moment &, RegionId, Suspicions &) {}
  /// The moment is at the head of the loop.
  virtual void loopTurn(const Moment &, const LoopTurn &, Suspicions &) {}
  /// An entry point has ended. The suspicion may be amended; false withdraws
  /// it.
  virtual bool stands(Memory &, Suspicion &) { return true; }
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_OBSERVER_H
