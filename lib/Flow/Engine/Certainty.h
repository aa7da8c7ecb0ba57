// Decides whether a suspicion becomes a finding: what is lost proves nothing.
//
// A finding needs a witness, a path that the program can take. A faulty path
// needs some of its conditions: those that set it apart from the paths that
// reach the same place with no fault, and the guards, which kept other paths
// from getting there. It is a witness if those conditions can hold together,
// and each is a free choice:
//
//   if (argc > 1) p = host;      the user's input: free
//   if (unseen()) p = host;      a lost value: unseen() may always return 0
//   if (a) p = host; if (b) ...  two unknowns: the caller may pass a == !b
//
// A doubtful guard does not matter if the fault is on its other arm too, or if
// the guarded function has the fault whoever calls it and whichever way its
// branches go. Explore finds out the latter with an Entry::Recheck.

#ifndef CUBLAS_LINT_FLOW_ENGINE_CERTAINTY_H
#define CUBLAS_LINT_FLOW_ENGINE_CERTAINTY_H

#include "Flow/Engine/Observer.h"

namespace cublas_lint::flow {

/// Why a function is analysed from its start.
enum class Entry : uint8_t {
  Primary,
  /// For calls that no known caller reaches.
  Speculative,
  /// For those that only a failing CUDA or cuBLAS call reaches.
  Failing,
  /// For a suspicion behind a doubtful guard. Branches on constants go both
  /// ways, since the guard may be tied to them.
  Recheck,
};

/// A fork that decides whether a path reaches its fault.
struct Guard {
  Site Where = 0;
  bool Arm = false; ///< The one that leads to the fault.
  size_t Depth = 0; ///< In the stack of calls.
  llvm::SmallVector<Condition, 1> Needed;
};

struct Guards {
  Conditions Path;
  std::vector<Guard> All;
};

/// The paths that are at one instruction together.
struct Hearing {
  llvm::ArrayRef<const State *> Paths;
  llvm::ArrayRef<Activation *> Stack;
  /// Those of other paths to the same place, which run separately.
  llvm::ArrayRef<Conditions> Absent;
  Loss Approximated; ///< The states are no real turn of a loop.
  llvm::ArrayRef<const RunningLoop *> Loops;
};

class Certainty {
public:
  Certainty(Memory &Heap, Entry Mode)
      : Heap(Heap), Mode(Mode), Exits(Heap.Code) {}

  /// What the checks have said of the current instruction.
  struct Evidence {
    std::vector<std::pair<const State *, Suspicion>> Suspected;
    size_t Abstentions = 0; ///< Paths on which the call has nothing to compute.
  } Pending;

  /// Moves Pending to Judged, each with its Doubt if it has one.
  void judge(const Hearing &At, Suspicions &Judged);
  /// The entry point has ended. Lifts the doubt of guards that have the fault
  /// on both arms, and names the function to recheck for the others.
  void settle(Suspicions &Judged);

  const LinkedFunction *EntryPoint = nullptr;
  EarlyExits &exits() { return Exits; }

private:
  using Needs = llvm::SmallVectorImpl<Condition>;

  Loss weigh(const Hearing &At, const State &Path, Suspicion &Made,
             llvm::ArrayRef<const State *> Faulty);
  std::vector<Guard> guardsOf(const Hearing &At, const Conditions &Path,
                              bool HeedsEarlyExits);
  void setApart(const Conditions &Path,
                llvm::ArrayRef<const Conditions *> Others, Needs &Needed);
  Loss doubtOfFilter(const State &Path, llvm::ArrayRef<const State *> Faulty);
  Loss doubtAbout(const Condition &Test);
  Loss doubtAbout(const Conditions &Path, llvm::ArrayRef<Condition> Needed);

  Memory &Heap;
  Entry Mode;
  EarlyExits Exits;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_CERTAINTY_H
