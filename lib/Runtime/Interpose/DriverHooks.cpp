#include "Runtime/Interpose/DriverHooks.h"

#include "Runtime/Checks/Graphs.h"
#include "Runtime/Memory/Ledger.h"
#include "Runtime/Memory/Pools.h"
#include "Runtime/Support/Library.h"
#include "Runtime/Support/Modes.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

// Every version is listed, since the runtime asks for old ones too. The first
// cuMemFree takes an address of 32 bits. Destroying a green context releases
// the primary one.
#define FOR_EACH_HOOK(HOOK)                                                    \
  HOOK(cuMemAlloc_v2, Allocates)                                               \
  HOOK(cuMemAllocManaged, Allocates)                                           \
  HOOK(cuMemFree, MayFreeAll)                                                  \
  HOOK(cuMemFree_v2, Frees)                                                    \
  HOOK(cuMemFreeHost, Frees)                                                   \
  HOOK(cuMemFreeAsync, FreesInStream)                                          \
  HOOK(cuMemFreeAsync_ptsz, FreesInStream)                                     \
  HOOK(cuMemUnmap, Unmaps)                                                     \
  HOOK(cuCtxDestroy, MayFreeAll)                                               \
  HOOK(cuCtxDestroy_v2, MayFreeAll)                                            \
  HOOK(cuCtxDetach, MayFreeAll)                                                \
  HOOK(cuDevicePrimaryCtxRelease, MayFreeAll)                                  \
  HOOK(cuDevicePrimaryCtxRelease_v2, MayFreeAll)                               \
  HOOK(cuDevicePrimaryCtxReset, MayFreeAll)                                    \
  HOOK(cuDevicePrimaryCtxReset_v2, MayFreeAll)                                 \
  HOOK(cuGreenCtxDestroy, MayFreeAll)                                          \
  HOOK(cuStreamBeginCapture_v2, BeginsCapture)                                 \
  HOOK(cuStreamBeginCapture_v2_ptsz, BeginsCapture)                            \
  HOOK(cuStreamBeginCaptureToGraph, BeginsCapture)                             \
  HOOK(cuStreamBeginCaptureToGraph_ptsz, BeginsCapture)                        \
  HOOK(cuStreamEndCapture, EndsCapture)                                        \
  HOOK(cuStreamEndCapture_ptsz, EndsCapture)                                   \
  HOOK(cuStreamDestroy_v2, DestroysStream)                                     \
  HOOK(cuGraphInstantiate, Instantiates)                                       \
  HOOK(cuGraphInstantiate_v2, Instantiates)                                    \
  HOOK(cuGraphInstantiateWithFlags, Instantiates)                              \
  HOOK(cuGraphInstantiateWithParams, Instantiates)                             \
  HOOK(cuGraphInstantiateWithParams_ptsz, Instantiates)                        \
  HOOK(cuGraphClone, Instantiates)                                             \
  HOOK(cuGraphExecUpdate, UpdatesGraph)                                        \
  HOOK(cuGraphExecUpdate_v2, UpdatesGraph)                                     \
  HOOK(cuGraphDestroy, ChangesGraph)                                           \
  HOOK(cuGraphExecDestroy, ChangesGraph)                                       \
  HOOK(cuGraphExecNodeSetParams, ChangesGraph)                                 \
  HOOK(cuGraphExecKernelNodeSetParams, ChangesGraph)                           \
  HOOK(cuGraphExecKernelNodeSetParams_v2, ChangesGraph)                        \
  HOOK(cuGraphExecMemcpyNodeSetParams, ChangesGraph)                           \
  HOOK(cuGraphNodeSetEnabled, ChangesGraph)                                    \
  HOOK(cuGraphNodeSetParams, ChangesNode)                                      \
  HOOK(cuGraphKernelNodeSetParams, ChangesNode)                                \
  HOOK(cuGraphKernelNodeSetParams_v2, ChangesNode)                             \
  HOOK(cuGraphMemcpyNodeSetParams, ChangesNode)                                \
  HOOK(cuGraphDestroyNode, ChangesNode)                                        \
  HOOK(cuGraphLaunch, Launches)                                                \
  HOOK(cuGraphLaunch_ptsz, Launches)                                           \
  HOOK(cuGetProcAddress, LooksUp)                                              \
  HOOK(cuGetProcAddress_v2, LooksUp)

namespace cublas_lint::runtime {
namespace {

/// What a function does, and the leading arguments that say to what.
enum class Deed : uint8_t {
  Allocates,     ///< &address, bytes
  Frees,         ///< address
  FreesInStream, ///< address, stream
  Unmaps,        ///< address, bytes
  MayFreeAll,
  BeginsCapture,  ///< stream
  EndsCapture,    ///< stream
  DestroysStream, ///< stream
  Instantiates,   ///< &copy, graph
  UpdatesGraph,   ///< executable, graph
  ChangesGraph,   ///< graph or executable
  ChangesNode,    ///< a node, of which graph is not known
  Launches,       ///< executable
  LooksUp,        ///< name, &function
};

/// Each takes at most six integers or pointers, so one type forwards them all.
using Word = uint64_t;
using DriverFunction = int(Word, Word, Word, Word, Word, Word);

struct Hook {
  const char *Symbol;
  Deed Does;
  DriverFunction *Wrapper; ///< Calls InDriver.
  std::atomic<void *> InDriver;

