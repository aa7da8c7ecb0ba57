// Runs the program abstractly from one root. A batch of states moves through a
// function together, lowest instruction first, so that paths meet where they
// join. Its members are defined by subject in Interpreter, Instructions, Loops,
// Calls and LibraryCalls.

#ifndef CUBLAS_LINT_FLOW_ENGINE_INTERPRETER_H
#define CUBLAS_LINT_FLOW_ENGINE_INTERPRETER_H

#include "Flow/Domains/PureResults.h"
#include "Flow/Engine/Certainty.h"
#include "Flow/Engine/Summaries.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

namespace cublas_lint::flow {

/// What the runs of one task have covered.
struct Coverage {
  /// The calls of cuBLAS, and of functions that give it something to compute.
  llvm::DenseSet<Site> Reached;
  llvm::DenseSet<FunctionId> Entered;
  llvm::DenseSet<FunctionId> Skipped;    ///< Not followed, and may call cuBLAS.
  llvm::DenseSet<FunctionId> Dispatched; ///< Entered through a pointer to it.
  /// How often a helper ran over its own budget.
  llvm::DenseMap<FunctionId, unsigned> Overruns;
};

class Interpreter {
public:
  Interpreter(Summaries &Whole, Observer &Checks, Coverage &Covered, Entry Mode)
      : Whole(Whole), Code(Whole.Code), Heap(Code, Whole.Known),
        Math(Heap.Math), Checks(Checks), Covered(Covered), Mode(Mode),
        Verdicts(Heap, Mode) {}

  /// Those with a Doubt are not to be reported.
  Suspicions run(FunctionId Root, bool IsHurried);
  /// Builds an object for run() to give to the class's methods. False if too
  /// little is known of it, and then this interpreter is of no more use.
  bool construct(const Class &Of);
  /// The same, for the struct in which Maker stores the address of Stored.
  bool make(FunctionId Maker, FunctionId Stored);
  /// The calls that other runs have reached are not to be counted again.
  void takeSecondLook() { IsSecondLook = true; }
  /// Runs a function only to Look at its results. False if it did not end.
  bool runAlone(FunctionId Function,
                llvm::function_ref<void(const Aftermath &)> Look);
  bool ranOutOfSteps() const { return Steps > RootLimit; }
  bool gaveUp() const { return IsAborted; }

private:
  struct Loop : RunningLoop {
    Batch Repeating;

    Symbol Counter = 0; ///< Once it is widened.
    bool IsDecided = true;
    /// How far the two sides of its test were apart, if that is constant.
    std::optional<int64_t> Gap;
    std::optional<Polynomial> Trips;

    size_t TestExits = 0; ///< States that left by its test, on the last turn.
  };
  struct Frame : Activation {
    std::vector<RegionId> Slots;
    std::map<int32_t, Batch> Pending;
    Batch Returned, Thrown;
    llvm::SmallVector<Loop *, 4> Loops;
  };
  /// How much of each list of results there was, to go back to.
  struct Checkpoint {
    std::map<int32_t, size_t> Pending;
    size_t Returned = 0, Thrown = 0, Findings = 0;
    llvm::SmallVector<size_t, 4> Repeating;
  };
  /// The object that the entry points are methods of.
  struct Receiver {
    Value Object;
    std::optional<size_t> Parameter; ///< That takes it.
    Batch States;
    /// Set while the object is being built, which the checks do not see.
    std::optional<uint64_t> StepsLeft;
  };
  struct Invocation {
    const Instruction &Next;
    const Call &Written;
    const LinkedFunction *Callee;
    llvm::SmallVector<Value, 8> Arguments;
  };
  using ArgumentSource =
      llvm::function_ref<llvm::SmallVector<Value, 8>(State &)>;

