// Programs repeat a few shapes, so the table's formulas are evaluated once for
// each. A plan holds what remains: where each operand must lie. It can only
// clear a call; on any doubt the full checks run, and say what is wrong.

#ifndef CUBLAS_LINT_RUNTIME_CHECKS_PLAN_H
#define CUBLAS_LINT_RUNTIME_CHECKS_PLAN_H

#include "Runtime/Checks/Call.h"
#include "Runtime/Checks/Outline.h"

namespace cublas_lint::runtime {

/// Adds the site and the objects to a signature's shape: all that the formulas
/// can see, but scalars.
uint64_t keyOfPlan(const Call &Now, const Outline &Brief, uint64_t Shape);

enum class Clearance : uint8_t {
  None,
  ThisCall,
  /// It rests on nothing but the arguments, the objects and the ledger.
  Repeats,
};

/// Whether the call's values and operands are sound. If so, places the
/// operands and checks any that meet for overlap. If not, \p Key becomes where
/// a plan for the call belongs.
Clearance followPlan(Call &Now, uint64_t &Key);

/// For a call whose values and operands the full checks have found sound.
void makePlan(Call &Now, uint64_t Key);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_CHECKS_PLAN_H
