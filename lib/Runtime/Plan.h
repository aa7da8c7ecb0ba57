// Programs repeat a few shapes, so the table's formulas are evaluated once for
// each. A plan holds what remains: where each operand must lie. It can only
// clear a call; on any doubt the full checks run, and say what is wrong.

#ifndef CUBLAS_LINT_RUNTIME_PLAN_H
#define CUBLAS_LINT_RUNTIME_PLAN_H

#include "Runtime/Call.h"
#include "Runtime/Outline.h"

namespace cublas_lint::runtime {

/// The parameters of which a formula sees only whether they are null. A test
/// holds the table to that.
constexpr uint32_t opaquePointers(const api::Routine &Whole) {
  uint32_t Found = 0;
  for (int Index = 0; const api::Parameter &Each : Whole.Parameters)
    Found |= uint32_t(Each.Kind == api::Role::Object ||
                      Each.Kind == api::Role::NewObject ||
                      Each.Kind == api::Role::Buffer)
             << Index++;
  // A workspace counts by its address, so that a new one is always checked.
  for (const api::Operand &Each : Whole.Operands)
    if (Each.Kind == api::OperandKind::Workspace)
      Found &= ~(uint32_t(1) << Each.Parameter);
  return Found;
}

/// The parameters that hold the addresses of operands.
constexpr uint32_t buffers(const api::Routine &Whole) {
  uint32_t Found = 0;
  for (const api::Operand &Each : Whole.Operands)
    if (Each.Address->Kind == api::Op::Argument)
      Found |= uint32_t(1) << Each.Parameter;
  return Found;
}

/// Hashes of a call's arguments.
struct Signature {
  uint64_t Shape = 0; ///< Of all that a formula can see of them.
  uint64_t Addresses = 0;

  [[gnu::always_inline]] void add(int64_t Argument, bool IsOpaque,
                                  bool IsBuffer) {
    Shape = extend(Shape, IsOpaque ? Argument != 0 : Argument);
    if (IsBuffer)
      Addresses = extend(Addresses, Argument);
  }
};

/// Adds the site and the objects: all that the formulas can see but scalars.
uint64_t keyOfPlan(const Call &Now, const Outline &Brief, uint64_t Shape);

enum class Clearance : uint8_t {
  None,
  ThisCall,
  /// It rests on nothing but the arguments, the objects and the ledger.
  Repeats,
};

/// Whether the call's values and operands are sound. If so, places the
/// operands. If not, \p Key becomes where a plan for the call belongs.
Clearance followPlan(Call &Now, uint64_t &Key);

/// For a call whose values and operands the full checks have found sound.
void makePlan(Call &Now, uint64_t Key);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_PLAN_H
