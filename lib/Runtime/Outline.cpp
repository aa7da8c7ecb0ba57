#include "Runtime/Outline.h"

#include <algorithm>

namespace cublas_lint::runtime {

using namespace api;

bool isClosed(const Enumeration &Values) {
  return Values.Values.front().Letter != 0;
}

static int8_t parameterOf(const Formula *Node) {
  return int8_t(Node && Node->Kind == Op::Argument ? Node->Value : NoParameter);
}

void Outline::add(const Effect &Step) {
  const int8_t Value = parameterOf(Step.Value);
  switch (Step.Kind) {
  case EffectKind::Create:
    Does = Change::Create;
    break;
  case EffectKind::Initialize:
    Does = Change::Initialize;
    Bytes = Value;
    break;
  case EffectKind::Destroy:
    Does = Change::Destroy;
    break;
  case EffectKind::SetFrom:
    Does = Change::SetFromMemory;
    Attribute = parameterOf(Step.Id);
    Source = int8_t(Step.Pointer);
    Bytes = Value;
    break;
  case EffectKind::Set:
    Assignments[AssignmentCount++] = {uint8_t(Step.Id->Value), Value,
                                      int8_t(Step.Value->Value)};
    if (SubjectKind == ObjectKind::Handle && Step.Id->Value == HandleWorkspace)
      Does = Value == NoParameter ? Change::DiscardWorkspace
                                  : Change::SetWorkspace;
    break;
  default:
    break;
  }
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
  if (!Whole.Parameters.empty())
    SubjectKind = Whole.Parameters.front().Object;
  for (const Effect &Each : Whole.Effects)
    add(Each);
}

} // namespace cublas_lint::runtime
