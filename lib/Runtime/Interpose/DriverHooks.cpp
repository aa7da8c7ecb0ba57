#include "Runtime/Interpose/DriverHooks.h"

#include "Runtime/Memory/Ledger.h"
#include "Runtime/Support/Library.h"
#include "Runtime/Support/Registry.h"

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
  HOOK(cuMemFreeAsync, Frees)                                                  \
  HOOK(cuMemFreeAsync_ptsz, Frees)                                             \
  HOOK(cuCtxDestroy, MayFreeAll)                                               \
  HOOK(cuCtxDestroy_v2, MayFreeAll)                                            \
  HOOK(cuCtxDetach, MayFreeAll)                                                \
  HOOK(cuDevicePrimaryCtxRelease, MayFreeAll)                                  \
  HOOK(cuDevicePrimaryCtxRelease_v2, MayFreeAll)                               \
  HOOK(cuDevicePrimaryCtxReset, MayFreeAll)                                    \
  HOOK(cuDevicePrimaryCtxReset_v2, MayFreeAll)                                 \
  HOOK(cuGreenCtxDestroy, MayFreeAll)                                          \
  HOOK(cuGetProcAddress, LooksUp)                                              \
  HOOK(cuGetProcAddress_v2, LooksUp)

namespace cublas_lint::runtime {
namespace {

enum class Deed : uint8_t { Allocates, Frees, MayFreeAll, LooksUp };

/// Each takes at most five integers or pointers, so one type forwards them all.
using Word = uint64_t;
using DriverFunction = int(Word, Word, Word, Word, Word);

struct Hook {
  const char *Symbol;
  Deed Does;
  DriverFunction *Wrapper; ///< Calls InDriver.
  std::atomic<void *> InDriver;

  /// The name that cuGetProcAddress takes for all its versions.
  std::string_view family() const { return {Symbol, strcspn(Symbol, "_")}; }
};

#define HOOK_NUMBER(Symbol, Does) Symbol##Number,
enum HookNumber : uint8_t { FOR_EACH_HOOK(HOOK_NUMBER) };

template <HookNumber Number> int callDriver(Word, Word, Word, Word, Word);

#define HOOK_ENTRY(Symbol, Does)                                               \
  {#Symbol, Deed::Does, callDriver<Symbol##Number>},
constinit Hook Hooks[] = {FOR_EACH_HOOK(HOOK_ENTRY)};

/// What each call site of a program would have been linked to.
constinit Registry<void *> Bindings;

/// Memory leaves the ledger before the driver can give its address out again.
int watch(Deed Does, void *Real, Word A, Word B, Word C, Word D, Word E) {
  if (Does == Deed::Frees)
    forgetAllocation(A);
  else if (Does == Deed::MayFreeAll)
    forgetAllAllocations();
  const int Result = reinterpret_cast<DriverFunction *>(Real)(A, B, C, D, E);
  const int SavedErrno = errno;
  if (Result == 0 && Does == Deed::Allocates) {
    noteAllocation(*reinterpret_cast<Word *>(A), B);
  } else if (Result == 0 && Does == Deed::LooksUp) {
    void *&Found = *reinterpret_cast<void **>(B);
    Found = hookFor(reinterpret_cast<const char *>(A), Found);
  }
  errno = SavedErrno;
  return Result;
}

template <HookNumber Number>
int callDriver(Word A, Word B, Word C, Word D, Word E) {
  return watch(Hooks[Number].Does, Hooks[Number].InDriver, A, B, C, D, E);
}

void *bind(HookNumber Number, void *ReturnAddress) {
  const auto Caller = reinterpret_cast<uintptr_t>(ReturnAddress);
  const uint64_t Key = keyOfCall(Caller, Number);
  if (void **Known = Bindings.find(Key))
    return *Known;
  const int SavedErrno = errno;
  void *Real = findHiddenDriverFunction(Hooks[Number].Symbol, Caller);
  if (Real)
    Bindings.insert(Key, [&](void *&New) { New = Real; });
  errno = SavedErrno;
  return Real;
}

} // namespace

bool isHooked(std::string_view Symbol) {
  return std::ranges::count(Hooks, Symbol, &Hook::Symbol);
}

void *hookFor(std::string_view Name, void *Found) {
  bool CanFree = false;
  for (Hook &Each : Hooks) {
    if (!Found || (Name != Each.Symbol && Name != Each.family()))
      continue;
    if (Found == findInDriver(Each.Symbol)) {
      Each.InDriver = Found;
      return reinterpret_cast<void *>(Each.Wrapper);
    }
    CanFree = Each.Does != Deed::Allocates;
  }
  // A version from a later driver, or another tool's wrapper.
  if (CanFree && !isInShim(Found))
    closeLedger();
  return Found;
}

// NOLINTBEGIN(readability-identifier-naming)
#define HOOK_EXPORT(Symbol, Does)                                              \
  extern "C" [[gnu::visibility("default")]] int Symbol(Word A, Word B, Word C, \
                                                       Word D, Word E) {       \
    constexpr int NotInitialized = 3;                                          \
    void *Real = bind(Symbol##Number, __builtin_return_address(0));            \
    return Real ? watch(Deed::Does, Real, A, B, C, D, E) : NotInitialized;     \
  }
FOR_EACH_HOOK(HOOK_EXPORT)
// NOLINTEND(readability-identifier-naming)

} // namespace cublas_lint::runtime
