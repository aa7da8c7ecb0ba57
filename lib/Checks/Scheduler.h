// Gets the results of the engine's tasks: from an earlier analysis where those
// still hold, and otherwise by running the tasks on several threads.

#ifndef CUBLAS_LINT_CHECKS_SCHEDULER_H
#define CUBLAS_LINT_CHECKS_SCHEDULER_H

#include "Checks/Memo.h"

namespace cublas_lint::checks {

class Scheduler {
public:
  Scheduler(flow::Summaries &Whole, const Settings &Options, Workspace &Means);

  /// The results are in the wave's order, and live until finish().
  std::vector<const Observations *> run(llvm::ArrayRef<flow::Task> Wave);
  /// Writes the workspace's memo.
  void finish();

private:
  flow::Summaries &Whole;
  const Settings &Options;
  Workspace &Means;
  std::optional<Memo> Kept; ///< Only where there is a cache.
  TaskResults Earlier, Done;
};

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_SCHEDULER_H
