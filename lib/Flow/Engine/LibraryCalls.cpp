// Calls of the functions that Library.cpp describes.
#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/CublasCall.h"
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

// cudaMalloc promises 256 bytes, and malloc 16.
constexpr int16_t CudaAlignment = 256;
constexpr int16_t HostAlignment = 16;

namespace {

/// A call's arguments by the numbers in its model.
struct Given {
  llvm::ArrayRef<Value> Arguments;

  Value operator[](int Index) const {
    return static_cast<size_t>(Index) < Arguments.size() ? Arguments[Index]
                                                         : Value();
  }
  std::optional<Polynomial> size(int Index) const {
    const Value Size = (*this)[Index];
    return Size.isInteger() && Size.From != Origin::Wrapped &&
                   Size.constant().value_or(0) >= 0
               ? std::optional(Size.Number)
               : std::nullopt;
  }
  /// A stream that is left out is the default one.
  Value stream(int Index) const {
    return (*this)[Index].isUndefined() ? Value::integer({}) : (*this)[Index];
  }
};

} // namespace

Value Interpreter::allocate(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const bool IsContainer = Does.Where == Space::Unknown;
  Region Shape{.Kind = RegionKind::Heap,
               .Where = IsContainer ? static_cast<Space>(
                                          Argument[Does.Source].Number.Constant)
                                    : Does.Where,
               .Element = Made.Next.Ty.Element,
               .Allocation = moment(S).site()};
  Shape.Alignment = Shape.Where == Space::Device || Shape.Where == Space::Shared
                        ? CudaAlignment
                        : HostAlignment;
  if (static_cast<size_t>(Does.Pointer) < Made.Arguments.size())
    Shape.Element = Made.Written.Arguments[Does.Pointer].InnerElement;
  std::optional<Polynomial> Bytes = Argument.size(Does.Size);
  if (Does.Does == Behaviour::AllocatesPitched) {
    Shape.RowBytes = Bytes.value_or(Math.fresh(SymbolKind::Unknown));
    Bytes = Shape.Pitch =
        Math.mul(Math.fresh(SymbolKind::Pitch, "(pitch/256)"), {CudaAlignment});
    S.Path.assume(
        Math, Math.apply(Opcode::LessEqual, Shape.RowBytes, Shape.Pitch), true);
    Heap.store(S, Argument[Does.Source], Value::integer(Shape.Pitch),
               SizeType.Bytes);
  }
  if (Does.Count != None)
    Bytes = Bytes && Argument.size(Does.Count)
                ? std::optional(Math.mul(*Bytes, *Argument.size(Does.Count)))
                : std::nullopt;

  const bool HasContents =
      IsContainer || Does.IsMapped || Does.Does == Behaviour::Reallocates;
  if (Does.Size == None)
    for (const Value &Each : Made.Arguments)
      Heap.clobber(S, Each, {.Keeps = false, .Leaves = SymbolKind::Unknown});
  const Value Memory =
      Heap.allocate(S, Shape, Bytes,
                    Does.Zeroes   ? Value::integer({})
                    : HasContents ? Heap.opaque(SymbolKind::Unknown)
                                  : Value());
  if (Does.Does == Behaviour::Reallocates)
    Heap.escape(S, Argument[Does.Source]);
  if (Does.Pointer == None)
    return Memory;
  // cudaMalloc gives a null pointer for no bytes.
  Heap.store(S, Argument[Does.Pointer],
             Bytes == Polynomial() && Does.Where == Space::Device
                 ? Value::integer({})
                 : Memory,
             PointerType.Bytes);
  return status();
}

