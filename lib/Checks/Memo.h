// Keeps the results of a program's tasks for its next analysis. After an edit,
// a result still holds if every function and class that its task read has the
// fingerprint that it had then.

#ifndef CUBLAS_LINT_CHECKS_MEMO_H
#define CUBLAS_LINT_CHECKS_MEMO_H

#include "Checks/Observations.h"
#include "Flow/Link/Fingerprints.h"

namespace cublas_lint::checks {

using TaskResults = std::map<flow::Task, Observations>;

class Memo {
public:
  explicit Memo(flow::Summaries &Whole)
      : Whole(Whole), Prints(Whole.Code, Whole.Known) {}

  /// The results that still hold, with this program's numbers for functions and
  /// sites. Bytes are from write(), with the same settings, or are empty.
  TaskResults read(llvm::StringRef Bytes);
  std::string write(TaskResults Done);

private:
  flow::Summaries &Whole;
  flow::Fingerprints Prints;
  /// Those that read() found still to hold, which write() need not work out.
  llvm::DenseMap<flow::FunctionId, uint64_t> CodePrints;
};

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_MEMO_H
