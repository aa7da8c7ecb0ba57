// The handles, streams and identities that libraries keep, and lend to the
// program.
//
// PyTorch has a handle and a current stream for each thread and GPU. Only one
// of each is followed, so they become unknown where the GPU may change.
#include "Flow/Engine/Given.h"
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

constexpr int64_t BoundStreamOffset = api::HandleStream * AttributeBytes;

/// Empty for -1, which stands for the current GPU.
static std::optional<Polynomial> namedDevice(Algebra &Math, Value Number) {
  if (Number.constant() == -1)
    return std::nullopt;
  return Number.isInteger() ? Number.Number : Math.fresh(SymbolKind::Blurred);
}

bool Interpreter::mayHaveGivenStream(const State &S) const {
  return llvm::any_of(MadeStreams, [&](RegionId Each) {
    return Each < S.Libraries.LostAt && S.Objects.find(Each);
  });
}

/// A stream that the program did not choose is like a parameter: it differs
/// from those that were made since.
Value Interpreter::currentStream(State &S) {
  if (const std::optional<RegionId> Chosen = S.Libraries.Stream)
    return *Chosen == 0 ? Value::integer({}) : Value::pointer(*Chosen);
  if (mayHaveGivenStream(S)) {
    if (!SharedAnswer)
      SharedAnswer = Heap.foreign({}, 0);
    return *SharedAnswer;
  }
  if (CallersStream == 0) {
    CallersStream = Heap.foreign({}, 0).Region;
    Heap.region(CallersStream).IsBorrowed = true;
  }
  return Value::pointer(CallersStream);
}

void Interpreter::unbindHandle(State &S) {
  if (Borrowed != 0 && S.Objects.find(Borrowed))
    Heap.put(S, Heap.edit(S, Borrowed),
             {BoundStreamOffset, AttributeBytes, Heap.opaque()});
}

void Interpreter::loseLibraryStream(State &S, bool IsOperation) {
  if (!IsOperation) {
    S.Libraries.loseStream(Heap.nextRegion());
    return unbindHandle(S);
  }
  // An operation that uses cuBLAS binds the handle to the current stream.
  if (Borrowed == 0 || !S.Objects.find(Borrowed))
    return;
  const Value Bound =
      Heap.peek(Heap.object(S, Borrowed), BoundStreamOffset, AttributeBytes);
  if (Bound.Kind != ValueKind::Opaque &&
      (Bound.isPointer() ? Bound.Region : 0) !=
          S.Libraries.Stream.value_or(mayHaveGivenStream(S) ? Heap.nextRegion()
                                                            : CallersStream))
    unbindHandle(S);
}

void Interpreter::selectStream(State &S, Value Stream, bool SelectsDevice) {
  const auto MayBeElsewhere = [&](RegionId Id) {
    const Region &Shape = Heap.region(Id);
    return Shape.Kind == RegionKind::Stream &&
           (Id < S.Libraries.LostAt ||
            (Shape.Device && Shape.Device != S.Gpu.Device));
  };
  const RegionId Next = Stream.isPointer() ? Stream.Region : 0;
  const bool IsKnown = (Stream.isPointer() || Stream.isZero()) &&
                       (SelectsDevice || !MayBeElsewhere(Next));
  if (MayBeElsewhere(Next) || MayBeElsewhere(S.Libraries.Stream.value_or(0)))
    unbindHandle(S);
  if (SelectsDevice)
    S.Gpu.Device.reset();
  if (!IsKnown)
    loseLibraryStream(S);
  // As it was at first, so that a join with such a path loses nothing.
  else if (Next != 0 && Next == CallersStream && !mayHaveGivenStream(S))
    S.Libraries.Stream.reset();
  else
    S.Libraries.Stream = Next;
}

/// The lender sets the stream and the workspace each time, and relies on
/// everyone to leave the pointer mode as it was.
Value Interpreter::borrowHandle(State &S, bool BindsStream) {
  if (Borrowed == 0)
    Borrowed = Heap.newRegion({.Kind = RegionKind::Library,
                               .Object = api::ObjectKind::Handle,
                               .IsBorrowed = true,
                               .Allocation = moment(S).site()});
  constexpr int64_t ModeOffset = api::HandlePointerMode * AttributeBytes;
  Value Mode = Value::integer({});
  if (const Object *Before = S.Objects.find(Borrowed)) {
    Mode = Heap.peek(*Before, ModeOffset, AttributeBytes);
    // The program may still hold the handle of another GPU.
    BindsStream &= Heap.peek(*Before, BoundStreamOffset, AttributeBytes).Kind !=
                   ValueKind::Opaque;
  }
  Object Lent{.Fill = Heap.opaque(),
              .Cells = {{ModeOffset, AttributeBytes, Mode}},
              .HasEscaped = true};
  if (BindsStream)
    Lent.Cells.push_back({BoundStreamOffset, AttributeBytes, currentStream(S)});
  S.Objects[Borrowed] = std::move(Lent);
  S.Exposed.insert(Borrowed);
  return Value::pointer(Borrowed);
}

/// GCC's queues wait for the default stream, so these do.
Value Interpreter::queueStream(State &S, Value Number) {
  const int64_t Which = Number.constant().value_or(-1);
  if (Which < 0 || !Queues || mayHaveGivenStream(S)) {
    if (!SharedAnswer)
      SharedAnswer = Heap.foreign({}, 0);
    return *SharedAnswer;
  }
  RegionId &Id = (*Queues)[Which];
  if (Id == 0)
    Id = Heap.newRegion({.Kind = RegionKind::Stream});
  return Value::pointer(Id);
}

Value Interpreter::hostDevice() {
  if (HostDevice == 0)
    HostDevice = Algebra::asSymbol(Math.fresh(SymbolKind::Unknown));
  return Value::integer(Algebra::of(HostDevice));
}

Value Interpreter::lend(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  switch (Does.Does) {
  case Behaviour::LendsHandle:
    return borrowHandle(S, Does.Flags == None ||
                               Argument[Does.Flags].constant() == 1);
  case Behaviour::LendsCurrentStream: {
    const std::optional<Polynomial> Asked =
        namedDevice(Math, Argument[Does.Device]);
    const std::optional<Polynomial> Home =
        Heap.region(S.Libraries.Stream.value_or(0)).Device;
    return Asked && Home && Asked != Home ? Heap.foreign({}, 0)
                                          : currentStream(S);
  }
  case Behaviour::LendsPoolStream: {
    const Value Stream =
        Heap.allocate(S,
                      {.Kind = RegionKind::Stream,
                       .IsBorrowed = true,
                       .IsNonBlocking = true,
                       .Allocation = moment(S).site(),
                       .Device = namedDevice(Math, Argument[Does.Device])},
                      std::nullopt, {});
    MadeStreams.push_back(Stream.Region);
    return Stream;
  }
  case Behaviour::SelectsStream:
    selectStream(S, Argument[Does.Stream], !Argument[Does.Flags].isZero());
    return {};
  case Behaviour::LendsQueue:
    return queueStream(S, Argument[Does.Source]);
  case Behaviour::RebindsQueue:
    Queues.reset();
    S.Work.synchronize(std::nullopt);
    return callUnknown(S, Made);
  case Behaviour::NamesHost:
    return hostDevice();
  default:
    if (S.Libraries.Thread == 0) {
      if (!SharedAnswer)
        SharedAnswer = Value::integer(Math.fresh(SymbolKind::Unknown));
      S.Libraries.Thread = Algebra::asSymbol(SharedAnswer->Number);
    }
    return Value::integer(Algebra::of(S.Libraries.Thread));
  }
}

} // namespace cublas_lint::flow