  // Interpreter.
  void runUpTo(Frame &In, int32_t End);
  void runBlock(Frame &In, int32_t Start, Batch States);
  void send(Frame &In, int32_t Target, State S);
  void branch(Frame &In, const Instruction &Next, Batch States);
  void raise(Frame &In, int32_t Target, Batch States);
  Batch start(FunctionId Root, bool IsHurried = false);
  Batch startProgram(const LinkedFunction &Main);
  void initializeGlobal(int32_t Global);
  Moment moment(State &S) {
    return {Heap,
            S,
            Stack,
            Counters,
            Mode != Entry::Primary,
            Mode == Entry::Recheck,
            static_cast<int64_t>(Steps),
            llvm::ArrayRef(Loops),
            IsOnDevice};
  }
  /// Gathers what Check finds on S, for judge.
  void suspect(State &S,
               llvm::function_ref<void(const Moment &, Suspicions &)> Check);
  void judge(const Batch &Paths, const Batch &MorePaths = {});
  Polynomial testOf(Frame &In, State &S, const Instruction &Branch);
  size_t stateLimit() const;
  bool isRehearsing() const { return Instance && Instance->StepsLeft; }

  // Instances.
  void leaveToUsers(const Class &Of, State &S);
  void endVisit(State &S);
  /// Empty if the steps ran out.
  std::optional<Batch> rehearse(const Class &Of, FunctionId Method, State From);
  bool coverMethods(const Class &Of, State &Head);
  void assumeInitialized(State &S, Value Guard);
  static void keepUnwritten(CublasCall &Call);

  // MadeObjects.
  bool keepSizes(const Class &Of, State &S);

  // Instructions.
  Value operand(Frame &In, State &S, Operand Used);
  void execute(Frame &In, State &S, const Instruction &Next);
  Value evaluate(Frame &In, State &S, const Instruction &Next);
  Value assumeSpace(State &S, Value Pointer, Space Where, bool IsDeclared);
  void inferSpace(State &S, Value Pointer, Fact Holds);
  void noteGlobal(Value Address, Type Ty, Value Content);
  void assumeInvariant(State &S, int32_t Field, Value Address, Value Loaded);
  void announceElement(State &S, ElementAccess Use);
  void touch(State &S, const MemoryUse &Use);
  static void assign(const Frame &In, State &S, int32_t Register, Value To);

  // Loops.
  void runLoop(Frame &In, int32_t Head, Batch States);
  Batch runTurn(Frame &In, Loop &Running, Batch States);
  bool keepsUnrolling(const Frame &In, const Loop &Running,
                      std::optional<int64_t> PreviousGap, uint64_t Spent) const;
  void widen(Frame &In, Loop &Running, State Head);
  void approximate(Frame &In, Loop &Running, Batch States);
  void rollBack(Frame &In, const Checkpoint &Start);

  void noteTest(Frame &In, State &S, Polynomial Test, const Instruction &Next);
  void eliminateCounter(State &S, const State &Before, Symbol Counter,
                        Polynomial With);
  Checkpoint checkpoint(const Frame &In) const;
  static void
  forEachSince(Frame &In, const Checkpoint &Start,
               llvm::function_ref<void(Batch &, size_t, int32_t)> Visit);

  // Calls.
  Batch call(Frame &In, const Instruction &Next, Batch States);
  FunctionId calleeOf(Frame &In, State &S, const Call &Written);
  Value virtualTable(State &S, Value Object);
  bool mayFollow(const LinkedFunction &Callee) const;
  /// Runs Callee. The states that throw go to Thrown.
  Batch invoke(const LinkedFunction &Callee, Batch States,
               ArgumentSource Arguments, Batch &Thrown);
  /// False if it ran over its budget, which leaves States as they were.
  bool follow(Frame &In, const Instruction &Next, const LinkedFunction &Callee,
              Batch &States);
  Invocation prepare(Frame &In, State &S, const Instruction &Next,
                     const LinkedFunction *Callee);
  LossKind lossIn(State &S, const Invocation &Made);
  Value answer(const Invocation &Made);
  Value callUnknown(State &S, const Invocation &Made);
  Value callCublas(State &S, const Invocation &Made);
  void runKernel(const State &S, const Invocation &Made);
  Value coordinate(const Invocation &Made);
  void launch(Frame &In, State &S, const Invocation &Made);
  void announceUnreachable(State &S,
                           llvm::function_ref<bool(RegionId)> IsCandidate);
  void applyDeclarations(Frame &In, State &S, const Instruction &Next,
                         const LinkedFunction *Callee);
  void applyAllocator(Frame &In, State &S, const Instruction &Next,
                      const LinkedFunction *Callee, bool WasFollowed);
  Value status();
  void undoFailedCalls(State &S, Polynomial Test);

