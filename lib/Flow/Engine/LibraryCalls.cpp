// Calls of the functions that lib/Api/models describes.
#include "Flow/Domains/Arithmetic.h"
#include "Flow/Domains/Tables.h"
#include "Flow/Engine/Given.h"
#include "Flow/Engine/Graphs.h"
#include "Flow/Engine/Interpreter.h"

#include "llvm/ADT/StringExtras.h"

namespace cublas_lint::flow {

// cudaMalloc promises 256 bytes, and malloc 16.
constexpr int16_t CudaAlignment = 256;
constexpr int16_t HostAlignment = 16;

Value Interpreter::allocate(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const bool IsFromPool =
      Does.Does == Behaviour::Allocates && Does.Source != None;
  Region Shape{
      .Kind = RegionKind::Heap,
      .Where = IsFromPool
                   ? Heap.space(S, Argument[Does.Source])
                   : Code.spaceOf(Does, Argument[Does.Flags].Number.Constant),
      .Element = Made.Next.Ty.Element,
      .Allocation = moment(S).site()};
  // OpenMP's omp_initial_device is -1.
  if (const Value Device = Argument[Does.Device];
      Device.isInteger() &&
      (Device.constant() == -1 ||
       S.Path.holds(Math, Math.apply(Opcode::Equal, Device.Number,
                                     hostDevice().Number)) == Truth::Yes))
    Shape.Where = Space::Host;
  Shape.IsStreamOrdered = Does.Stream != None;
  // A pool has a device of its own, and so may mapped memory.
  if (Shape.Where == Space::Device && !IsFromPool && Does.Size != None) {
    const Value Stream = Argument[Does.Stream];
    if (Stream.isPointer())
      Shape.Device = Heap.region(Stream.Region).Device;
    else if (Does.Stream == None || Stream.isZero())
      Shape.Device = S.Gpu.Device;
  }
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

  if (Does.Size == None)
    for (const Value &Each : Made.Arguments)
      Heap.clobber(S, Each, {.Keeps = false, .Leaves = SymbolKind::Unknown});
  const Value Memory =
      Heap.allocate(S, Shape, Bytes,
                    Does.Zeroes        ? Value::integer({})
                    : Does.HasContents ? Heap.opaque(SymbolKind::Unknown)
                                       : Value());
  if (Shape.IsStreamOrdered)
    S.Work.access(Argument.stream(moment(S), Does.Stream),
                  {.Touched = {Memory.Region, {}, Endless},
                   .Where = Shape.Allocation,
                   .IsAllocation = true});
  if (Does.Does == Behaviour::Reallocates)
    Heap.escape(S, Argument[Does.Source]);
  if (Does.Pointer == None)
    return Memory;
  // cudaMalloc gives a null pointer for no bytes.
  Heap.store(S, Argument[Does.Pointer],
             Bytes == Polynomial() && Shape.Where == Space::Device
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
  std::optional<Polynomial> Bytes = Argument.size(Does.Size);
  if (Bytes)
    Bytes = Math.mul(*Bytes, {Does.ElementBytes});
  const int64_t Certain =
      Bytes ? std::clamp<int64_t>(S.Path.range(Math, *Bytes).Low, 1, Endless)
            : 1;
  const bool IsOnHost = Does.Where == api::Side::Host;
  const std::optional<Queue> Stream =
      Does.UsesGpu ? Argument.stream(moment(S), Does.Stream) : std::nullopt;
  const Space Source = Heap.space(S, From);
  const Space Target = Heap.space(S, To);
  const bool IsSet = Does.Does == Behaviour::SetsBytes;
  // Work that stays on the device returns at once, even without a stream.
  const bool Blocks =
      Does.Stream == None &&
      (Target != Space::Device || (Source != Space::Device && !IsSet));
  touch(S, {From, Certain, false, IsOnHost, Stream, Blocks});
  touch(S, {To, Certain, true, IsOnHost, Stream});
  if (IsSet)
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
  if (!Does.UsesGpu) {
    if (!IsOnHost && (Source != Space::Host || Target != Space::Host))
      S.Work.synchronize(std::nullopt);
    return;
  }
  S.Work.enqueue(Stream);
  recordCopy(moment(S), Stream, To, From);
  // A copy between two places on the host is done when the call returns.
  if (Blocks || Target == Space::Host || Target == Space::Unknown ||
      (Target == Space::Shared && Source != Space::Device && !IsSet))
    return S.Work.synchronize(Stream);
  // A copy from pageable memory is staged before the call returns.
  if (Source == Space::Host)
    return;
  const bool IsFromCublas = llvm::any_of(std::array{From, To}, [&](Value Side) {
    return Side.isPointer() && Heap.region(Side.Region).IsUsedByCublas;
  });
  for (const auto &[Side, IsWrite] :
       {std::pair(From, false), std::pair(To, true)})
    if (Side.isPointer() && !Heap.object(S, Side.Region).IsMany)
      S.Work.access(Stream, {{Side.Region, Side.Number, Certain},
                             moment(S).site(),
                             IsFromCublas,
                             IsWrite});
}

/// Pointer is being registered. If it was computed as a number, as when it is
/// rounded to a page, it may lie in any host memory; if it came from unknown
/// code, in any that such code can reach.
static void forgetRegistrable(Memory &Heap, State &S, Value Pointer) {
  if (Pointer.isPointer() &&
      Heap.region(Pointer.Region).Kind != RegionKind::Foreign)
    return;
  for (RegionId Id = 1; Id != Heap.nextRegion(); ++Id) {
    const Object *Live = S.Objects.find(Id);
    if (Heap.space(S, Value::pointer(Id)) == Space::Host &&
        (Heap.region(Id).Kind == RegionKind::Global ||
         (Live && (Live->HasEscaped || !Pointer.isPointer()))))
      Heap.edit(S, Id).Where = Space::Unknown;
  }
}

/// Where the memory of a pool with these cudaMemPoolProps is.
static Space spaceOfPool(Memory &Heap, State &S, Value Properties) {
  constexpr int64_t LocationOffset = 8;
  constexpr int64_t LocationTypeDevice = 1;
  const Value Location = Heap.load(
      S, advance(Heap, Properties, Value::integer({LocationOffset}), 1),
      {TypeKind::Signed, sizeof(int)}, 0);
  return Location.constant() == LocationTypeDevice ? Space::Device
                                                   : Space::Unknown;
}

void Interpreter::manageMemory(State &S, const Invocation &Made) {
  const Model &Does = *Made.Callee->Modelled;
  const Given Argument{Made.Arguments};
  const Value Pointer = Argument[Does.Pointer];
  const Value Source = Argument[Does.Source];
  if (Does.Does == Behaviour::Registers)
    forgetRegistrable(Heap, S, Pointer);
  if (!Pointer.isPointer() || Heap.isDead(S, Pointer.Region))
    return;
  switch (Does.Does) {
  case Behaviour::Frees:
    if (Does.UsesGpu && Does.Stream == None)
      S.Work.synchronize(std::nullopt);
    else if (Does.UsesGpu)
      touch(S, {.Pointer = Pointer,
                .Bytes = Endless,
                .IsWrite = true,
                .IsOnHost = false,
                .Stream = Argument.stream(moment(S), Does.Stream),
                .IsFree = true});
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
            : Code.spaceOf(Does, 0);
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
  case Behaviour::CreatesPool: {
    const Region Shape{.Kind = RegionKind::Heap,
                       .Where = Does.Source == None
                                    ? Space::Device
                                    : spaceOfPool(Heap, S, Source),
                       .Allocation = moment(S).site()};
    return Heap.store(S, Pointer,
                      Heap.allocate(S, Shape, std::nullopt, Heap.opaque()),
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
  case Behaviour::StatesType:
    // Integers also carry the bits of other types.
    if (const Object &Now = Heap.object(S, Pointer.Region);
        Now.Fill.Kind == ValueKind::Opaque &&
        Now.Fill.Element == api::Untyped &&
        llvm::is_contained({api::Real16F, api::Real16BF, api::Real32F,
                            api::Real64F, api::Complex32F, api::Complex64F},
                           Pointer.Element))
      Heap.edit(S, Pointer.Region).Fill.Element = Pointer.Element;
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

Value Interpreter::callPure(State &S, const Invocation &Made) {
  const Behaviour Does = Made.Callee->Modelled->Does;
  const Value First = Given{Made.Arguments}[0];
  if (Does == Behaviour::Absolute && First.isInteger())
    return Value::integer(
        Math.apply(Opcode::Max, First.Number, Math.sub({}, First.Number)));
  // Other characters depend on the locale.
  if (const std::optional<int64_t> Letter = First.constant();
      Does != Behaviour::Pure && Letter >= 0 && Letter <= INT8_MAX)
    return Value::integer({Does == Behaviour::UpperCase
                               ? llvm::toUpper(static_cast<char>(*Letter))
                               : llvm::toLower(static_cast<char>(*Letter))});
  const char *Opposite = Made.Callee->Modelled->Opposite;
  const Value Result = Answered.answer(
      Heap, S, Opposite ? Opposite : llvm::StringRef(Made.Callee->Code->Name),
      Made.Arguments, [&] {
        if (!SharedAnswer)
          SharedAnswer = answer(Made);
        return *SharedAnswer;
      });
  return Opposite ? Value::integer(Math.apply(Opcode::Equal, Result.Number, {}))
                  : Result;
}

Value Interpreter::scan(State &S, const Invocation &Made) {
  const Value Stream =
      Made.Callee->Modelled->ReadsStream ? Given{Made.Arguments}[0] : Value();
  const llvm::SaveAndRestore From(Heap.InputStream,
                                  Stream.isPointer() ? Stream.Region : 0);
  for (const auto [Passed, Each] :
       llvm::zip(Made.Written.Arguments, Made.Arguments))
    Heap.clobber(S, Each,
                 {.IsReadOnly = Passed.IsReadOnly,
                  .Keeps = false,
                  .Bytes = Passed.ObjectBytes,
                  .Leaves = SymbolKind::Input});
  // As in `in >> rows >> columns`.
  return Made.Next.Ty.isPointer() && Stream.isPointer()
             ? Stream
             : Heap.unknown(Made.Next.Ty, SymbolKind::Unknown, 0);
}

static void manageThreads(State &S, Behaviour Does,
                          llvm::ArrayRef<Value> Arguments) {
  if (Does == Behaviour::BeginsThreads)
    S.Gpu.beginThreads(Arguments[0].constant() !=
                       llvm::to_underlying(intrinsic::Sharing::NewThread));
  else if (Does == Behaviour::EndsThreads)
    S.Gpu.endThreads();
  else if (Does == Behaviour::Locks)
    ++S.Locks;
  else if (S.Locks != 0)
    --S.Locks;
}

/// Tells whether that was certainly the last owner.
static bool unshare(Memory &Heap, State &S, Value Count) {
  if (!Count.isPointer())
    return false;
  const Object &Record = Heap.object(S, Count.Region);
  const bool IsFollowed = !Record.IsMany && !Record.HasEscaped;
  if (!IsFollowed && !Heap.peek(Record, 0, SizeType.Bytes).constant()) {
    Heap.escape(S, Count);
    return false;
  }
  const std::optional<int64_t> Owners =
      Heap.load(S, Count, SizeType, 0).constant();
  // A weak pointer must not find a count that is out of date.
  if (Owners)
    Heap.store(S, Count,
               IsFollowed ? Value::integer({*Owners - 1}) : Heap.opaque(),
               SizeType.Bytes);
  if (!Owners || !IsFollowed)
    Heap.escape(S, Count);
  return IsFollowed && Owners == 1;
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
  case DestroysStream:
  case CreatesEvent:
  case RecordsEvent:
  case WaitsForEvent:
  case Synchronizes:
  case Enqueues:
    manageStreams(S, Made);
    return status();
  case StatesRows:
  case StatesStep:
    return {};
  case BeginsThreads:
  case EndsThreads:
    loseLibraryStream(S);
    S.Libraries.Thread = 0;
    [[fallthrough]];
  case Locks:
  case Unlocks:
    manageThreads(S, Does, Made.Arguments);
    return Value::integer({});
  case Proves:
  case StatesDevice:
  case MakesDeviceCopy:
  case FreesDeviceCopy:
  case FindsDeviceCopy:
    return callIntrinsic(S, Made);
  case QueuesRead:
  case QueuesWrite:
    queueAccess(S, Made);
    return {};
  case LendsHandle:
  case LendsCurrentStream:
  case LendsPoolStream:
  case SelectsStream:
  case LendsQueue:
  case RebindsQueue:
  case NamesHost:
  case NamesThread:
    return lend(S, Made);
  case FindsEntry:
    return findEntry(Heap, S, Made.Arguments[0], Made.Arguments[1],
                     Made.Arguments[2].Number.Constant);
  case Unshares:
    return Value::integer({unshare(Heap, S, Made.Arguments[0])});
  case Polls:
    S.Work.synchronize(std::nullopt);
    return Heap.unknown(Result, SymbolKind::Unknown, 0);
  case SelectsDevice:
  case GetsDevice:
  case CountsDevices:
  case ResetsDevice:
  case DescribesDevice:
  case SharesMemory:
    manageDevices(S, Made);
    return Made.Callee->returnsStatus() ? status() : Value();
  case StartsCapture:
  case EndsCapture:
  case AsksAboutCapture:
  case CopiesGraph:
  case EditsGraph:
  case LaunchesGraph:
    manageGraphs(S, Made);
    return status();
  case Pure:
    // An overload may return an object, as that of std::valarray does.
    return Result.Kind == TypeKind::Void ? callUnknown(S, Made)
                                         : callPure(S, Made);
  case UpperCase:
  case LowerCase:
  case Absolute:
    return callPure(S, Made);

  case ReturnsInput:
    if (!SharedAnswer)
      SharedAnswer = Heap.unknown(Result, SymbolKind::Input, 0);
    return callUnknown(S, Made);

  case NumbersWorker:
    return callUnknown(S, Made);

  case ScansInput:
    return scan(S, Made);
  case Inspects:
    if (!SharedAnswer)
      SharedAnswer = Made.Callee->returnsStatus() && !Result.isPointer()
                         ? status()
                         : answer(Made);
    return *SharedAnswer;
  default:
    manageMemory(S, Made);
    return status();
  }
}

} // namespace cublas_lint::flow
