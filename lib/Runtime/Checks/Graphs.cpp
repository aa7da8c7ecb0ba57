// The memory that captured calls use, and the check of it at each launch.
#include "Runtime/Checks/Graphs.h"

#include "Runtime/Memory/Pools.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Host.h"
#include "Runtime/Support/List.h"
#include "Runtime/Support/Mutex.h"
#include "Runtime/Support/Python.h"

#include <cinttypes>
#include <cstring>

namespace cublas_lint::runtime {

using namespace api;

namespace {

/// An operand or workspace of a captured call, in CUDA's memory.
struct Use {
  const Site *Call;
  const char *Name;
  int64_t Address;
  Footprint Bytes;
  bool IsWritten;
  bool IsCertain; ///< cuBLAS does not say which calls use the workspace.
  bool IsInPool;  ///< In a block that the program must keep for the graph.
  /// How often its allocation's address has been freed: now, and when captured.
  const Relaxed<uint64_t> *Frees;
  uint64_t FreesAtCapture;

  bool wasFreed() const { return *Frees != FreesAtCapture; }
};

/// A scalar on the host. The graph keeps the value that it had when captured.
struct FrozenScalar {
  const Site *Call;
  const char *Name;
  int64_t Address, Size;
  char Value[16];
};

struct Recording {
  List<Use> Uses;
  List<FrozenScalar> Scalars;
  uint64_t Launches;

