// Calls that break a stream capture, or that run at once when they were meant
// to be captured.
#include "Runtime/Checks/Checks.h"
#include "Runtime/Checks/Graphs.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Modes.h"
#include "Runtime/Support/Mutex.h"

#include <cinttypes>
#include <utility>

namespace cublas_lint::runtime {

using namespace api;

namespace {

struct Capture {
  uint64_t Stream; ///< 0 for a free slot.
  uintptr_t Thread;
  uint64_t Graph;
  /// The program has captured a cuBLAS call, or chosen a stream for one. It has
  /// not simply forgotten cuBLAS, then.
  bool MindsCublas;
  /// The first computation that this thread ran outside the capture.
  const Site *Stray;
  Stack StrayStack;
};

struct CaptureTable {
  Capture Slots[32];

  Capture *find(auto Matches) {
    Capture *Found = std::ranges::find_if(Slots, Matches);
    return Found == std::end(Slots) ? nullptr : Found;
  }
  Capture *ofGraph(uint64_t Graph) {
    return find(
        [&](Capture &Each) { return Each.Stream && Each.Graph == Graph; });
  }
  void updateMode() {
    setMode(Mode::Capture, std::ranges::any_of(Slots, &Capture::Stream));
  }
};

using Captures = Locked<CaptureTable>;

/// A stream whose capture was sound when this thread's call began, or 0.
thread_local uint64_t WatchedStream;

} // namespace

static uintptr_t capturingThread() {
  return reinterpret_cast<uintptr_t>(&WatchedStream);
}

void beginCapture(uint64_t Stream) {
  const uint64_t Graph = captureOf(Stream).Graph;
  forgetRecording(Graph);
  const Captures Open;
  if (Capture *Free = Open->find([](Capture &Each) { return !Each.Stream; }))
    *Free = {Stream, capturingThread(), Graph};
  Open->updateMode();
}

static Capture takeCapture(uint64_t Stream) {
  const Captures Open;
  Capture *Found = Open->find([&](Capture &Each) {
    return Each.Stream == Stream &&
           (Stream != PerThreadStream || Each.Thread == capturingThread());
  });
  const Capture Taken = Found ? std::exchange(*Found, {}) : Capture{};
  Open->updateMode();
  return Taken;
}

void endCapture(uint64_t Stream, bool HasGraph) {
  if (!isOn(Mode::Capture))
    return;
  const Capture Ended = takeCapture(Stream);
  if (HasGraph && Ended.Stray && !Ended.MindsCublas)
    observe({.Check = check::GraphCapture,
             .Call = Ended.Stray,
             .PastStack = &Ended.StrayStack},
            "%s ran at once, in another stream than the one that was being "
            "captured, and the graph holds no cuBLAS call",
            Ended.Stray->Routine->Name);
}

void forgetCaptures() {
  const Captures Open;
  std::ranges::fill(Open->Slots, Capture{});
  Open->updateMode();
}

static Capture thisThreadsCapture() {
  const Captures Open;
  const Capture *Found = Open->find([](Capture &Each) {
    return Each.Stream && Each.Thread == capturingThread();
  });
  return Found ? *Found : Capture{};
}

static void noteMindsCublas(uint64_t Graph) {
  const Captures Open;
  if (Capture *Found = Open->ofGraph(Graph))
    Found->MindsCublas = true;
}

static void checkCaptured(Call &Now, uint64_t Graph) {
  noteMindsCublas(Graph);
  // rotg and rotmg have only scalars, and in host mode never reach the GPU.
  const bool UsesGpu = std::ranges::count(Now.Routine.Operands,
                                          OperandKind::Data, &Operand::Kind);
  if (const Operand *Result = Now.hostResult(); Result && UsesGpu)
    Now.fault({.Check = check::GraphCapture, .Operand = Result->Name},
              "%s must wait to give '%s' to the host, but its stream is being "
              "captured",
              Now.Routine.Name, Result->Name);
  else
    recordCall(Now, Graph);
}

/// A program may mean to do other work while it captures, so this is a fault
/// only if the work depends on the captured calls, which have not run.
static void checkUncaptured(Call &Now, uint64_t Graph) {
  Observation Seen{.Kind = Weight::Evidence, .Check = check::GraphCapture};
  Now.forEachOperand([&](const Operand &Each, int64_t Address) {
    if (Seen.Cause || Each.IsTable || Now.value(Each.Reads) != 1)
      return;
    if (const std::optional<Footprint> Bytes = Now.footprint(Each, Address))
      Seen.Cause = findRecordedWriter(Graph, *Bytes);
    Seen.Operand = Seen.Cause ? Each.Name : "";
  });
  if (Seen.Cause) {
    Seen.Kind = Weight::Fault;
    Seen.CauseText = "captured here";
    return Now.fault(
        Seen,
        "%s runs at once, outside this thread's capture, but reads "
        "'%s', which a captured call has yet to write",
        Now.Routine.Name, Seen.Operand);
  }
  Now.fault(Seen, "%s runs at once, outside this thread's capture",
            Now.Routine.Name);
  if (!Now.Routine.IsCompute)
    return;
  const Stack Frames = captureStack(Now.From.ReturnAddress);
  const Captures Open;
  if (Capture *Found = Open->ofGraph(Graph); Found && !Found->Stray) {
    Found->Stray = &Now.From;
    Found->StrayStack = Frames;
  }
}

void checkCapture(Call &Now, const Outline &Brief) {
  WatchedStream = 0;
  const bool IsWork = Brief.IsCompute || Brief.IsTransfer;
  const uint64_t Stream = IsWork ? Now.stream().value_or(0) : 0;
  if (Stream > LegacyStream)
    if (const CaptureState Own = captureOf(Stream); Own.IsSound) {
      WatchedStream = Stream;
      return checkCaptured(Now, Own.Graph);
    }
  if (!IsWork && !Brief.createsHandle() && !Brief.setsStream())
    return;
  const Capture Beside = thisThreadsCapture();
  if (!Beside.Stream || !captureOf(Beside.Stream).IsSound)
    return;
  WatchedStream = Beside.Stream;
  if (Brief.setsStream())
    noteMindsCublas(Beside.Graph);
  else if (IsWork && Now.stream())
    checkUncaptured(Now, Beside.Graph);
}

// What a capture forbids depends on its mode, on the flags of its stream and on
// the release of cuBLAS, so the driver is asked what became of it.
void checkCaptureSurvived(Call &Now, const Outline &Brief, int Status) {
  const uint64_t Stream = std::exchange(WatchedStream, 0);
  if (!Stream || Now.IsFaulty)
    return;
  const bool HasFailed = Brief.ReturnsStatus && Status != 0;
  const bool IsRuined = captureOf(Stream).IsRuined;
  const bool Blocks = Brief.createsHandle() || Now.Routine.IsBlocking;
  if (!IsRuined && !(HasFailed && Blocks))
    return;
  const char *Why = Brief.createsHandle()    ? "allocates memory"
                    : Now.Routine.IsBlocking ? "waits for the GPU"
                    : Now.stream() <= int64_t(LegacyStream)
                        ? "works in the default stream"
                        : "waits or allocates";
  Now.fault({.Check = check::GraphCapture},
            "%s %s while stream %#" PRIx64 " is being captured, and %s",
            Now.Routine.Name, Why, Stream,
            IsRuined ? "has ruined the capture" : "has failed");
}

} // namespace cublas_lint::runtime
