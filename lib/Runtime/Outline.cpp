#include "Runtime/Outline.h"

#include <algorithm>

namespace cublas_lint::runtime {

using namespace api;

bool isClosed(const Enumeration &Values) {
  return Values.Values.front().Letter != 0;
}

static Term termFor(const Formula *Node) {
  if (!Node)
    return {};
  return Node->Kind == Op::Argument ? Term{.Parameter = int8_t(Node->Value)}
                                    : Term{.Constant = int8_t(Node->Value)};
}

bool changesAnObject(EffectKind Kind) {
  using enum EffectKind;
  return Kind == Create || Kind == Initialize || Kind == Destroy ||
         Kind == Set || Kind == SetFrom;
}

static bool demandsNothing(const Routine &Whole) {
  return Whole.Operands.empty() && Whole.Constraints.empty() &&
         std::ranges::none_of(Whole.Parameters, [](const Parameter &Each) {
           return Each.Values && isClosed(*Each.Values);
         });
}

Outline::Outline(const Routine &Whole)
    : Family(Whole.Family), ReturnsStatus(Whole.Returns == Result::Status),
      IsCompute(Whole.IsCompute), IsTransfer(Whole.IsTransfer),
      IsCleanup(Whole.IsCleanup), DemandsNothing(demandsNothing(Whole)) {
  for (uint8_t Index = 0; const Parameter &Each : Whole.Parameters) {
    if (Each.Kind == Role::Object)
      Objects[ObjectCount++] = {Index, Each.Object};
    if (Each.Kind == Role::Object || Each.Kind == Role::NewObject ||
        Each.Kind == Role::Buffer)
      Pointers |= uint32_t(1) << Index;
    ++Index;
  }
  // A workspace counts by its address, so that a new one is always checked.
  for (const Operand &Each : Whole.Operands)
    if (Each.Kind == OperandKind::Workspace)
      Pointers &= ~(uint32_t(1) << Each.Parameter);
  for (const Disjoint &Pair : Whole.Disjoints)
    Outputs |= uint32_t(1) << Pair.Output;
  for (const Effect &Each : Whole.Effects)
    if (changesAnObject(Each.Kind))
      Changes[ChangeCount++] = {
          Each.Kind,           Whole.Parameters[Each.Object].Object,
          int8_t(Each.Object), int8_t(Each.Pointer),
          termFor(Each.Id),    termFor(Each.Value)};
}

} // namespace cublas_lint::runtime
