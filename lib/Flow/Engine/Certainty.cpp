#include "Flow/Engine/Certainty.h"

#include "Flow/Domains/Solver.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <set>

namespace cublas_lint::flow {

/// The function that a test is written in. A lambda that takes no arguments,
/// as in a dispatch macro, is part of the function that makes and calls it.
static const LinkedFunction &authorOf(const Program &Code, Site Test) {
  const auto IsWritten = [](const Parameter &Each) {
    return !Each.ResultBytes && Each.Name != "this";
  };
  const LinkedFunction *In = &Code.functionAt(Test);
  while (In->simpleName() == "operator()" && In->Callers.size() == 1 &&
         llvm::none_of(In->Code->Parameters, IsWritten)) {
    const LinkedFunction &Caller =
        Code.functionAt(Code.Functions[In->Callers.front()].First);
    if (In->Code->Name != Caller.Code->Name + "::operator()")
      break;
    In = &Caller;
  }
  return *In;
}

Loss Certainty::doubtAbout(const Condition &Test) {
  // A join that came later may have dropped what rules this condition out.
  if (Test.FollowsJoin || Condition::of(Heap.Math, Test.Subject).FollowsJoin)
    return {LossKind::Join, Test.Tested};
  llvm::SmallVector<Symbol> Atoms;
  Heap.Math.leaves(Test.Subject, Atoms);
  for (const Symbol Each : Atoms) {
    const Loss Lost = Heap.Math.info(Each).Lost;
    if (Lost.Why != LossKind::UnseenCaller && Lost)
      return Lost;
    // A function that tests what it is given expects either answer. A helper
    // serves many callers, and this one may never give it the other. Any
    // caller may have nothing to do, though.
    if (Lost && Test.Tested != 0 &&
        &Heap.Code.functionAt(Test.Tested) != EntryPoint &&
        &authorOf(Heap.Code, Test.Tested) != EntryPoint &&
        !Exits.skipsEmptyWork(Test.Tested))
      return {LossKind::HelperTest, Test.Tested};
  }
  return {};
}

Loss Certainty::doubtAbout(const Conditions &Path,
                           llvm::ArrayRef<Condition> Needed) {
  Algebra &Math = Heap.Math;
  llvm::SmallVector<Symbol> All;
  llvm::SmallVector<Symbol> FirstUnknowns;
  for (const Condition &Test : Needed) {
    if (const Loss Doubt = doubtAbout(Test))
      return Doubt;
    llvm::SmallVector<Symbol> Unknowns;
    Math.leaves(Test.Subject, Unknowns);
    Math.leaves(Test.Subject, All);
    // Inputs, counters and the coordinates of a thread are known to be
    // independent.
    llvm::erase_if(Unknowns, [&](Symbol Each) {
      return llvm::is_contained({SymbolKind::Input, SymbolKind::Counter,
                                 SymbolKind::Thread, SymbolKind::Block,
                                 SymbolKind::LaunchSize},
                                Math.info(Each).Kind);
    });
    llvm::sort(Unknowns);
    if (FirstUnknowns.empty())
      FirstUnknowns = Unknowns;
    else if (!Unknowns.empty() && Unknowns != FirstUnknowns)
      return {LossKind::RelatedConditions, Test.Tested};
  }
  // How an opaque value follows from its operands is not known.
  const bool HasOpaque =
      llvm::any_of(All, [&](Symbol Each) { return Math.info(Each).IsOpaque; });
  if ((HasOpaque && All.size() > 1) || !canHold(Math, Path, All))
    return {LossKind::RelatedConditions, Needed.back().Tested};
  // The path may also be impossible by inputs that the fault does not need.
  llvm::SmallVector<Symbol> Others;
  if (!Needed.empty())
    for (const Conditions::Bound &Each : Path.bounds())
      Math.leaves({0, Each.Terms}, Others);
  for (const Symbol Each : Others)
    if (Math.info(Each).Kind == SymbolKind::Input && !canHold(Math, Path, Each))
      return {LossKind::RelatedConditions, Needed.back().Tested};
  return {};
}

void Certainty::setApart(const Conditions &Path,
                         llvm::ArrayRef<const Conditions *> Others,
                         Needs &Needed) {
  std::vector<llvm::SmallVector<Condition, 2>> Choices;
  for (const Conditions *Other : Others)
    if (auto Contrary = Path.contradictions(*Other); !Contrary.empty())
      Choices.push_back(std::move(Contrary));
    else
      // A join dropped the condition, which could have been any of these.
      llvm::append_range(Needed, Path.differences(*Other));
  for (const llvm::ArrayRef<Condition> AnyOf : Choices)
    if (AnyOf.size() == 1 && !llvm::is_contained(Needed, AnyOf.front()))
      Needed.push_back(AnyOf.front());
  for (const llvm::ArrayRef<Condition> AnyOf : Choices) {
    if (llvm::any_of(AnyOf, [&](const Condition &Each) {
          return llvm::is_contained(Needed, Each);
        }))
      continue;
    const Condition *Free = llvm::find_if(
        AnyOf, [&](const Condition &Each) { return !doubtAbout(Each); });
    Needed.push_back(Free == AnyOf.end() ? AnyOf.front() : *Free);
  }
}

/// Whether the branch tests `b` in `if (a && b) return`, where `a` is certain.
/// Then that exit was written for calls like this one. Arm is the one past it.
static bool completesCertainTest(const Activation &Running, int32_t Position,
                                 bool Arm) {
  const std::vector<Instruction> &Body = Running.Function->body().Code;
  int32_t Start = Position;
  while (Start != 0 && Body[Start].Op != Opcode::Label)
    --Start;
  if (Start == 0 || Body[Start - 1].Op != Opcode::Branch ||
      Running.Forks.contains(Start - 1))
    return false;
  const Instruction &First = Body[Start - 1];
  const int32_t Past = Arm ? Body[Position].Target : Body[Position].Index;
  return std::minmax({First.Target, First.Index}) == std::minmax({Start, Past});
}

std::vector<Guard> Certainty::guardsOf(const Hearing &At,
                                       const Conditions &Path,
                                       bool HeedsEarlyExits) {
  std::vector<Guard> Found;
  const auto SetApart = [&](llvm::ArrayRef<Conditions> From, Guard &Into) {
    setApart(Path,
             llvm::map_to_vector(From, [](const auto &Each) { return &Each; }),
             Into.Needed);
  };
  // The other modes are there to reach what no real path was found to.
  for (size_t Depth = Mode != Entry::Primary; Depth < At.Stack.size();
       ++Depth) {
    const Activation &Running = *At.Stack[Depth];
    const LinkedFunction &In = *Running.Function;
    const auto Goal = static_cast<int32_t>(Running.Current - In.First);
    if (!Running.OtherTargets.empty())
      SetApart(Running.OtherTargets,
               Found.emplace_back(Guard{Running.Current, false, Depth}));
    if (Running.Forks.empty())
      continue;
    const llvm::BitVector Leads =
        leadsTo(In.body(), Running.Forks.begin()->first, Goal);
    for (const auto &[Position, Parted] : Running.Forks) {
      if (Position >= Goal)
        break;
      const auto Arrives = [&](int32_t Start) {
        return Start <= Goal && Leads[Start];
      };
      const Instruction &Branch = In.body().Code[Position];
      const bool Arm = Arrives(Branch.Target);
      if (Arm == Arrives(Branch.Index))
        continue;
      const bool CountsReturns =
          HeedsEarlyExits ||
          (Depth != 0 && completesCertainTest(Running, Position, Arm));
      if (CountsReturns ? Exits.onlyFails(In, Position, !Arm)
                        : Exits.givesUp(In, Position, !Arm, Goal))
        continue;
      Guard &Passed = Found.emplace_back(
          Guard{In.First + Position, Arm, Depth, Parted.Open});
      SetApart(Parted.Decided[!Arm], Passed);
      // A method that branches on what its constructor chose expects either.
      for (Condition &Each : Passed.Needed)
        if (Depth == 0 && In.isMethod() && Each.Tested != 0 &&
            Heap.Code.functionAt(Each.Tested).isConstructor())
          Each.Tested = Passed.Where;
    }
  }
  return Found;
}

static Loss doubtOfPath(const State &Path,
                        llvm::ArrayRef<const State *> Sound) {
  for (const Loss Doubt : Path.Doubts)
    if (llvm::any_of(Sound, [&](const State *Other) {
          return !llvm::is_contained(Other->Doubts, Doubt);
        }))
      return Doubt;
  return {};
}

/// Whether the program itself worked the value out, and so may have done it
/// from anything that it knows.
static bool mayBeDerived(LossKind Why) {
  using enum LossKind;
  return llvm::is_contained({NoDefinition, SeveralDefinitions, CompileError,
                             Pragma, IndirectCall, Budget, UncertainIndex},
                            Why);
}

/// A test that all faulty paths pass the same way, as `if (!valid(n)) exit(1)`,
/// may be there to stop just those.
Loss Certainty::doubtOfFilter(const State &Path,
                              llvm::ArrayRef<const State *> Faulty) {
  for (const Conditions::Bound &Each : Path.Path.bounds()) {
    const Condition Test = Each.condition();
    const Loss Lost = Heap.Math.lossOf(Test.Subject);
    if (!mayBeDerived(Lost.Why) || Test.Tested == 0)
      continue;
    const Instruction &Branch = Heap.Code.instruction(Test.Tested);
    if (Branch.Op == Opcode::Branch && !Branch.Immediate &&
        llvm::all_of(Faulty, [&](const State *Other) {
          // Each path may have a symbol of its own for the lost value.
          return llvm::any_of(Other->Path.bounds(), [&](const auto &Same) {
            return std::tie(Same.Tested, Same.Values, Same.Excluded) ==
                   std::tie(Each.Tested, Each.Values, Each.Excluded);
          });
        }))
      return Lost;
  }
  return {};
}

static llvm::SmallVector<Condition> neededBy(llvm::ArrayRef<Guard> All) {
  llvm::SmallVector<Condition> Needed;
  for (const Guard &Each : All)
    llvm::append_range(Needed, Each.Needed);
  return Needed;
}

Loss Certainty::weigh(const Hearing &At, const State &Path, Suspicion &Made,
                      llvm::ArrayRef<const State *> Faulty) {
  const Site Here = At.Stack.back()->Current;
  const bool AllAgree = Faulty.size() + Pending.Abstentions >= At.Paths.size();
  if (At.Approximated)
    return At.Approximated;
  for (const RunningLoop *Each : At.Loops)
    if (Made.NeedsLoopLength && Each->Turn != 0 && Each->LostLength)
      return Each->LostLength;
  if (llvm::all_of(Faulty, std::mem_fn(&State::HasSkippedLoop)) ||
      (Path.HasSkippedLoop && !(AllAgree && At.Absent.empty())))
    return {LossKind::SkippedLoop, Here};
  if ((Made.NeedsEveryPath || Mode == Entry::Recheck) &&
      !(AllAgree && At.Absent.empty()))
    return {LossKind::SomePathsOnly, Here};

  llvm::SmallVector<const State *> Sound;
  llvm::SmallVector<const Conditions *> Others;
  for (const State *Each : At.Paths)
    if (!Each->HasSkippedLoop && !llvm::is_contained(Faulty, Each)) {
      Sound.push_back(Each);
      Others.push_back(&Each->Path);
    }
  llvm::append_range(Others, llvm::make_pointer_range(At.Absent));
  if (const Loss Doubt = doubtOfPath(Path, Sound))
    return Doubt;
  // Joins have dropped all that told the faulty path from a sound one.
  if (llvm::any_of(Sound, [&](const State *Other) {
        return Other->Path.bounds() == Path.Path.bounds();
      }))
    return {LossKind::Join, Here};

  if (const Loss Doubt = Others.empty() ? Loss() : doubtOfFilter(Path, Faulty))
    return Doubt;

  std::vector<Guard> Guarding =
      guardsOf(At, Path.Path, Made.HeedsEarlyExits && At.Stack.size() > 1);
  llvm::SmallVector<Condition> Needed = neededBy(Guarding);
  setApart(Path.Path, Others, Needed);
  if (Made.RestsOnDeclaredType && !Needed.empty())
    return {LossKind::RunTimeType, Needed.front().Tested};
  const Loss Doubt = doubtAbout(Path.Path, Needed);
  if (Doubt && Others.empty())
    Made.Behind =
        std::make_shared<Guards>(Guards{Path.Path, std::move(Guarding)});
  return Doubt;
}

void Certainty::judge(const Hearing &At, Suspicions &Judged) {
  for (const auto &[Path, Each] : Pending.Suspected) {
    assert(llvm::is_contained(At.Paths, Path) &&
           "a suspicion is judged with the batch that it arose in");
    llvm::SmallVector<const State *> Faulty;
    for (const auto &[Other, Same] : Pending.Suspected)
      if (Same.identity() == Each.identity() &&
          !llvm::is_contained(Faulty, Other))
        Faulty.push_back(Other);
    Suspicion &Made = Judged.emplace_back(Each);
    Made.Doubt = weigh(At, *Path, Made, Faulty);
  }
  Pending = {};
}

void Certainty::settle(Suspicions &Judged) {
  const auto Key = [](const Suspicion &Of, Site Where, bool Arm) {
    return std::tuple(Of.Finding.Check, Of.Subject,
                      Of.Subject ? "" : std::get<2>(Of.identity()), Where, Arm);
  };
  std::set<decltype(Key({}, 0, false))> FaultyArms;
  for (const Suspicion &Each : Judged)
    if (Each.Behind)
      for (const Guard &Passed : Each.Behind->All)
        FaultyArms.insert(Key(Each, Passed.Where, Passed.Arm));
  for (Suspicion &Each : Judged) {
    if (!Each.Behind)
      continue;
    const auto [Path, All] = *std::exchange(Each.Behind, nullptr);
    const auto Open = llvm::filter_to_vector<4>(All, [&](const Guard &Passed) {
      return !FaultyArms.contains(Key(Each, Passed.Where, !Passed.Arm));
    });
    Each.Doubt = doubtAbout(Path, neededBy(Open));
    if (!Each.Doubt)
      continue;
    // The outermost function below which every guard is certain.
    llvm::ArrayRef<Guard> Inner = Open;
    while (doubtAbout(Path, neededBy(Inner))) {
      const Guard &Outermost = Inner.front();
      Each.Recheck = Heap.Code.idOf(authorOf(Heap.Code, Outermost.Where));
      Inner = Inner.drop_while(
          [&](const Guard &Same) { return Same.Depth == Outermost.Depth; });
    }
  }
}

} // namespace cublas_lint::flow