void Interpreter::copy(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const Value To = Argument[Does.Pointer];
  const Value From =
      Does.Does == Behaviour::SetsBytes ? Value() : Argument[Does.Source];
  const std::optional<Polynomial> Bytes = Argument.size(Does.Size);
  const int64_t Certain =
      Bytes ? std::clamp<int64_t>(S.Path.range(Math, *Bytes).Low, 1, Endless)
            : 1;
  const bool IsOnHost = Does.Where == Space::Host;
  const std::optional<Queue> Stream =
      Does.UsesGpu ? queueOf(Heap, S, Argument.stream(Does.Stream))
                   : std::nullopt;
  touch(S, {From, Certain, false, IsOnHost, Stream, Does.Stream == None});
  touch(S, {To, Certain, true, IsOnHost, Stream});
  if (Does.Does == Behaviour::SetsBytes)
    Heap.fill(S, To, Bytes,
              Argument[Does.Source].isZero()
                  ? Value::integer({})
                  : Heap.opaque(SymbolKind::Unknown));
  else if (Does.Does == Behaviour::Copies)
    Heap.copy(S, To, From, Bytes);
  else
    Heap.fill(S, To, std::nullopt,
              Heap.opaque(SymbolKind::Unknown,
                          Heap.space(S, From) == Space::Host ? From.Element
                                                             : api::Untyped));
  const Space Source = Heap.space(S, From);
  const Space Target = Heap.space(S, To);
  if (!Does.UsesGpu) {
    if (!IsOnHost && (Source != Space::Host || Target != Space::Host))
      S.Work.synchronize(std::nullopt);
    return;
  }
  S.Work.enqueue(Stream);
  if (Does.Stream == None || Target == Space::Host || Target == Space::Unknown)
    S.Work.synchronize(Stream);
  // A copy from pageable memory is staged before the call returns.
  else if (Source != Space::Host && !Heap.object(S, To.Region).IsMany)
    S.Work.write(Stream,
                 {{To.Region, To.Number, Certain},
                  moment(S).site(),
                  From.isPointer() && Heap.region(From.Region).IsUsedByCublas});
}

void Interpreter::manageStreams(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const std::optional<Queue> Stream =
      Does.Stream == None ? std::nullopt
                          : queueOf(Heap, S, Argument.stream(Does.Stream));
  if (Does.Does == Behaviour::RecordsEvent)
    return S.Work.record(queueOf(Heap, S, Argument[Does.Source]), Stream);
  if (Does.Does == Behaviour::WaitsForEvent)
    return S.Work.wait(Stream, queueOf(Heap, S, Argument[Does.Source]));
  if (Does.Does != Behaviour::CreatesStream &&
      Does.Does != Behaviour::CreatesEvent)
    return S.Work.synchronize(Stream);
  // The lowest bit of the flags is cudaStreamNonBlocking.
  const Region Shape{
      .Kind = Does.Does == Behaviour::CreatesStream ? RegionKind::Stream
                                                    : RegionKind::Event,
      .IsNonBlocking = Argument[Does.Source].constant().value_or(0) % 2 != 0,
      .Allocation = moment(S).site()};
  Heap.store(S, Argument[Does.Pointer],
             Heap.allocate(S, Shape, std::nullopt, {}), PointerType.Bytes);
}

void Interpreter::manageMemory(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const Value Pointer = Argument[Does.Pointer];
  const Value Source = Argument[Does.Source];
  if (!Pointer.isPointer() || Heap.isDead(S, Pointer.Region))
    return;
  switch (Does.Does) {
  case Behaviour::Frees:
    if (Does.UsesGpu && Does.Stream == None)
      S.Work.synchronize(std::nullopt);
    return Heap.release(S, Pointer, moment(S).site());
  case Behaviour::Registers:
  case Behaviour::Unregisters:
    for (const RegionId Member : Heap.region(Pointer.Region).Members)
      if (!Heap.isDead(S, Member))
        Heap.edit(S, Member).Where = Space::Unknown;
    Heap.edit(S, Pointer.Region).Where =
        Heap.object(S, Pointer.Region).IsMany &&
                Does.Does == Behaviour::Unregisters
            ? Space::Unknown
            : Does.Where;
    return;
  case Behaviour::MapsToDevice:
    return Heap.store(S, Pointer,
                      Heap.space(S, Source) == Space::Shared
                          ? Source
                          : Heap.foreign({Space::Shared}, 0),
                      PointerType.Bytes);
  case Behaviour::FindsSymbol: {
    const Region Shape{.Kind = RegionKind::Heap,
                       .Where = Space::Device,
                       .Element = Source.Element,
                       .Allocation = moment(S).site()};
    const std::optional<Polynomial> Bytes =
        Source.isPointer() &&
                Heap.region(Source.Region).Kind == RegionKind::Global
            ? Heap.object(S, Source.Region).Bytes
            : std::nullopt;
    return Heap.store(
        S, Pointer,
        Heap.allocate(S, Shape, Bytes, Heap.opaque(SymbolKind::Unknown)),
        PointerType.Bytes);
  }
  case Behaviour::DescribesPointer:
    // Its first member is a cudaMemoryType: 0 for unregistered, 2 for device.
    Heap.clobber(S, Pointer, {.Keeps = false});
    if (const Space Where = Heap.space(S, Source);
        Where == Space::Host || Where == Space::Device)
      Heap.store(S, Pointer, Value::integer({Where == Space::Device ? 2 : 0}),
                 sizeof(int));
    return;
  case Behaviour::Resizes:
    Heap.edit(S, Pointer.Region).Bytes =
        Heap.region(Pointer.Region).Kind == RegionKind::Heap &&
                !Heap.object(S, Pointer.Region).IsMany
            ? Argument.size(Does.Size)
            : std::nullopt;
    return;
  case Behaviour::Fills:
    return Heap.fillElements(S, Pointer, Source,
                             Argument[Does.Size].Number.Constant);
  case Behaviour::Forgets:
    return Heap.clobber(S, Pointer, {.Keeps = false});
  default:
    return Heap.escape(S, Pointer);
  }
}

