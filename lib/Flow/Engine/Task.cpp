#include "Flow/Engine/Task.h"

#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

template <class T>
static std::vector<T> sorted(const llvm::DenseSet<T> &Items) {
  std::vector<T> All(Items.begin(), Items.end());
  llvm::sort(All);
  return All;
}

TaskResult perform(const Task &Work, Summaries &Whole, Observer &Checks) {
  TaskResult Result;
  Coverage Covered;
  Covered.Reached.insert_range(Work.Judged);
  const auto Run = [&](Interpreter &Engine, FunctionId Root) {
    llvm::append_range(Result.Found, Engine.run(Root, Work.IsHurried));
    if (Engine.ranOutOfSteps())
      Result.OverBudget.push_back(Root);
    if (Engine.gaveUp())
      Result.Unfinished.push_back(Root);
  };
  std::optional<Interpreter> OnObject;
  if (Work.HasObject &&
      !OnObject.emplace(Whole, Checks, Covered, Work.Mode)
           .construct(*Whole.Layouts.ofMethod(Work.Roots.front())))
    OnObject.reset();
  for (const FunctionId Root : Work.Roots) {
    bool WasMade = false;
    for (const FunctionId Maker : Work.Makers)
      if (Interpreter OnStruct(Whole, Checks, Covered, Work.Mode);
          OnStruct.make(Maker, Root)) {
        Run(OnStruct, Root);
        WasMade = true;
      }
    if (WasMade)
      continue;
    // Of an unknown object, the class's invariants may know other things.
    Interpreter OnUnknown(Whole, Checks, Covered, Work.Mode);
    if (OnObject) {
      Run(*OnObject, Root);
      OnUnknown.takeSecondLook();
    }
    Run(OnUnknown, Root);
  }
  Result.Reached = sorted(Covered.Reached);
  Result.Entered = sorted(Covered.Entered);
  Result.Skipped = sorted(Covered.Skipped);
  Result.Dispatched = sorted(Covered.Dispatched);
  return Result;
}

} // namespace cublas_lint::flow
