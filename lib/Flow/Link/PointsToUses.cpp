// The sides that copies, kernels and cuBLAS take pointers to be on, and the
// fields whose space that settles.
#include "Flow/Link/PointsTo.h"

namespace cublas_lint::flow {

/// The integer that an argument of the call at Position is, if that is written
/// there or in the only assignment to a variable.
static std::optional<int64_t> constantOf(llvm::ArrayRef<Instruction> Body,
                                         size_t Position, Operand Used) {
  for (; Used.isRegister() && Position != 0; --Position) {
    const Instruction &Earlier = Body[Position - 1];
    if (Earlier.Dest != Used.Value)
      continue;
    const auto IsSameRegister = [&](const Instruction &Each) {
      return Each.Dest == Used.Value;
    };
    if (Earlier.Op == Opcode::Move) {
      const auto Before = llvm::reverse(Body.take_front(Position - 1));
      const auto Previous = llvm::find_if(Before, IsSameRegister);
      const auto *Later =
          llvm::find_if(Body.drop_front(Position), IsSameRegister);
      if (Previous == Before.end() || Previous->Op != Opcode::Declare ||
          (Later != Body.end() && Later->Op == Opcode::Move))
        return std::nullopt;
    } else if (Earlier.Op != Opcode::Mark) {
      return std::nullopt;
    }
    Used = Earlier.A;
  }
  return Used.Kind == OperandKind::Integer ? std::optional(Used.Value)
                                           : std::nullopt;
}

/// The side that a copy between host and device takes an argument to be on.
static uint8_t sideInCopy(const LinkedFunction &Caller, Site Where,
                          const Call &Made, const Model &Does, int Index) {
  // The two bits of a cudaMemcpyKind say whether the target and the source are
  // the device's.
  constexpr int64_t DeviceToDevice = 3;
  if ((Index != Does.Pointer && Index != Does.Source) ||
      static_cast<size_t>(Does.Direction) >= Made.Arguments.size())
    return 0;
  const std::optional<int64_t> Kind =
      constantOf(Caller.body().Code, Where - Caller.First,
                 Made.Arguments[Does.Direction].Value);
  if (!Kind)
    return PointsTo::bit(Space::Device) | PointsTo::bit(Space::Host);
  // cudaMemcpyDefault says nothing for or against a side.
  if (*Kind > DeviceToDevice)
    return 0;
  return PointsTo::bit(*Kind & (Index == Does.Pointer ? 1 : 2) ? Space::Device
                                                               : Space::Host);
}

static bool isDeviceOperand(const api::Routine &Routine, int Index) {
  return llvm::any_of(Routine.Operands, [&](const api::Operand &Each) {
    return Each.Parameter == Index && Each.Where &&
           Each.Where->Kind == api::Op::Constant &&
           Each.Where->Value == llvm::to_underlying(api::Space::Device);
  });
}

void PointsTo::noteAccess(NodeId Address) {
  Nodes[Address].MayBeUsedByHost |= !Current->Code->IsDeviceOnly;
}

void PointsTo::noteUses(const Call &Made, llvm::ArrayRef<NodeId> Arguments,
                        const LinkedFunction *Callee, Site Where) {
  const Model *Does = Callee ? Callee->Modelled : nullptr;
  // CUDA's frees and fills are no sign that pageable memory belongs here.
  const bool IsNeutral =
      Does && Does->UsesGpu &&
      (Does->Does == Behaviour::Frees || Does->Does == Behaviour::SetsBytes);
  for (const auto [Position, Id] : llvm::enumerate(Arguments)) {
    const auto Index = static_cast<int>(Position);
    Node &Passed = Nodes[Id];
    uint8_t Side = Made.IsLaunch ? bit(Space::Device)
                   : Does ? sideInCopy(*Current, Where, Made, *Does, Index)
                          : 0;
    Passed.Uses |= Side;
    if (Callee && Callee->Routine && isDeviceOperand(*Callee->Routine, Index))
      Side = bit(Space::Device);
    Passed.OwnUses |= Side;
    Passed.MayBeUsedByHost |= Side != bit(Space::Device) && !IsNeutral &&
                              (!Callee || Does || !Callee->hasBody() ||
                               Position >= Callee->Code->Parameters.size());
  }
}

/// A field that gets memory of one space and some of unknown origin is in that
/// space, if the whole program uses it so and never otherwise.
void PointsTo::settleByUse() {
  for (NodeId Id = 0; Id != Nodes.size(); ++Id)
    if (Nodes[Id].Uses)
      enqueue(Id);
  for (; !Queue.empty(); Queue.pop_front()) {
    Node &Next = Nodes[Queue.front()];
    Next.IsQueued = false;
    // A field's address is not what the field holds.
    for (const NodeId Earlier : predecessors(Queue.front()))
      if (Next.TakesTargets &&
          (Next.Uses & ~std::exchange(Nodes[Earlier].Uses,
                                      Nodes[Earlier].Uses | Next.Uses)))
        enqueue(Earlier);
  }
  for (const auto [Field, Linked] : llvm::zip(Fields, Code.Fields)) {
    Node &Each = Nodes[Field];
    if (Each.Uses == 0 ||
        (Each.Bits & ~Anything & ~bit(Space::Shared)) != Each.Uses)
      continue;
    // Lost code may store any memory that the uses work with.
    if (Linked.HasUnseenUses)
      Each.Bits |= bit(Space::Shared);
    Each.Bits &= ~Anything;
    Each.Accepts &= ~Anything;
  }
  for (auto [Id, Each] : llvm::enumerate(Nodes))
    if (!predecessors(Id).empty() && !Each.IsOpen)
      Each.Bits &= ~bit(Space::Unknown);
  spreadUnknownAgain();
}

/// What is read from a settled field no longer comes from unknown code.
void PointsTo::spreadUnknownAgain() {
  for (NodeId Id = 0; Id != Nodes.size(); ++Id)
    if (Nodes[Id].Bits & (bit(Space::Unknown) | bit(Space::Shared)))
      enqueue(Id);
  for (; !Queue.empty(); Queue.pop_front()) {
    Node &From = Nodes[Queue.front()];
    From.IsQueued = false;
    for (const NodeId Id : From.Successors)
      if (Node &To = Nodes[Id]; From.Bits & To.Accepts & ~To.Bits) {
        To.Bits |= From.Bits & To.Accepts;
        enqueue(Id);
      }
  }
}

} // namespace cublas_lint::flow