Value Interpreter::callModel(State &S, const Invocation &Made) {
  using enum Behaviour;
  const Behaviour Does = Made.Callee->Modelled->Does;
  const Type Result = Made.Next.Ty;
  switch (Does) {
  case Allocates:
  case AllocatesPitched:
  case Reallocates:
    return allocate(S, Made);
  case Copies:
  case CopiesRows:
  case SetsBytes:
    copy(S, Made);
    return Result.isPointer() ? Given{Made.Arguments}[0] : status();
  case CreatesStream:
  case CreatesEvent:
  case RecordsEvent:
  case WaitsForEvent:
  case Synchronizes:
    manageStreams(S, Made);
    return status();
  case FindsEntry: {
    const std::optional<int64_t> Key = Made.Arguments[1].constant();
    if (Key >= 0 && Key <= UINT32_MAX && Made.Arguments[0].isPointer() &&
        Heap.region(Made.Arguments[0].Region).Kind == RegionKind::Heap)
      return advance(Heap, Made.Arguments[0], Made.Arguments[1],
                     Made.Arguments[2].Number.Constant);
    Heap.clobber(S, Made.Arguments[0], {});
    return Heap.foreign({Space::Host}, 0);
  }
  case Unshares: {
    const Value Count = Made.Arguments[0];
    const std::optional<int64_t> Owners =
        Count.isPointer() && !Heap.object(S, Count.Region).IsMany
            ? Heap.load(S, Count, SizeType, 0).constant()
            : std::nullopt;
    if (Owners)
      Heap.store(S, Count, Value::integer({*Owners - 1}), SizeType.Bytes);
    else
      Heap.escape(S, Count);
    return Value::integer({Owners == 1});
  }
  case Polls:
    S.Work.synchronize(std::nullopt);
    return Heap.unknown(Result, SymbolKind::Unknown, 0);
  case SelectsDevice:
  case StartsCapture:
    return callUnknown(S, Made);
  case ReturnsInput:
    if (!SharedAnswer)
      SharedAnswer = Heap.unknown(Result, SymbolKind::Input, 0);
    return callUnknown(S, Made);

  case ScansInput:
    for (const auto [Passed, Each] :
         llvm::zip(Made.Written.Arguments, Made.Arguments))
      Heap.clobber(S, Each,
                   {.IsReadOnly = Passed.IsReadOnly,
                    .Keeps = false,
                    .Bytes = Passed.ObjectBytes,
                    .Leaves = SymbolKind::Input});
    return Heap.unknown(Result, SymbolKind::Unknown, 0);
  case Inspects:
    if (!SharedAnswer)
      SharedAnswer =
          isToolkitCall(Made.Callee->Code->Name) && !Result.isPointer()
              ? status()
              : answer(Made);
    return *SharedAnswer;
  default:
    manageMemory(S, Made);
    return status();
  }
}

} // namespace cublas_lint::flow
