#include "Flow/Engine/Explore.h"

#include "Flow/Link/Makers.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

#include <set>

namespace cublas_lint::flow {
namespace {

using Level = std::vector<FunctionId>;

/// The functions that may be entry points. Recursion aside, what one calls or
/// mentions is in a later level.
std::vector<Level> levelsOf(const Program &Code) {
  std::vector<Level> Levels;
  std::vector<size_t> Depth(Code.Functions.size());
  for (const FunctionId Id : Code.topDown()) {
    const LinkedFunction &Each = Code.Functions[Id];
    size_t Below = Depth[Id];
    if (Each.LeadsToLinted && !Each.Code->IsDeviceOnly &&
        !Each.Code->IsSystem) {
      Levels.resize(std::max(Levels.size(), ++Below));
      Levels[Depth[Id]].push_back(Id);
    }
    for (const FunctionId Named :
         llvm::concat<const FunctionId>(Each.Callees, Each.Mentions))
      Depth[Named] = std::max(Depth[Named], Below);
  }
  return Levels;
}

class Explorer {
public:
  Explorer(Summaries &Whole, WaveRunner Run)
      : Code(Whole.Code), Whole(Whole), Run(Run), Reached(Code.SiteCount),
        Entered(Code.Functions.size()), Skipped(Entered), Dispatched(Entered),
        Abandoned(Entered) {}

  Exploration explore() {
    const std::vector<Level> Levels = levelsOf(Code);
    // A main gives the most context to the callbacks that it calls.
    std::vector<Task> Mains;
    for (const Level &Each : Levels)
      for (const FunctionId Id : Each)
        if (Code.Functions[Id].isMain())
          Mains.push_back({.Roots = {Id}});
    run(Mains);
    for (const Level &Each : Levels)
      run(tasksForUncalled(Each));
    run(tasksForIndirectCallers());
    ReachedByCallers = Reached;
    EnteredByCallers = Entered;
    for (const Entry Mode : {Entry::Speculative, Entry::Failing})
      for (const Level &Each : Levels)
        run(tasksForUnreached(Each, Mode));
    recheck();
    return std::move(Result);
  }

private:
  /// One that could give cuBLAS something to compute, and no path has reached.
  bool hasUnreachedCall(const LinkedFunction &In) const {
    if (!In.CallsCublas)
      return false;
    for (const auto [Index, Each] : llvm::enumerate(In.body().Code)) {
      const FunctionId Id =
          Each.Op == Opcode::Call && !Reached[In.First + Index]
              ? Program::directCallee(In, In.body().Calls[Each.Index])
              : None;
      if (Id == None)
        continue;
      const LinkedFunction &Callee = Code.Functions[Id];
      if (Callee.Routine
              ? In.Home->IsLinted && !Callee.Routine->Operands.empty()
              : Callee.Computes &&
                    !In.body().Calls[Each.Index].Spelling.empty())
        return true;
    }
    return false;
  }

  bool needsOwnTask(FunctionId Id) const {
    const LinkedFunction &Each = Code.Functions[Id];
    const bool HasUnseenCaller =
        Each.IsAddressTaken || Skipped[Id] ||
        llvm::all_of(Each.Callers, [&](FunctionId Caller) {
          return Code.Functions[Caller].Code->IsSystem || Caller == Id;
        });
    // Calls by name say nothing of the calls through its address.
    const bool IsCovered =
        Entered[Id] && (!Each.IsAddressTaken || Dispatched[Id]);
    return HasUnseenCaller &&
           (!IsCovered || (Skipped[Id] && hasUnreachedCall(Each)));
  }

  std::vector<Task> tasksForUncalled(const Level &Functions) {
    std::vector<Task> Wave;
    llvm::DenseMap<const Class *, size_t> TaskOfClass;
    for (const FunctionId Id : Functions) {
      const LinkedFunction &Each = Code.Functions[Id];
      if (Each.isMain() ||
          !(Each.CallsCublas || (Each.Callers.empty() && Each.CallsIndirectly)))
        continue;
      if (Skipped[Id] && !Entered[Id] && Each.Computes)
        addGap(Each,
               "a call of it was past the budget, so it was analysed without "
               "that caller",
               false);
      if (!needsOwnTask(Id))
        continue;
      const Class *Of = Each.Computes && !Each.isConstructor()
                            ? Whole.Layouts.ofMethod(Id)
                            : nullptr;
      const size_t Index =
          Of ? TaskOfClass.try_emplace(Of, Wave.size()).first->second
             : Wave.size();
      if (Index == Wave.size())
        Wave.push_back({.HasObject = Of != nullptr});
      Wave[Index].Roots.push_back(Id);
      if (Makers.contains(Id))
        Wave[Index].Makers = Makers.at(Id);
    }
    return Wave;
  }

  /// The call graph does not show that these lead to cuBLAS.
  std::vector<Task> tasksForIndirectCallers() const {
    std::set<Task> Wave;
    for (const auto &[Where, Target] : Whole.Known.SoleTargets)
      if (const LinkedFunction &Caller = Code.functionAt(Where);
          Code.Functions[Target].Computes &&
          Code.Functions[Target].LeadsToLinted && !Caller.Code->IsSystem &&
          !Entered[Code.idOf(Caller)])
        Wave.insert({.Roots = {Code.idOf(Caller)}});
    return {Wave.begin(), Wave.end()};
  }

  std::vector<Task> tasksForUnreached(const Level &Functions,
                                      Entry Mode) const {
    std::vector<Task> Wave;
    for (const FunctionId Id : Functions) {
      const LinkedFunction &Each = Code.Functions[Id];
      if (Abandoned[Id] || !hasUnreachedCall(Each))
        continue;
      Task &New = Wave.emplace_back(Task{Mode, {Id}});
      for (Site Offset = 0; Offset != Each.Code->size(); ++Offset)
        if (Reached[Each.First + Offset])
          New.Judged.push_back(Each.First + Offset);
    }
    return Wave;
  }