  /// The name that cuGetProcAddress takes for all its versions.
  std::string_view family() const { return {Symbol, strcspn(Symbol, "_")}; }
  /// The _ptsz variants take 0 for the thread's own default stream.
  uint64_t stream(Word Given) const {
    return !Given && std::string_view(Symbol).ends_with("_ptsz")
               ? PerThreadStream
               : Given;
  }
};

#define HOOK_NUMBER(Symbol, Does) Symbol##Number,
enum HookNumber : uint8_t { FOR_EACH_HOOK(HOOK_NUMBER) };

template <HookNumber Number> int callDriver(Word, Word, Word, Word, Word, Word);

#define HOOK_ENTRY(Symbol, Does)                                               \
  {#Symbol, Deed::Does, callDriver<Symbol##Number>},
constinit Hook Hooks[] = {FOR_EACH_HOOK(HOOK_ENTRY)};

void noteFree(uint64_t Base) {
  forgetAllocation(Base);
  noteFreeForGraphs(Base);
  if (hasBlocks())
    forgetBlocks(Base, findBounds(Base).Size);
}

/// Memory and graphs are forgotten before the driver can reuse their addresses.
void beforeCall(const Hook &Called, Word A, Word B, uintptr_t Caller) {
  switch (Called.Does) {
  case Deed::Frees:
    return noteFree(A);
  case Deed::FreesInStream:
    // A captured free happens only when its graph runs.
    if (isOn(Mode::Capture) && mayBeCapturing(Called.stream(B)))
      return forgetAllocation(A);
    return noteFree(A);
  case Deed::Unmaps:
    return forgetBlocks(A, B);
  case Deed::MayFreeAll:
    forgetAllAllocations();
    forgetBlocks(0, UINT64_MAX);
    return forgetCaptures();
  case Deed::DestroysStream:
    return endCapture(A, /*HasGraph=*/false);
  case Deed::ChangesGraph:
    return forgetRecording(A);
  case Deed::ChangesNode:
    return forgetAllRecordings();
  case Deed::Launches:
    return checkLaunch(A, Caller);
  default:
    return;
  }
}

void afterSuccess(const Hook &Called, Word A, Word B) {
  switch (Called.Does) {
  case Deed::Allocates:
    noteAllocation(*reinterpret_cast<Word *>(A), B);
    return forgetBlocks(*reinterpret_cast<Word *>(A), B);
  case Deed::BeginsCapture:
    return beginCapture(Called.stream(A));
  case Deed::Instantiates:
    return copyRecording(*reinterpret_cast<Word *>(A), B);
  case Deed::UpdatesGraph:
    return copyRecording(A, B);
  case Deed::LooksUp: {
    void *&Found = *reinterpret_cast<void **>(B);
    Found = hookFor(reinterpret_cast<const char *>(A), Found);
    return;
  }
  default:
    return;
  }
}

[[gnu::noinline]] int watch(const Hook &Called, void *Real, void *Caller,
                            const Word (&Given)[6]) {
  const auto [A, B, C, D, E, F] = Given;
  int SavedErrno = errno;
  beforeCall(Called, A, B, reinterpret_cast<uintptr_t>(Caller));
  errno = SavedErrno;
  const int Result = reinterpret_cast<DriverFunction *>(Real)(A, B, C, D, E, F);
  SavedErrno = errno;
  if (Called.Does == Deed::EndsCapture)
    endCapture(Called.stream(A), /*HasGraph=*/Result == 0);
  else if (Result == 0)
    afterSuccess(Called, A, B);
  errno = SavedErrno;
  return Result;
}

template <HookNumber Number>
int callDriver(Word A, Word B, Word C, Word D, Word E, Word F) {
  return watch(Hooks[Number], Hooks[Number].InDriver,
               __builtin_return_address(0), {A, B, C, D, E, F});
}

/// The program has got a function that does this, and the shim will not see it
/// called: a version from a later driver, or another tool's wrapper.
void loseSightOf(Deed Unseen) {
  switch (Unseen) {
  case Deed::Frees:
  case Deed::FreesInStream:
  case Deed::Unmaps:
  case Deed::MayFreeAll:
  case Deed::LooksUp:
    closeLedger();
    closePools();
    [[fallthrough]];
  case Deed::UpdatesGraph:
  case Deed::ChangesGraph:
  case Deed::ChangesNode:
    return closeRecordings();
  default:
    return;
  }
}

} // namespace

bool isHooked(std::string_view Symbol) {
  return std::ranges::count(Hooks, Symbol, &Hook::Symbol);
}

void *hookFor(std::string_view Name, void *Found) {
  const Hook *Missed = nullptr;
  for (Hook &Each : Hooks) {
    if (!Found || (Name != Each.Symbol && Name != Each.family()))
      continue;
    if (Found == findInDriver(Each.Symbol)) {
      Each.InDriver = Found;
      return reinterpret_cast<void *>(Each.Wrapper);
    }
    Missed = &Each;
  }
  if (Missed && !isInShim(Found))
    loseSightOf(Missed->Does);
  return Found;
}

// NOLINTBEGIN(readability-identifier-naming)
#define HOOK_EXPORT(Symbol, Does)                                              \
  extern "C" [[gnu::visibility("default")]] int Symbol(                        \
      Word A, Word B, Word C, Word D, Word E, Word F) {                        \
    constexpr int NotInitialized = 3;                                          \
    void *Caller = __builtin_return_address(0);                                \
    void *Real = findHidden(#Symbol, DriverLibrary, Caller);                   \
    return Real ? watch(Hooks[Symbol##Number], Real, Caller,                   \
                        {A, B, C, D, E, F})                                    \
                : NotInitialized;                                              \
  }
FOR_EACH_HOOK(HOOK_EXPORT)
// NOLINTEND(readability-identifier-naming)

} // namespace cublas_lint::runtime
