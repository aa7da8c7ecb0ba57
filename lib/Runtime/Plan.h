// Programs repeat a few shapes, so the table's formulas are evaluated once for
// each. A plan holds what remains: where each operand must lie. It can only
// clear a call; on any doubt the full checks run, and say what is wrong.

#ifndef CUBLAS_LINT_RUNTIME_PLAN_H
#define CUBLAS_LINT_RUNTIME_PLAN_H

#include "Runtime/Call.h"

namespace cublas_lint::runtime {

/// Whether the call's values and operands are sound. If so, places the
/// operands. If not, \p Key is where a plan for the call belongs.
bool followPlan(Call &Now, uint64_t &Key);

/// For a call whose values and operands the full checks have found sound.
void makePlan(Call &Now, uint64_t Key);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_PLAN_H
