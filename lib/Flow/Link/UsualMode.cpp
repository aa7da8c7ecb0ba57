#include "Flow/Link/UsualMode.h"

#include "llvm/ADT/SetVector.h"

#include <map>

namespace cublas_lint::flow {

using HandleUse = PointsTo::HandleUse;

/// Whether nothing but a failure keeps a run from going on from First to Last.
static bool alwaysReaches(const Program &Code, Site First, Site Last) {
  const LinkedFunction &Owner = Code.functionAt(First);
  if (&Code.functionAt(Last) != &Owner)
    return false;
  const auto End = static_cast<int32_t>(Last - Owner.First);
  return llvm::none_of(llvm::ArrayRef(Owner.body().Code)
                           .slice(First - Owner.First, Last - First),
                       [&](const Instruction &Each) {
                         return Each.Op == Opcode::Return ||
                                (Each.Op == Opcode::Jump &&
                                 Each.Target > End) ||
                                (Each.Op == Opcode::Branch &&
                                 std::max(Each.Target, Each.Index) > End);
                       });
}

/// One of the calls that set device mode, if one follows every creation.
static Site findDeviceModeSet(const Program &Code,
                              const std::map<Site, HandleUse> &Uses) {
  Site Found = 0;
  for (auto Each = Uses.begin(); Each != Uses.end(); ++Each) {
    if (Each->second.Does != HandleUse::Creates)
      continue;
    const auto Next = std::next(Each);
    if (Next == Uses.end() || Next->second.Does != HandleUse::SetsDeviceMode ||
        !alwaysReaches(Code, Each->first, Next->first))
      return 0;
    Found = Next->first;
  }
  return Found;
}

/// Whether one function's settings end with Usual, and enclose only calls of
/// cuBLAS that it makes itself.
static bool restores(const Program &Code, HandleUse::Purpose Usual,
                     const std::map<Site, HandleUse> &Settings) {
  const Site First = Settings.begin()->first;
  const auto &[Last, Final] = *Settings.rbegin();
  const LinkedFunction &Owner = Code.functionAt(First);
  bool Computes = false;
  for (Site Where = First; Where != Last; ++Where) {
    const Call *Made = Code.callAt(Where);
    if (!Made)
      continue;
    const FunctionId Id = Program::directCallee(Owner, *Made);
    if (Id == None)
      return false;
    const LinkedFunction &Callee = Code.Functions[Id];
    if (!Callee.Routine && Callee.Computes)
      return false;
    Computes |= Callee.Computes;
  }
  return Computes && Final.Does == Usual;
}

namespace {

/// Where the handles that cuBLAS is given come from, and where else they go.
class HandleFlow {
public:
  explicit HandleFlow(const PointsTo &Solved);

  /// Whether the node may hold a handle that the program has not created.
  bool mayBeForeign(NodeId Id) const { return Foreign.contains(Id); }
  bool reachesUnknownCode() const {
    return llvm::any_of(Solved.GivenToUnknownCode,
                        [&](NodeId Id) { return Handles.contains(Id); });
  }

private:
  void addSuccessors(llvm::SetVector<NodeId> &Found) const {
    for (size_t Next = 0; Next != Found.size(); ++Next)
      Found.insert_range(Solved.Nodes[Found[Next]].Successors);
  }

  const PointsTo &Solved;
  llvm::SetVector<NodeId> Handles, Foreign;
};

} // namespace

HandleFlow::HandleFlow(const PointsTo &Solved) : Solved(Solved) {
  const auto IsOwn = [](const PointsTo::Node &Each) {
    return (Each.Bits & PointsTo::HandleBit) != 0;
  };
  // Containers that get the program's own handles are taken to hold no others.
  const bool UsesContainers =
      llvm::any_of(Solved.Nodes, [&](const PointsTo::Node &Each) {
        return IsOwn(Each) && Each.Escapes;
      });
  for (const HandleUse &Each : Solved.HandleUses)
    if (Each.Handle != Solved.Unknown)
      Handles.insert(Each.Handle);
  for (size_t Next = 0; Next != Handles.size(); ++Next) {
    const NodeId Id = Handles[Next];
    const PointsTo::Node &Held = Solved.Nodes[Id];
    if (Held.IsOpen || (Solved.predecessors(Id).empty() && !IsOwn(Held)))
      Foreign.insert(Id);
    for (const NodeId Earlier : Solved.predecessors(Id))
      if (Earlier != Solved.Unknown)
        Handles.insert(Earlier);
      else if (!UsesContainers || !Held.IsLoaded)
        Foreign.insert(Id);
  }
  addSuccessors(Handles);
  addSuccessors(Foreign);
  Foreign.insert(Solved.Unknown);
}

UsualMode findUsualMode(const Program &Code, const PointsTo &Solved) {
  // A program that asks for the mode has code for either.
  if (!Code.IsWhole || Solved.UnseenCodeMaySetMode || Solved.AsksForMode)
    return {};
  std::map<Site, HandleUse> Uses;
  std::map<const LinkedFunction *, std::map<Site, HandleUse>> Settings;
  for (const HandleUse &Each : Solved.HandleUses) {
    Uses[Each.Where] = Each;
    if (Each.Does != HandleUse::Computes && Each.Does != HandleUse::Creates)
      Settings[&Code.functionAt(Each.Where)][Each.Where] = Each;
  }
  UsualMode Found{findDeviceModeSet(Code, Uses)};
  const HandleUse::Purpose Usual = Found.DeviceModeSet != 0
                                       ? HandleUse::SetsDeviceMode
                                       : HandleUse::SetsHostMode;
  std::erase_if(Settings, [&](const auto &OfFunction) {
    return llvm::all_of(OfFunction.second, [&](const auto &Each) {
      return Each.second.Does == Usual;
    });
  });
  for (const auto &OfFunction : llvm::make_second_range(Settings))
    if (!restores(Code, Usual, OfFunction))
      return {};
  const HandleFlow Flow(Solved);
  if (Flow.reachesUnknownCode())
    return {};
  for (const HandleUse &Each : Solved.HandleUses)
    if (Each.Does == HandleUse::Computes && !Flow.mayBeForeign(Each.Handle) &&
        !Settings.contains(&Code.functionAt(Each.Where)))
      Found.Calls.push_back(Each.Where);
  return Found;
}

} // namespace cublas_lint::flow