  // RunsWithGpu.
  void assumeRunWithGpu(State &S, const Invocation &Made);

  // LibraryCalls.
  Value callModel(State &S, const Invocation &Made);
  Value callPure(State &S, const Invocation &Made);
  Value scan(State &S, const Invocation &Made);
  Value allocate(State &S, const Invocation &Made);
  void copy(State &S, const Invocation &Made);
  void manageMemory(State &S, const Invocation &Made);

  // GpuCalls.
  void manageStreams(State &S, const Invocation &Made);
  void manageDevices(State &S, const Invocation &Made);
  void manageGraphs(State &S, const Invocation &Made);

  // Threads.
  /// Like follow, for a function that runs on a new thread.
  bool followThread(Frame &In, const Instruction &Next,
                    const LinkedFunction &Callee, Batch &States);

  // Intrinsics.
  Value callIntrinsic(State &S, const Invocation &Made);
  void queueAccess(State &S, const Invocation &Made);

  // Lending.
  Value lend(State &S, const Invocation &Made);
  Value borrowHandle(State &S, bool BindsStream);
  Value currentStream(State &S);
  void selectStream(State &S, Value Stream, bool SelectsDevice);
  Value queueStream(State &S, Value Number);
  Value hostDevice();
  bool mayHaveGivenStream(const State &S) const;
  void unbindHandle(State &S);
  /// An operation leaves the current stream as it was.
  void loseLibraryStream(State &S, bool IsOperation = false);

  Summaries &Whole;
  const Program &Code;
  Memory Heap;
  Algebra &Math;
  Observer &Checks;
  Coverage &Covered;
  Entry Mode;
  llvm::DenseSet<Site> ReachedBefore;

  std::vector<Activation *> Stack;
  std::vector<const RunningLoop *> Loops;
  std::vector<Symbol> Counters;
  llvm::DenseMap<const LinkedFunction *, unsigned> Running;
  llvm::DenseSet<int32_t> InitializedGlobals;
  /// The unknown functions that were called, each with the memory it was given.
  std::set<std::vector<int64_t>> Questions;
  PureResults Answered;
  std::map<std::pair<llvm::StringRef, int64_t>, Polynomial> Coordinates;
  RegionId Borrowed = 0;      ///< The handle that a library lends, once it has.
  RegionId CallersStream = 0; ///< A library's current one, as it was found.
  std::vector<RegionId> MadeStreams;
  /// The streams of OpenACC's queues, by number, unless some may share one.
  std::optional<std::map<int64_t, RegionId>> Queues{std::in_place};
  Symbol HostDevice = 0;             ///< OpenMP's number for the host.
  std::optional<Value> SharedAnswer; ///< Of the call that is being made.

  Suspicions Findings;
  Certainty Verdicts;
  llvm::DenseMap<Symbol, Site> Statuses; ///< For Entry::Failing.
  llvm::SmallVector<Value, 8> EntryArguments;
  std::optional<Footprint> Named; ///< For runAlone.
  std::optional<Receiver> Instance;
  /// The class of each object in a global, by its region and offset.
  std::map<std::pair<RegionId, int64_t>, Value> GlobalClasses;
  /// Paths that reach the same code in runs of their own.
  std::vector<Conditions> Absent;
  Loss Approximated; ///< Set while a loop is only approximated.
  bool IsOnDevice = false, IsInHelper = false, IsAborted = false,
       IsSecondLook = false;
  uint64_t Steps = 0, RootLimit = 0, AbortLimit = 0;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_INTERPRETER_H
