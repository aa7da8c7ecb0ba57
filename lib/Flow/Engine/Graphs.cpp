#include "Flow/Engine/Graphs.h"

#include "IR/Limits.h"

namespace cublas_lint::flow {

void beginCapture(const Moment &At, std::optional<Queue> Stream, Value Mode) {
  constexpr int64_t Relaxed = 2;
  // Captured work runs later, so it does not race with what is pending now.
  At.Now.Work.synchronize(std::nullopt);
  const bool IsOnlyOne = !At.Now.Gpu.Capturing;
  At.Now.Gpu.Capturing.reset();
  const Value Graph = At.Heap.allocate(
      At.Now, {.Kind = RegionKind::Heap, .Allocation = At.site()}, std::nullopt,
      At.Heap.opaque());
  if (IsOnlyOne && Stream && Stream->Id != 0)
    At.Now.Gpu.Capturing = {At.site(),
                            Graph.Region,
                            Mode.constant().value_or(Relaxed) == Relaxed,
                            {*Stream}};
}

std::optional<Polynomial> scalarAt(const Moment &At, const ByteRange &Scalar) {
  if (At.Heap.isDead(At.Now, Scalar.Region) || !Scalar.Start.isConstant())
    return std::nullopt;
  const Value Held = At.Heap.peek(At.Heap.object(At.Now, Scalar.Region),
                                  Scalar.Start.Constant, Scalar.Bytes);
  return (Held.isInteger() || Held.Kind == ValueKind::Real) &&
                 !At.Heap.Math.isBlurred(Held.Number)
             ? std::optional(Held.Number)
             : std::nullopt;
}

Value endCapture(const Moment &At, std::optional<Queue> Stream) {
  GpuContext &Gpu = At.Now.Gpu;
  At.Now.Work.synchronize(std::nullopt);
  const std::optional<Capture> Ended = std::exchange(Gpu.Capturing, {});
  if (!Ended || Stream != Ended->Members.front())
    return At.Heap.opaque();
  // Memory that is allocated or freed under capture belongs to the graph.
  llvm::erase_if(Gpu.GraphOperands, [&](const GraphOperand &Each) {
    return Each.Graph == Ended->Graph &&
           (!Each.IsRecorded || At.Heap.isDead(At.Now, Each.Memory.Region) ||
            At.Heap.object(At.Now, Each.Memory.Region).Freed ||
            (Each.Memory.Region > Ended->Graph &&
             At.Heap.region(Each.Memory.Region).IsStreamOrdered));
  });
  for (GraphOperand &Each : Gpu.GraphOperands)
    if (Each.Graph == Ended->Graph && Each.IsHostScalar)
      Each.Held = scalarAt(At, Each.Memory);
  return Value::pointer(Ended->Graph);
}

void recordOperands(CublasCall &Call) {
  GpuContext &Gpu = Call.At.Now.Gpu;
  // A scalar that serves another call may well have been changed for that one.
  llvm::erase_if(Gpu.GraphOperands, [&](const GraphOperand &Old) {
    return Old.Held && llvm::any_of(Call.Accesses, [&](const Access &Each) {
             return Each.Pointer.isPointer() &&
                    Call.firstRun(Each).certainlyOverlaps(Old.Memory);
           });
  });
  if (!Gpu.Capturing)
    return;
  const std::optional<Queue> Stream = Call.stream();
  if (!Stream ||
      !(Gpu.Capturing->includes(*Stream) || Gpu.Capturing->excludes(*Stream)))
    return;
  const auto Add = [&](const char *Name, ByteRange Memory, bool IsHostScalar) {
    const GraphOperand Next{Gpu.Capturing->Graph,
                            Call.At.site(),
                            Name,
                            Memory,
                            Gpu.Capturing->includes(*Stream),
                            IsHostScalar};
    if (Gpu.GraphOperands.size() < Limit.GraphOperands &&
        (Next.IsRecorded || Call.Routine.IsCompute) &&
        !llvm::is_contained(Gpu.GraphOperands, Next))
      Gpu.GraphOperands.push_back(Next);
  };
  for (const Access &Each : Call.Accesses) {
    const bool IsHostScalar = Each.Shape->Kind == api::OperandKind::Scalar &&
                              Each.Wanted == api::Space::Host;
    if (Each.Pointer.isPointer() && Each.Used == Truth::Yes &&
        (IsHostScalar || Each.Wanted == api::Space::Device ||
         Call.Routine.IsTransfer))
      Add(Each.Shape->Name, Call.firstRun(Each), IsHostScalar);
  }
  if (const Value Workspace = Call.workspace(); Workspace.isPointer())
    Add("workspace", {Workspace.Region}, false);
}

} // namespace cublas_lint::flow
