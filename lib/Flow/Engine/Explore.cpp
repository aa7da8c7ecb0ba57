#include "Flow/Engine/Explore.h"

#include "Flow/Engine/Interpreter.h"

#include "llvm/ADT/SetVector.h"

namespace cublas_lint::flow {
namespace {

class Explorer {
public:
  Explorer(const Program &Code, const Facts &Known, Observer &Checks)
      : Code(Code), Known(Known), Checks(Checks), Covered(Code),
        Classes(Code, Known) {
    Covered.Classes = &Classes;
  }

  Exploration run() {
    std::vector<FunctionId> Order = Code.topDown();
    llvm::erase_if(Order, [&](FunctionId Id) {
      const LinkedFunction &Each = Code.Functions[Id];
      return !Each.LeadsToLinted || Each.Code->IsDeviceOnly ||
             Each.Code->IsSystem;
    });
    // A main gives the most context to the callbacks that it calls.
    for (const FunctionId Id : Order)
      if (Code.Functions[Id].isMain())
        exploreFrom(Id, Entry::Primary);
    for (const FunctionId Id : Order) {
      const LinkedFunction &Each = Code.Functions[Id];
      if (Each.isMain() ||
          !(Each.CallsCublas || (Each.Callers.empty() && Each.CallsIndirectly)))
        continue;
      if (Covered.Skipped[Id] && !Covered.Entered[Id] && Each.Computes)
        addGap(Each,
               "a call of it was past the budget, so it was analysed without "
               "that caller",
               false);
      const bool HasUnseenCaller =
          Each.Callers.empty() || Each.IsAddressTaken || Covered.Skipped[Id] ||
          llvm::all_of(Each.Callers, [&](FunctionId Caller) {
            return Code.Functions[Caller].Code->IsSystem || Caller == Id;
          });
      // Calls by name say nothing of the calls through its address.
      const bool IsCovered = Covered.Entered[Id] &&
                             (!Each.IsAddressTaken || Covered.Dispatched[Id]);
      if (HasUnseenCaller &&
          (!IsCovered || (Covered.Skipped[Id] && hasUnreachedCall(Each))))
        exploreFrom(Id, Entry::Primary);
    }
    for (const Entry Mode : {Entry::Speculative, Entry::Failing})
      for (const FunctionId Id : Order)
        if (hasUnreachedCall(Code.Functions[Id]) && !Abandoned.contains(Id))
          exploreFrom(Id, Mode);
    recheck();
    return std::move(Result);
  }

private:
  /// One that could give cuBLAS something to compute, and no path has reached.
  bool hasUnreachedCall(const LinkedFunction &In) const {
    for (const auto [Index, Each] : llvm::enumerate(In.body().Code)) {
      const FunctionId Id =
          Each.Op == Opcode::Call && !Covered.Reached[In.First + Index]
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

  void addGap(const LinkedFunction &In, std::string Reason, bool IsFailure) {
    if (In.Home->IsLinted)
      Result.Gaps.push_back({In.Home->Code->locate(In.Code->Where),
                             In.Code->Name, std::move(Reason), IsFailure});
  }

  /// Reports what was withheld for a guard, if the guarded function has the
  /// same fault by itself.
  void recheck() {
    llvm::SetVector<const LinkedFunction *> Guarded;
    std::set<decltype(Suspicion().identity())> Wanted;
    for (const Suspicion &Each : Result.Withheld)
      if (Each.Recheck) {
        Guarded.insert(Each.Recheck);
        Wanted.insert(Each.identity());
      }
    for (const LinkedFunction *Function : Guarded) {
      Coverage Unused(Code);
      Unused.Classes = &Classes;
      for (Suspicion &Each :
           Interpreter(Code, Known, Checks, Unused, Entry::Recheck)
               .run(static_cast<FunctionId>(Function - Code.Functions.data())))
        if (!Each.Doubt && Wanted.contains(Each.identity()))
          Result.Findings.push_back(std::move(Each));
    }
  }

  void exploreFrom(FunctionId Root, Entry Mode) {
    Interpreter Engine(Code, Known, Checks, Covered, Mode);
    for (Suspicion &Each : Engine.run(Root))
      (Each.Doubt ? Result.Withheld : Result.Findings)
          .push_back(std::move(Each));
    const LinkedFunction &Start = Code.Functions[Root];
    if (Engine.ranOutOfSteps())
      Abandoned.insert(Root);
    if (Engine.gaveUp() && hasUnreachedCall(Start))
      addGap(Start, "the budget of steps ran out before its end", true);
    else if (Engine.ranOutOfSteps() && Start.Computes)
      addGap(Start,
             "the budget of steps ran out, so the rest was analysed without "
             "following calls",
             false);
  }

  const Program &Code;
  const Facts &Known;
  Observer &Checks;
  Coverage Covered;
  Invariants Classes;
  llvm::DenseSet<FunctionId> Abandoned;
  Exploration Result;
};

} // namespace

Exploration explore(const Program &Code, const Facts &Known, Observer &Checks) {
  return Explorer(Code, Known, Checks).run();
}

} // namespace cublas_lint::flow
