// Uses what holds in the runs that use the GPU; see GpuSwitch.h.
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

static Fact factWithGpu(const Memory &Heap, RegionId Id) {
  const Region &Shape = Heap.region(Id);
  if (Shape.Kind == RegionKind::Foreign && Shape.Index == None)
    return Heap.Known.ofResultWithGpu(Shape.Owner);
  if (Shape.Where == Space::Device)
    return {.Allocation = Shape.Allocation, .Origins = {Space::Device}};
  if (Shape.Kind != RegionKind::Choice ||
      Shape.Members.size() >= Limit.PointerTargets)
    return {};
  Fact All{.Allocation = Shape.Allocation, .Origins = {}};
  for (const RegionId Member : Shape.Members)
    All.Origins |= factWithGpu(Heap, Member).Origins;
  return All;
}

/// Under the program's test for a GPU, its fields hold what they get there.
void Interpreter::assumeRunWithGpu(State &S, const Invocation &Made) {
  if (llvm::none_of(Stack, [&](const Activation *Each) {
        return Heap.Known.needsGpu(Each->Current);
      }))
    return;
  for (const Value &Given : Made.Arguments)
    if (Given.isPointer())
      inferSpace(S, Given, factWithGpu(Heap, Given.Region));
}

} // namespace cublas_lint::flow