  void clear() {
    Uses.clear();
    Scalars.clear();
    Launches = 0;
  }
};

using Recordings = Locked<Registry<Recording>>;

/// By the base of each allocation that some captured call has used.
constinit Registry<Relaxed<uint64_t>> FreeCounts;
constinit Relaxed<bool> IsClosed;

/// Reading a scalar safely takes a system call, so only early launches do.
constexpr unsigned LaunchesThatReadScalars = 4;

} // namespace

static void recordUse(uint64_t Graph, Use New) {
  const Allocation Around = findAllocation(New.Address);
  New.Frees = Around.Size ? FreeCounts.insert(Around.Base) : nullptr;
  if (!New.Frees)
    return;
  New.FreesAtCapture = *New.Frees;
  const std::optional<Block> Piece = findBlock(New.Address);
  New.IsInPool = Piece && !Piece->IsForGraphs;
  const Recordings All;
  if (Recording *Into = All->insert(Graph))
    Into->Uses.add(New);
}

static void recordScalar(Call &Now, uint64_t Graph, const Operand &Each,
                         int64_t Address) {
  FrozenScalar New{&Now.From, Each.Name, Address,
                   Now.value(Each.ElementSize).value_or(0)};
  if (New.Size < 1 || New.Size > int64_t(sizeof New.Value) ||
      !readHost(Address, New.Value, New.Size))
    return;
  const Recordings All;
  Recording *Into = All->insert(Graph);
  if (Into && std::ranges::none_of(Into->Scalars, [&](const FrozenScalar &Old) {
        return Old.Call == New.Call && Old.Address == Address;
      }))
    Into->Scalars.add(New);
}

void recordCall(Call &Now, uint64_t Graph) {
  if (IsClosed)
    return;
  Now.forEachOperand([&](const Operand &Each, int64_t Address) {
    if (Now.value(Each.Where) == int64_t(Space::Host)) {
      if (Each.Kind == OperandKind::Scalar)
        recordScalar(Now, Graph, Each, Address);
      return;
    }
    const std::optional<Footprint> Bytes =
        Each.IsTable ? std::nullopt : Now.footprint(Each, Address);
    recordUse(Graph, {.Call = &Now.From,
                      .Name = Each.Name,
                      .Address = Address,
                      .Bytes = Bytes.value_or(Footprint{Address, 1}),
                      .IsWritten = Bytes && Now.value(Each.Writes) == 1,
                      .IsCertain = true});
  });
  const Object *Handle = Now.subject();
  if (!Now.Routine.IsCompute || !Handle || !Handle->WorkspaceSet ||
      Handle->WorkspaceDiscarded)
    return;
  const int64_t Workspace = Handle->get(HandleWorkspace).value_or(0);
  recordUse(Graph,
            {.Call = &Now.From,
             .Name = "workspace",
             .Address = Workspace,
             .Bytes = {Workspace, Handle->get(HandleWorkspaceSize).value_or(1)},
             .IsCertain = Now.hasMatrix()});
}

const Site *findRecordedWriter(uint64_t Graph, const Footprint &Bytes) {
  const Recordings All;
  if (const Recording *Made = All->find(Graph))
    for (const Use &Each : Made->Uses)
      if (Each.IsWritten && overlap(Each.Bytes, Bytes))
        return Each.Call;
  return nullptr;
}

void copyRecording(uint64_t To, uint64_t From) {
  forgetRecording(To);
  const Recordings All;
  const Recording *Source = All->find(From);
  Recording *Copy = Source ? All->insert(To) : nullptr;
  if (!Copy)
    return;
  for (const Use &Each : Source->Uses)
    Copy->Uses.add(Each);
  for (const FrozenScalar &Each : Source->Scalars)
    Copy->Scalars.add(Each);
}

void forgetRecording(uint64_t Graph) {
  const Recordings All;
  if (Recording *Old = All->find(Graph))
    Old->clear();
}

void forgetAllRecordings() {
  Recordings()->forEach([](Recording &Each) { Each.clear(); });
}

void closeRecordings() {
  IsClosed = true;
  forgetAllRecordings();
}

void noteFreeForGraphs(uint64_t Base) {
  if (Relaxed<uint64_t> *Frees = FreeCounts.find(Base))
    Frees->add(1);
}

static Observation atLaunch(const Site *Captured, const char *Operand,
                            uintptr_t Caller) {
  return {.Call = Captured,
          .Access = Caller,
          .Operand = Operand,
          .Cause = Captured,
          .CauseText = "captured here"};
}

static bool isFreedInPool(const Use &Each) {
  const std::optional<Block> Piece =
      Each.IsInPool ? findBlock(Each.Address) : std::nullopt;
  return Piece && Piece->IsFreed && !Piece->IsForGraphs;
}

/// torch.compile puts a graph's inputs into the graph's own pool before the
/// capture begins, frees them, and goes on using their memory. Nothing that the
/// allocator reports tells those blocks from others.
static bool isLaunchedByTorchCompile() {
  return std::ranges::any_of(PythonStack(/*IsWanted=*/true).frames(),
                             [](const PythonStack::Frame &Each) {
                               return std::string_view(Each.File).ends_with(
                                   "/cudagraph_trees.py");
                             });
}

/// Memory that was freed and allocated again is only evidence: some programs
/// launch an old graph after finding that all of its addresses are the same.
static void checkStillThere(const Use &Each, uintptr_t Caller) {
  bool IsGone = isFreedInPool(Each);
  if (!IsGone && !Each.wasFreed())
    return;
  if (!IsGone) {
    const Allocation Around = findAllocation(Each.Address);
    IsGone = Around.Kind != MemoryKind::Unknown &&
             !Around.contains(Each.Bytes.end() - 1) &&
             !isMappedByHand(Each.Address);
  }
  Observation Seen = atLaunch(Each.Call, Each.Name, Caller);
  Seen.Kind = IsGone && Each.IsCertain ? Weight::Fault : Weight::Evidence;
  Seen.Check = check::UseAfterFree;
  observe(Seen,
          "this graph runs %s with '%s' at %#" PRIx64
          ", which was freed after the call was captured",
          Each.Call->Routine->Name, Each.Name, Each.Address);
}

/// Only evidence: the variable may have ended, or have another purpose by now.
static void checkUnchanged(const FrozenScalar &Each, uintptr_t Caller) {
  char Value[sizeof Each.Value];
  if (!isReadable(Each.Address) || !readHost(Each.Address, Value, Each.Size) ||
      memcmp(Value, Each.Value, Each.Size) == 0)
    return;
  Observation Seen = atLaunch(Each.Call, Each.Name, Caller);
  Seen.Kind = Weight::Evidence;
  Seen.Check = check::GraphCapture;
  observe(Seen,
          "'%s' of %s has changed on the host, but this graph keeps the value "
          "that it had when the call was captured",
          Each.Name, Each.Call->Routine->Name);
}

/// The part of a recording that this launch must look at.
static Recording takeSuspects(uint64_t Executable) {
  Recording Suspects{};
  const Recordings All;
  Recording *Made = All->find(Executable);
  if (!Made)
    return Suspects;
  for (const Use &Each : Made->Uses)
    if (Each.IsInPool || Each.wasFreed())
      Suspects.Uses.add(Each);
  Suspects.Launches = ++Made->Launches;
  if (Suspects.Launches <= LaunchesThatReadScalars) {
    for (const FrozenScalar &Each : Made->Scalars)
      Suspects.Scalars.add(Each);
  }
  return Suspects;
}

void checkLaunch(uint64_t Executable, uintptr_t Caller) {
  Recording Suspects = takeSuspects(Executable);
  if (Suspects.Launches == 1 &&
      std::ranges::any_of(Suspects.Uses, &Use::IsInPool) &&
      isLaunchedByTorchCompile()) {
    forgetRecording(Executable);
    Suspects.clear();
  }
  for (const Use &Each : Suspects.Uses)
    checkStillThere(Each, Caller);
  for (const FrozenScalar &Each : Suspects.Scalars)
    checkUnchanged(Each, Caller);
  Suspects.clear();
}

} // namespace cublas_lint::runtime
