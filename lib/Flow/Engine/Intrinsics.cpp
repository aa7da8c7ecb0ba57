// The calls that the front end's models of libraries make, and that need more
// than a change to memory. IR.h describes their arguments.
#include "Flow/Domains/DeviceCopies.h"
#include "Flow/Engine/CublasCall.h"
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

static Value provedConstant(Algebra &Math, const State &S, Value Asked,
                            Value Otherwise) {
  if (!Asked.isInteger())
    return Otherwise;
  if (const Range Values =
          S.Path.range(Math, S.Path.resolve(Math, Asked.Number));
      Values.isPoint())
    return Value::integer({Values.Low});
  const Truth Holds = S.Path.holds(Math, Asked.Number);
  const bool IsTruthValue = S.Path.range(Math, Asked.Number) == Range{0, 1};
  return IsTruthValue && Holds != Truth::Maybe
             ? Value::integer({Holds == Truth::Yes})
             : Otherwise;
}

void Interpreter::queueAccess(State &S, const Invocation &Made) {
  const Value Pointer = Made.Arguments[0];
  const std::optional<Queue> Stream = queueOf(Heap, S, Made.Arguments[1]);
  S.Work.enqueue(Stream);
  if (!Stream || !Pointer.isPointer() || Heap.object(S, Pointer.Region).IsMany)
    return;
  if (Made.Callee->Modelled->Does == Behaviour::QueuesRead)
    touch(S, {.Pointer = Pointer, .IsOnHost = false, .Stream = Stream});
  else
    S.Work.access(Stream, {.Touched = {Pointer.Region, Pointer.Number},
                           .Where = moment(S).site(),
                           .IsApproximate = true});
}

Value Interpreter::callIntrinsic(State &S, const Invocation &Made) {
  const Behaviour Does = Made.Callee->Modelled->Does;
  const llvm::ArrayRef<Value> Given = Made.Arguments;
  const Site Where = moment(S).site();
  if (Does == Behaviour::Proves)
    return provedConstant(Math, S, Given[0], Given[1]);
  if (Does == Behaviour::StatesDevice) {
    if (Given[0].isPointer())
      Heap.region(Given[0].Region).Lost = Heap.lossOf(S, Given[1]);
    return {};
  }
  if (Does == Behaviour::FindsDeviceCopy)
    return deviceAddress(Heap, S, Given[0], Where);
  const bool HasSize = Given[1].isInteger() &&
                       !Math.isBlurred(Given[1].Number) &&
                       Given[1].constant().value_or(0) >= 0;
  const Section Host{Given[0],
                     HasSize ? std::optional(Given[1].Number) : std::nullopt,
                     !Given[2].isZero()};
  if (Does == Behaviour::MakesDeviceCopy)
    return Value::integer(
        {enterData(Heap, S, Host,
                   Given[3].isZero()   ? Entering::ForGood
                   : Given[4].isZero() ? Entering::Region
                                       : Entering::CopyingRegion,
                   Where)});
  // Paths that disagreed on whether the region made the copy have been joined.
  if (!Given[3].constant())
    Heap.escape(S, Host.Start);
  exitData(Heap, S, Host, !Given[3].isZero(), Where);
  return {};
}

} // namespace cublas_lint::flow
