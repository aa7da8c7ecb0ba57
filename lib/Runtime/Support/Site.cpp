#include "Runtime/Support/Site.h"

#include "Runtime/Support/ForkBarrier.h"
#include "Runtime/Support/Host.h"
#include "Runtime/Support/Library.h"

#include <algorithm>
#include <execinfo.h>

namespace cublas_lint::runtime {

static constinit Registry<Site> Sites;

[[gnu::cold, gnu::noinline]] static Site *
addSite(uint64_t Key, unsigned RoutineIndex, uintptr_t ReturnAddress) {
  const api::Routine &Routine = api::routines()[RoutineIndex];
  void *Real = findRealRoutine(Routine.Symbol, ReturnAddress);
  if (!Real)
    return nullptr;
  return Sites.insert(Key, [&](Site &New) {
    New.Routine = &Routine;
    New.ReturnAddress = ReturnAddress;
    New.Real = Real;
    New.IsInternal = isInCublas(ReturnAddress);
  });
}

Site *findSite(unsigned RoutineIndex, uintptr_t ReturnAddress) {
  const uint64_t Key = keyOfCall(ReturnAddress, RoutineIndex);
  Site *Known = Sites.find(Key);
  return Known ? Known : addSite(Key, RoutineIndex, ReturnAddress);
}

Counts takeCounts() {
  Counts Total{};
  Sites.forEach([&](Site &Each) {
    Total.Calls += Each.Calls;
    Total.LooseOperands += Each.LooseOperands;
    Each.Calls = 0;
    Each.LooseOperands = 0;
  });
  return Total;
}

uint64_t countComputations() {
  uint64_t Total = 0;
  Sites.forEach([&](const Site &Each) {
    if (Each.Routine->IsCompute)
      Total += Each.Calls;
  });
  return Total;
}

uint64_t Stack::hash() const {
  uint64_t Hash = 0;
  for (uintptr_t Frame : frames())
    Hash = mix(Hash, Frame);
  return Hash;
}

Stack captureStack(uintptr_t Innermost, unsigned Depth) {
  constexpr int OwnFrames = 14;
  void *All[OwnFrames + Stack::MaxDepth];
  const ForkBarrier Barrier;
  void **End = All + backtrace(All, OwnFrames + int(Depth));
  Stack Found{{Innermost}, 1};
  void **Start = std::find(All, End, reinterpret_cast<void *>(Innermost));
  for (; Found.Depth < std::min<size_t>(Depth, End - Start); ++Found.Depth)
    Found.Frames[Found.Depth] = reinterpret_cast<uintptr_t>(Start[Found.Depth]);
  return Found;
}

uintptr_t directCallee([[maybe_unused]] uintptr_t ReturnAddress) {
#if defined(__x86_64__)
  struct [[gnu::packed]] {
    uint8_t Opcode;
    int32_t Distance;
  } Call;
  if (readHost(ReturnAddress - sizeof Call, &Call, sizeof Call) &&
      Call.Opcode == 0xE8)
    return ReturnAddress + Call.Distance;
#elif defined(__aarch64__)
  uint32_t Call;
  if (readHost(ReturnAddress - sizeof Call, &Call, sizeof Call) &&
      Call >> 26 == 0x25)
    return ReturnAddress - sizeof Call + (int32_t(Call << 6) >> 4);
#endif
  return 0;
}

} // namespace cublas_lint::runtime