  void addGap(const LinkedFunction &In, std::string Reason, bool IsFailure) {
    if (In.Home->IsLinted)
      Result.Gaps.push_back({In.Home->Code->locate(In.Code->Where),
                             In.Code->Name, std::move(Reason), IsFailure});
  }

  /// Reports what was withheld for a guard, if the guarded function has the
  /// same fault by itself.
  void recheck() {
    llvm::SetVector<FunctionId> Guarded;
    std::set<decltype(Suspicion().identity())> Wanted;
    for (const Suspicion &Each : Result.Withheld)
      if (Each.Recheck != None) {
        Guarded.insert(Each.Recheck);
        Wanted.insert(Each.identity());
      }
    std::vector<Task> Wave;
    for (const FunctionId Id : Guarded)
      Wave.push_back({Entry::Recheck, {Id}});
    for (const TaskResult *Done : Run(Wave))
      for (const Suspicion &Each : Done->Found)
        if (!Each.Doubt && Wanted.contains(Each.identity()))
          Result.Findings.push_back(Each);
  }

  /// Whether the callers of this instance of a template pass by calls that
  /// those of another make. Then its argument and a run-time test go together.
  bool leavesCallsToOtherInstances(const LinkedFunction &Instance) const {
    const auto PlacesReached = [&](const LinkedFunction &In) {
      std::set<report::Location> Places;
      for (Site Where = In.First; Where != In.First + In.Code->size(); ++Where)
        if (ReachedByCallers[Where])
          Places.insert(Code.locate(Where));
      return Places;
    };
    const std::set<report::Location> Own = PlacesReached(Instance);
    return EnteredByCallers[Code.idOf(Instance)] &&
           llvm::any_of(Code.Functions, [&](const LinkedFunction &Other) {
             return Other.Code->Name == Instance.Code->Name &&
                    Other.Home->Code->locate(Other.Code->Where) ==
                        Instance.Home->Code->locate(Instance.Code->Where) &&
                    !std::ranges::includes(Own, PlacesReached(Other));
           });
  }

  /// Whether it reaches cuBLAS only through functions that have been entered.
  bool isAnotherCaller(FunctionId Id) const {
    return llvm::all_of(Code.Functions[Id].Callees, [&](FunctionId Callee) {
      return !Code.Functions[Callee].Computes || Entered[Callee];
    });
  }

  /// Runs a few tasks at a time, to see whether they are costly.
  void run(llvm::ArrayRef<Task> Wave) {
    std::vector<const TaskResult *> Results;
    while (Results.size() != Wave.size()) {
      std::vector<Task> Next =
          Wave.drop_front(Results.size())
              .take_front(std::max(Limit.CostlyEntries, 1U));
      for (Task &Work : Next)
        Work.IsHurried =
            Costly >= Limit.CostlyEntries && Work.Mode == Entry::Primary &&
            llvm::all_of(Work.Roots,
                         [&](FunctionId Id) { return isAnotherCaller(Id); });
      for (const auto [Work, Done] : llvm::zip(Next, Run(Next)))
        record(Work, *Results.emplace_back(Done));
    }
    for (const TaskResult *Done : Results)
      addGaps(*Done);
  }

  void record(const Task &Work, const TaskResult &Done) {
    const LinkedFunction &Root = Code.Functions[Work.Roots.front()];
    const bool IsDead = Work.Mode == Entry::Speculative &&
                        !Done.Found.empty() &&
                        leavesCallsToOtherInstances(Root);
    for (Suspicion Each : Done.Found) {
      if (IsDead)
        Each.Doubt = {LossKind::RelatedConditions, Root.First};
      (Each.Doubt ? Result.Withheld : Result.Findings).push_back(Each);
    }
    for (const Site Where : Done.Reached)
      Reached.set(Where);
    for (const auto &[Ids, All] : {std::pair(&Done.Entered, &Entered),
                                   std::pair(&Done.Skipped, &Skipped),
                                   std::pair(&Done.Dispatched, &Dispatched),
                                   std::pair(&Done.OverBudget, &Abandoned)})
      for (const FunctionId Id : *Ids)
        All->set(Id);
    Costly += !Done.OverBudget.empty() && (Root.Computes || Root.isMain());
  }

  void addGaps(const TaskResult &Done) {
    for (const FunctionId Id : Done.OverBudget) {
      const LinkedFunction &Root = Code.Functions[Id];
      if (llvm::is_contained(Done.Unfinished, Id) && hasUnreachedCall(Root))
        addGap(Root, "the budget of steps ran out before its end", true);
      else if (Root.Computes)
        addGap(Root,
               "the budget of steps ran out, so the rest was analysed "
               "without following calls",
               false);
    }
  }

  const Program &Code;
  Summaries &Whole;
  WaveRunner Run;
  const std::map<FunctionId, std::vector<FunctionId>> Makers =
      findMakers(Code, Whole.Layouts);
  /// What the finished tasks have covered together.
  llvm::BitVector Reached, Entered, Skipped, Dispatched, Abandoned;
  llvm::BitVector ReachedByCallers, EnteredByCallers; ///< Before speculating.
  unsigned Costly = 0; ///< The tasks that ran out of their full steps.
  Exploration Result;
};

} // namespace

Exploration explore(Summaries &Whole, WaveRunner Run) {
  return Explorer(Whole, Run).explore();
}

} // namespace cublas_lint::flow
