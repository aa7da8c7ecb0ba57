// Calls that manage streams, events, devices and graphs.
#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/Given.h"
#include "Flow/Engine/Graphs.h"
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

void Interpreter::manageStreams(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const std::optional<Queue> Stream =
      Does.Stream == None ? std::nullopt
                          : Argument.stream(moment(S), Does.Stream);
  const std::optional<Queue> Event = queueOf(Heap, S, Argument[Does.Source]);
  switch (Does.Does) {
  case Behaviour::RecordsEvent:
    S.Gpu.order(Stream, Event);
    return S.Work.record(Event, Stream);
  case Behaviour::WaitsForEvent:
    S.Gpu.order(Event, Stream);
    return S.Work.wait(Stream, Event);
  case Behaviour::Synchronizes:
    return S.Work.synchronize(Stream);
  case Behaviour::DestroysStream:
    // That is the fault, and not each later use of a library's stream.
    if (const Value Ended = Argument[Does.Stream];
        Ended.isPointer() && Heap.region(Ended.Region).IsBorrowed)
      return;
    return Heap.release(S, Argument[Does.Stream], moment(S).site());
  case Behaviour::Enqueues:
    S.Work.enqueue(Stream);
    callUnknown(S, Made);
    return;
  default:
    break;
  }
  // The lowest bit of the flags is cudaStreamNonBlocking.
  const Region Shape{
      .Kind = Does.Does == Behaviour::CreatesStream ? RegionKind::Stream
                                                    : RegionKind::Event,
      .IsNonBlocking = Argument[Does.Flags].constant().value_or(0) % 2 != 0,
      .Allocation = moment(S).site(),
      .Device = S.Gpu.Device};
  const Value Created = Heap.allocate(S, Shape, std::nullopt, {});
  if (Shape.Kind == RegionKind::Stream)
    MadeStreams.push_back(Created.Region);
  Heap.store(S, Argument[Does.Pointer], Created, PointerType.Bytes);
}

/// Whoever runs the program chooses the GPU, so its capability is an input.
static void storeCapability(Memory &Heap, State &S, Value Answer,
                            std::optional<Value> Attribute) {
  // Of `major` in cudaDeviceProp, and of its cudaDeviceAttr. `minor` is next.
  constexpr int64_t MajorOffset = 360, MajorAttribute = 75;
  if (!Heap.Capability) {
    const auto Blame = Heap.Math.losing(LossKind::Nothing);
    Heap.Capability = {
        Algebra::asSymbol(Heap.Math.fresh(SymbolKind::Input, "major")),
        Algebra::asSymbol(Heap.Math.fresh(SymbolKind::Input, "minor"))};
  }
  for (const int64_t Part : {0, 1}) {
    const Value Number = Value::integer(Algebra::of((*Heap.Capability)[Part]));
    const int64_t Offset = MajorOffset + (Part * int64_t{sizeof(int)});
    if (!Attribute)
      Heap.store(S, advance(Heap, Answer, Value::integer({Offset}), 1), Number,
                 sizeof(int));
    else if (Attribute->constant() == MajorAttribute + Part)
      Heap.store(S, Answer, Number, sizeof(int));
  }
}

/// Whether cudaDeviceReset ends it. Pools outlast it, and Lt's objects are the
/// host's.
static bool endsWithDevice(const Region &Made) {
  return (Made.Kind == RegionKind::Heap && !Made.IsStreamOrdered) ||
         Made.Kind == RegionKind::Stream ||
         Made.Object == api::ObjectKind::Handle;
}

void Interpreter::manageDevices(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  std::optional<Polynomial> &Device = S.Gpu.Device;
  switch (Does.Does) {
  case Behaviour::GetsDevice:
    if (!Device && !SharedAnswer)
      SharedAnswer = Value::integer(Math.fresh(SymbolKind::Unknown));
    Device = Device ? Device : SharedAnswer->Number;
    return Heap.store(S, Argument[Does.Pointer], Value::integer(*Device),
                      sizeof(int));
  case Behaviour::CountsDevices: {
    // Whoever runs the program chooses the machine, so this is an input.
    const auto Blame = Math.losing(LossKind::Nothing);
    const Value Count =
        Answered.answer(Heap, S, Made.Callee->Code->Name, {}, [&] {
          return Value::integer(
              Math.fresh(SymbolKind::Input, "the number of GPUs"));
        });
    S.Path.assume(Math, Math.apply(Opcode::Less, {}, Count.Number), true);
    return Heap.store(S, Argument[Does.Pointer], Count, sizeof(int));
  }
  case Behaviour::ResetsDevice:
    S.Work.synchronize(std::nullopt);
    for (RegionId Id = 1; Device && Id != Heap.nextRegion(); ++Id)
      if (endsWithDevice(Heap.region(Id)) && Heap.region(Id).Device == Device &&
          S.Objects.find(Id))
        Heap.release(S, Value::pointer(Id), moment(S).site());
    return;
  case Behaviour::DescribesDevice:
    callUnknown(S, Made);
    return storeCapability(Heap, S, Argument[Does.Pointer],
                           Does.Flags == None
                               ? std::nullopt
                               : std::optional(Argument[Does.Flags]));
  case Behaviour::SharesMemory:
    if (const std::optional<int64_t> Owner = Argument[Does.Device].constant();
        Owner && Device && Device->isConstant())
      S.Gpu.Peers.push_back({Device->Constant, *Owner});
    else
      S.Gpu.MayShareMemory = true;
    return;
  default:
    Device = Argument.size(Does.Device);
    loseLibraryStream(S);
    if (Does.Device == None) {
      S.Work.synchronize(std::nullopt);
      callUnknown(S, Made);
    }
  }
}

void Interpreter::manageGraphs(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const Moment At = moment(S);
  switch (Does.Does) {
  case Behaviour::StartsCapture:
    return beginCapture(At, Argument.stream(At, Does.Stream),
                        Argument[Does.Flags]);
  case Behaviour::EndsCapture:
    return Heap.store(S, Argument[Does.Pointer],
                      endCapture(At, Argument.stream(At, Does.Stream)),
                      PointerType.Bytes);
  case Behaviour::CopiesGraph:
    callUnknown(S, Made);
    if (Argument[Does.Source].isPointer())
      Heap.store(S, Argument[Does.Pointer], Argument[Does.Source],
                 PointerType.Bytes);
    return;
  case Behaviour::LaunchesGraph:
    return launchGraph(At, Argument[Does.Source],
                       Argument.stream(At, Does.Stream));
  case Behaviour::EditsGraph:
    S.Gpu.GraphOperands.clear();
    S.Gpu.GraphCopies.clear();
    break;
  default:
    // A program that asks has probably provided for the answer.
    S.Gpu.Capturing.reset();
  }
  callUnknown(S, Made);
}

} // namespace cublas_lint::flow
