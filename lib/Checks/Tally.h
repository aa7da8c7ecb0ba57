// Counts the pointer arguments that are right, wrong and undecided.
//
// An argument counts once for each place that supplies it, so a wrapper with
// thirty callers weighs thirty times. It is right only if it is on every path.

#ifndef CUBLAS_LINT_CHECKS_TALLY_H
#define CUBLAS_LINT_CHECKS_TALLY_H

#include "Checks/Check.h"

#include "llvm/ADT/DenseSet.h"

#include <map>
#include <set>

namespace cublas_lint::checks {

class Tally {
public:
  void count(CublasCall &Call, const Settings &Options);
  /// An argument is wrong only if one of Findings is about its call.
  report::Statistics total(const flow::Program &Code,
                           llvm::ArrayRef<report::Finding> Findings,
                           const Suspicions &Withheld) const;

  /// The calls and operands for which some supplier is right.
  std::set<std::pair<report::Location, std::string>>
  sometimesRight(const flow::Program &Code) const;

private:
  enum class Verdict : uint8_t { Right, Undecided, Wrong };
  struct Entry {
    Verdict Worst = Verdict::Right;
    report::UnknownSource Source;
    flow::LossKind Why = flow::LossKind::Untracked; ///< If it is undecided.
  };
  /// By call, operand and supplier.
  std::map<std::tuple<flow::Site, const api::Operand *, flow::Site>, Entry>
      Arguments;
  llvm::DenseSet<flow::Site> Seen;
};

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_TALLY_H
