// Joins static findings with what a run showed.

#ifndef CUBLAS_LINT_CONFIRM_VERDICT_H
#define CUBLAS_LINT_CONFIRM_VERDICT_H

#include "Confirm/Log.h"
#include "Report/Sources.h"

namespace cublas_lint::confirm {

enum class Verdict : uint8_t {
  Confirmed,
  RanWithoutFault,
  NotReached,
  NotObservable
};

struct Judgement {
  report::Finding Static;
  Verdict Result;
  std::string Reason;                ///< For NotObservable.
  std::vector<report::Finding> Seen; ///< For Confirmed: the values.
};

struct Outcome {
  std::vector<Judgement> Judgements;
  std::vector<report::Finding> RunOnly; ///< Faults that no finding names.
  /// Some fault or verdict could only be placed by a function's name.
  bool LacksDebugInfo = false;
};

Outcome judge(llvm::ArrayRef<report::Finding> Findings, const Run &Seen,
              report::Sources &Code);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_VERDICT_H
