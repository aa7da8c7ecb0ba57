#include "Flow/Link/Facts.h"

#include "Flow/Link/GpuSwitch.h"
#include "Flow/Link/UsualMode.h"

#include "llvm/ADT/StringSet.h"

namespace cublas_lint::flow {

static std::string signature(const LinkedFunction &Method) {
  return Method.simpleName().str() + "/" +
         std::to_string(Method.Code->Parameters.size());
}

/// The signatures that methods of several classes have. A class that the
/// program never constructs has no virtual table in it, so one of these may
/// have an overrider that only the program's users get to run.
static llvm::StringSet<> sharedSignatures(const Program &Code) {
  llvm::StringMap<llvm::StringRef> First;
  llvm::StringSet<> Shared;
  for (const LinkedFunction &Each : Code.Functions)
    if (Each.isMethod() && !Each.Code->IsSystem &&
        (Each.hasBody() || Each.Code->IsBroken) &&
        First.try_emplace(signature(Each), Each.Code->Name).first->second !=
            Each.Code->Name)
      Shared.insert(signature(Each));
  return Shared;
}

/// The switch may be something else than it seems, so it only ever shows that
/// memory is the GPU's, and never that it is the host's.
void Facts::addRunsWithGpu(const Program &Code) {
  std::optional<GpuSwitch> Switch = findGpuSwitch(Code);
  if (!Switch)
    return;
  const PointsTo Solved(Code, Switch->WithoutGpu);
  for (const auto &[Where, Id] : Solved.Results)
    if (const Fact Found = Solved.fact(Id);
        Found.Origins.isWithin({Space::Device, Space::Shared}))
      ResultsWithGpu[Where] = Found;
  WithGpu = std::move(Switch->WithGpu);
}

/// Whether the GPU is given a pointer that holds memory of either side.
static bool usesEitherSide(const PointsTo &Solved) {
  constexpr uint8_t Device = PointsTo::bit(Space::Device);
  constexpr uint8_t Both = Device | PointsTo::bit(Space::Host);
  return llvm::any_of(Solved.Nodes, [](const PointsTo::Node &Each) {
    return (Each.OwnUses & Device) && (Each.Bits & Both) == Both;
  });
}

Facts::Facts(const Program &Code) {
  std::optional<PointsTo> Solved(Code);
  addAllRuns(Code, *Solved);
  const bool IsMixed = usesEitherSide(*Solved);
  Solved.reset();
  if (IsMixed)
    addRunsWithGpu(Code);
}

void Facts::addAllRuns(const Program &Code, const PointsTo &Solved) {
  const auto Record = [&](auto &Table, auto Key, NodeId Id) {
    if (const Fact Found = Solved.fact(Id);
        Found.Origins != SpaceSet{Space::Unknown} || Found.IsHostModeHandle)
      Table[Key] = Found;
  };
  for (const auto &[Where, Id] : Solved.Results)
    Record(Results, Where, Id);
  for (const auto [Each, First] :
       llvm::zip(Code.Functions, Solved.FirstParameter))
    for (size_t Index = 0;
         Each.hasBody() && Index != Each.Code->Parameters.size(); ++Index)
      Record(Parameters, std::pair(Each.First, Index), First + Index);
  const llvm::StringSet<> Shared = sharedSignatures(Code);
  for (const PointsTo::IndirectCall &Each : Solved.IndirectCalls) {
    if (Each.IsOpen)
      continue;
    Targets[Each.Where] = Each.Targets;
    const LinkedFunction &First = Code.Functions[Each.Targets.front()];
    if (Each.Targets.size() == 1 &&
        (Each.Made.VirtualKey.empty() ||
         (!First.IsAddressTaken && !Shared.contains(signature(First)))))
      SoleTargets[Each.Where] = Each.Targets.front();
  }
  const UsualMode Usual = findUsualMode(Code, Solved);
  for (const Site Where : Usual.Calls) {
    Results[Where].IsHostModeHandle = Usual.DeviceModeSet == 0;
    Results[Where].DeviceModeSet = Usual.DeviceModeSet;
  }
  StrayStores = findStrayStores(Code, Solved);
}

llvm::ArrayRef<FunctionId> Facts::targetsOf(Site Where) const {
  const auto Found = Targets.find(Where);
  return Found == Targets.end() ? llvm::ArrayRef<FunctionId>() : Found->second;
}

} // namespace cublas_lint::flow
