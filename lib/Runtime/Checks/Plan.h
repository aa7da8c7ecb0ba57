// Programs repeat a few shapes, so the table's formulas are evaluated once for
// each shape at a call site, and the results are kept as a plan: how far each
// operand reaches from its address, and its alignment. Later calls only compare
// their addresses with the plan. A plan can pass a call but never fail one; on
// any doubt the full checks run, and say what is wrong.

#ifndef CUBLAS_LINT_RUNTIME_CHECKS_PLAN_H
#define CUBLAS_LINT_RUNTIME_CHECKS_PLAN_H

#include "Runtime/Checks/Call.h"
#include "Runtime/Checks/Outline.h"

namespace cublas_lint::runtime {

/// Hashes all that the formulas depend on, except the values of scalars: the
/// call site, the attributes of its objects, and \p Shape from its signature.
uint64_t keyOfPlan(const Call &Now, const Outline &Brief, uint64_t Shape);

enum class Clearance : uint8_t {
  None,
  ThisCall,
  /// Also for equal calls, until boundsVersion changes.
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
