// The unit of the engine's work: one entry point, or the methods of a class
// that share an object. A task's result depends only on the task and the
// program, so tasks can run at the same time, and a result can be kept.

#ifndef CUBLAS_LINT_FLOW_ENGINE_TASK_H
#define CUBLAS_LINT_FLOW_ENGINE_TASK_H

#include "Flow/Engine/Certainty.h"
#include "Flow/Engine/Summaries.h"

namespace cublas_lint::flow {

struct Task {
  Entry Mode = Entry::Primary;
  std::vector<FunctionId> Roots;
  /// The roots are methods, which first run on an object that their class
  /// built.
  bool HasObject = false;
  /// It gets few steps, since many like it have used up theirs.
  bool IsHurried = false;
  /// The root runs on the struct that each of these builds.
  std::vector<FunctionId> Makers;
  /// The root's own calls that an earlier task has reached, with more context.
  std::vector<Site> Judged;

  auto operator<=>(const Task &) const = default;
};

struct TaskResult {
  Suspicions Found; ///< Those with a Doubt are not to be reported.
  /// Sorted, and as in Coverage.
  std::vector<Site> Reached;
  std::vector<FunctionId> Entered, Skipped, Dispatched;
  /// The roots that ran out of steps, and those of them that did not end.
  std::vector<FunctionId> OverBudget, Unfinished;
};

TaskResult perform(const Task &Work, Summaries &Whole, Observer &Checks);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_TASK_H
