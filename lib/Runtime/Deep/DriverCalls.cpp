#include "Runtime/Deep/DriverCalls.h"

#include "Runtime/Deep/Deep.h"
#include "Runtime/Deep/HostAccess.h"

#include <cerrno>
#include <cstring>
#include <iterator>

namespace cublas_lint::runtime::deep {
namespace {

struct DriverCall {
  std::string_view Name;
  const void *Parameters;

  template <class T> const T &as() const {
    return *static_cast<const T *>(Parameters);
  }
  /// The _ptsz and _ptds variants take 0 for the thread's own default stream.
  uint64_t stream(uint64_t Given) const {
    if (Given)
      return Given;
    return Name.ends_with("_ptsz") || Name.ends_with("_ptds") ? PerThreadStream
                                                              : LegacyStream;
  }
};

using Handler = void(const DriverCall &);

} // namespace

/// cuBLAS's own memory is none of the program's business.
static void allocated(uint64_t Address, uint64_t Bytes, Pitch Rows,
                      std::optional<uint64_t> Stream) {
  noteAllocation(Address, Bytes, Rows);
  if (!IsInsideCublas)
    poison(Address, Bytes, Stream);
}

static void allocate(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Allocate>();
  allocated(*Given.Address, Given.Bytes, {}, std::nullopt);
}

static void allocateAsync(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Allocate>();
  allocated(*Given.Address, Given.Bytes, {}, Made.stream(Given.Stream));
}

static void allocateFromPool(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::AllocateFromPool>();
  allocated(*Given.Address, Given.Bytes, {}, Made.stream(Given.Stream));
}

static void allocatePitch(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::AllocatePitch>();
  allocated(*Given.Address, *Given.Pitch * Given.Rows,
            {Given.RowBytes, *Given.Pitch}, std::nullopt);
}

static bool isProgramsWork(uint64_t Stream) {
  return !IsInsideCublas && !mayBeCapturing(Stream);
}

static void copyAsync(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Copy>();
  const uint64_t Stream = Made.stream(Given.Stream);
  if (Given.Bytes == 0 || mayBeCapturing(Stream))
    return;
  const MemoryKind Target = findAllocation(Given.To).Kind;
  // A copy to pageable memory has finished when the call returns.
  if (Target == MemoryKind::Foreign)
    return hostAwaitsStream(Stream);
  if (IsInsideCublas)
    return;
  Write Copied{.When = enqueue(Stream),
               .Bytes = {int64_t(Given.To), int64_t(Given.Bytes)},
               .Writer = "a copy"};
  noteWrite(Copied);
  const Write *Result =
      Target == MemoryKind::Pinned
          ? findResult({int64_t(Given.From), int64_t(Given.Bytes)})
          : nullptr;
  if (Result) {
    Copied.Call = Result->Call;
    Copied.Operand = Result->Operand;
    guard(Copied);
  }
}

/// A memset with no stream goes to the default one. It does not wait, unless it
/// fills pinned host memory.
static void filled(const DriverCall &Made, const uint64_t *GivenStream,
                   Footprint Bytes) {
  const uint64_t Stream = Made.stream(GivenStream ? *GivenStream : 0);
  if (Bytes.RunBytes < 1 || Bytes.Runs.Count < 1 || !isProgramsWork(Stream))
    return;
  noteWrite({.When = enqueue(Stream), .Bytes = Bytes, .Writer = "a memset"});
  if (!GivenStream && findAllocation(Bytes.Begin).Kind != MemoryKind::Device)
    hostAwaitsStream(Stream);
}

template <int64_t Width, bool HasStream>
static void fill(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Fill>();
  filled(Made, HasStream ? &Given.Stream : nullptr,
         {int64_t(Given.To), int64_t(Given.Count) * Width});
}

template <int64_t Width, bool HasStream>
static void fill2D(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Fill2D>();
  filled(Made, HasStream ? &Given.Stream : nullptr,
         {int64_t(Given.To),
          int64_t(Given.Width) * Width,
          {int64_t(Given.Height), int64_t(Given.Pitch)}});
}

static void launched(void *Kernel, uint64_t Stream, void **Arguments) {
  if (!isProgramsWork(Stream) || !Arguments)
    return;
  const Moment When = enqueue(Stream);
  size_t Size = 0;
  for (size_t Index = 0; (Size = kernelParameterSize(Kernel, Index)); ++Index)
    for (size_t Offset = 0; Offset + 8 <= Size; Offset += 8) {
      int64_t Word = 0;
      memcpy(&Word, static_cast<char *>(Arguments[Index]) + Offset, 8);
      if (Word >> 32 > 0 && findAllocation(Word).contains(Word))
        noteWrite({.When = When, .Bytes = {Word, 1}, .IsGuess = true});
    }
}

static void launch(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Launch>();
  launched(Given.Kernel, Made.stream(Given.Stream), Given.Arguments);
}

static void launchEx(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::LaunchEx>();
  launched(Given.Kernel, Made.stream(Given.Configuration->Stream),
           Given.Arguments);
}

// In a capture, events only become edges of the graph.
static void record(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Handles>();
  if (!mayBeCapturing(Made.stream(Given.Second)))
    recordEvent(Given.First, Made.stream(Given.Second));
}

static void waitForEvent(const DriverCall &Made) {
  const auto &Given = Made.as<cupti::Handles>();
  if (!mayBeCapturing(Made.stream(Given.First)))
    streamAwaitsEvent(Made.stream(Given.First), Given.Second);
}

static void awaitEvent(const DriverCall &Made) {
  hostAwaitsEvent(Made.as<uint64_t>());
}

static void awaitOneStream(const DriverCall &Made) {
  hostAwaitsStream(Made.stream(Made.as<uint64_t>()));
}

static void awaitDefaultStream(const DriverCall &Made) {
  hostAwaitsStream(Made.stream(0));
}

static void destroyStream(const DriverCall &Made) {
  forgetStream(Made.as<uint64_t>());
}

static void awaitAll(const DriverCall &) { hostAwaitsAll(); }

static void ignore(const DriverCall &) {}

namespace {

struct Reaction {
  std::string_view Name; ///< Without a version; or the start, and a star.
  Handler *React;
  bool IsOnEntry = false;
};

constexpr Reaction Reactions[] = {
    {"cuMemAlloc", allocate},
    {"cuMemAllocAsync", allocateAsync},
    {"cuMemAllocFromPoolAsync", allocateFromPool},
    {"cuMemAllocPitch", allocatePitch},
    {"cuMemcpyAsync", copyAsync},
    {"cuMemcpyHtoDAsync", copyAsync},
    {"cuMemcpyDtoHAsync", copyAsync},
    {"cuMemcpyDtoDAsync", copyAsync},
    {"cuMemcpy", awaitDefaultStream},
    {"cuMemcpyHtoD", awaitDefaultStream},
    {"cuMemcpyDtoH", awaitDefaultStream},
    {"cuMemcpy2D", awaitDefaultStream},
    {"cuMemcpy2DUnaligned", awaitDefaultStream},
    {"cuMemcpy3D", awaitDefaultStream},
    {"cuMemsetD8", fill<1, false>},
    {"cuMemsetD16", fill<2, false>},
    {"cuMemsetD32", fill<4, false>},
    {"cuMemsetD8Async", fill<1, true>},
    {"cuMemsetD16Async", fill<2, true>},
    {"cuMemsetD32Async", fill<4, true>},
    {"cuMemsetD2D8", fill2D<1, false>},
    {"cuMemsetD2D16", fill2D<2, false>},
    {"cuMemsetD2D32", fill2D<4, false>},
    {"cuMemsetD2D8Async", fill2D<1, true>},
    {"cuMemsetD2D16Async", fill2D<2, true>},
    {"cuMemsetD2D32Async", fill2D<4, true>},
    {"cuLaunchKernel", launch},
    {"cuLaunchCooperativeKernel", launch},
    {"cuLaunchKernelEx", launchEx},
    {"cuEventRecord", record},
    {"cuEventRecordWithFlags", record},
    {"cuStreamWaitEvent", waitForEvent},
    {"cuEventSynchronize", awaitEvent},
    {"cuEventQuery", awaitEvent},
    {"cuStreamSynchronize", awaitOneStream},
    {"cuStreamQuery", awaitOneStream},
    {"cuStreamDestroy", destroyStream, true},
    {"cuCtxSynchronize", awaitAll},
    // These wait, or may order work in ways that are not followed.
    {"cuMemFreeAsync", ignore},
    {"cuMemFree*", awaitAll, true},
    {"cuMemHostUnregister", awaitAll, true},
    {"cuMemcpy2DAsync", awaitAll},
    {"cuMemcpy3D*", awaitAll},
    {"cuMemcpyPeer", awaitAll},
    {"cuMemcpyBatchAsync", awaitAll},
    {"cuEventElapsedTime", awaitAll},
    {"cuLaunchHostFunc", awaitAll, true},
    {"cuStreamAddCallback", awaitAll, true},
    {"cuGraphLaunch", awaitAll, true},
    {"cuStreamWaitValue*", awaitAll},
    {"cuStreamWriteValue*", awaitAll, true},
    {"cuStreamBatchMemOp", awaitAll, true},
    {"cuWaitExternalSemaphoresAsync", awaitAll},
    {"cuCtxRecordEvent", awaitAll},
    {"cuCtxWaitEvent", awaitAll},
    {"cuGreenCtx*", awaitAll},
    {"cuCtxDestroy", awaitAll, true},
    {"cuDevicePrimaryCtxReset", awaitAll, true},
    {"*", ignore},
};

} // namespace

static const Reaction *findReaction(std::string_view Name) {
  Name.remove_suffix(Name.size() - std::min(Name.find('_'), Name.size()));
  return std::ranges::find_if(Reactions, [&](const Reaction &Each) {
    std::string_view Start = Each.Name;
    Start.remove_suffix(1);
    return Each.Name.ends_with('*') ? Name.starts_with(Start)
                                    : Name == Each.Name;
  });
}

void onDriverCall(void *, int, uint32_t Id, const cupti::CallbackData *Data) {
  if (isAskingDriver() || !isOn(Mode::Deep))
    return;
  static constinit Relaxed<const Reaction *> ById[2048];
  const bool IsCached = Id < std::size(ById);
  if (IsCached && !ById[Id])
    ById[Id] = findReaction(Data->FunctionName);
  const Reaction *Found =
      IsCached ? ById[Id] : findReaction(Data->FunctionName);
  const bool IsEntry = Data->Site == cupti::OnEntry;
  IsInsideDriver = IsEntry;
  if (Found->React == ignore || Found->IsOnEntry != IsEntry ||
      (!IsEntry && *Data->Result != 0))
    return;
  const int SavedErrno = errno;
  const Lock Held;
  Found->React({Data->FunctionName, Data->Parameters});
  releaseAwaitedGuards();
  errno = SavedErrno;
}

} // namespace cublas_lint::runtime::deep
