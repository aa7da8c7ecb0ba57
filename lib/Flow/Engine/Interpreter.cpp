#include "Flow/Engine/Interpreter.h"

#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/Merge.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::flow {

void Interpreter::suspect(
    State &S, llvm::function_ref<void(const Moment &, Suspicions &)> Check) {
  if (isRehearsing())
    return;
  Suspicions Found;
  Check(moment(S), Found);
  // The guard that a recheck passes over may be what stops a later turn.
  if (Mode == Entry::Recheck && moment(S).turnsMade() != 0)
    return;
  for (Suspicion &Each : Found)
    Verdicts.Pending.Suspected.emplace_back(&S, std::move(Each));
}

void Interpreter::judge(const Batch &Paths, const Batch &MorePaths) {
  llvm::SmallVector<const State *, 16> All;
  for (const State &Each : llvm::concat<const State>(Paths, MorePaths))
    All.push_back(&Each);
  Verdicts.judge({All, Stack, Absent, Approximated, Loops}, Findings);
}

size_t Interpreter::stateLimit() const {
  if (Steps < RootLimit / 16)
    return Limit.Paths;
  return std::max(Limit.Paths / (Steps < RootLimit / 4 ? 3 : 6), 1U);
}

void Interpreter::send(Frame &In, int32_t Target, State S) {
  assert(In.Function->body().Code[Target].Op == Opcode::Label &&
         "control only goes to labels");
  S.Registers.resize(In.Base + In.Function->body().Code[Target].Immediate);
  if (In.Function->First + Target > In.Current) {
    In.Pending[Target].push_back(std::move(S));
    return;
  }
  // A jump into the middle of a loop goes round it no further.
  for (Loop *Each : In.Loops)
    if (Each->Head == Target)
      return Each->Repeating.push_back(std::move(S));
}

void Interpreter::raise(Frame &In, int32_t Target, Batch States) {
  for (State &S : States)
    if (Target == None)
      In.Thrown.push_back(std::move(S));
    else
      send(In, Target, std::move(S));
}

Polynomial Interpreter::testOf(Frame &In, State &S, const Instruction &Branch) {
  const Polynomial Test = truthOf(Heap, operand(In, S, Branch.A));
  if (Mode != Entry::Recheck || !Test.isConstant() || Branch.Immediate)
    return Test;
  // A recheck opens the branches that may choose what cuBLAS is given.
  const LinkedFunction &Function = *In.Function;
  const auto Position = static_cast<int32_t>(In.Current - Function.First);
  const bool MayChoose =
      !Function.Code->IsSystem && (Stack.size() == 1 || !Function.Computes) &&
      !Branch.isImplicitBranch() &&
      !Verdicts.exits().givesUp(Function, Position, Test.is(0), Position);
  return MayChoose ? Math.fresh(SymbolKind::Blurred) : Test;
}

void Interpreter::branch(Frame &In, const Instruction &Next, Batch States) {
  Loop *Tested =
      Next.Immediate && !In.Loops.empty() ? In.Loops.back() : nullptr;
  Fork Parted;
  const std::optional<bool> PastSetup = armPastSetup(Code, *In.Function, Next);
  for (State &S : States) {
    const Polynomial Test = testOf(In, S, Next);
    if (Tested)
      noteTest(In, S, Test, Next);
    // A library's user has set it up. Doing that again at every use of the
    // singleton would blur all that is known.
    if (PastSetup && Math.lossOf(Test) &&
        S.Path.holds(Math, Test) == Truth::Maybe)
      S.Path.assume(Math, Test, *PastSetup);
    if (const Truth Known = S.Path.holds(Math, Test); Known != Truth::Maybe) {
      if (!Tested && !S.HasSkippedLoop && States.size() > 1)
        Parted.Decided[Known == Truth::Yes].push_back(S.Path);
      send(In, Known == Truth::Yes ? Next.Target : Next.Index, std::move(S));
      continue;
    }
    // How long a loop runs rarely decides what is wrong in it.
    if (Tested) {
      Tested->IsDecided = false;
      if (const Loss Lost = Math.lossOf(Test);
          Lost && Lost.Why != LossKind::UnseenCaller)
        Tested->LostLength = Lost;
    } else if (const Condition Open = Condition::of(Math, Test);
               !llvm::is_contained(Parted.Open, Open) && !S.HasSkippedLoop) {
      Parted.Open.push_back(Open);
    }
    const bool MayBeSkipped = Math.mentions(
        Test, [&](Symbol Each) { return Math.info(Each).CountsArguments; });
    const auto Take = [&](State Taking, bool Holds) {
      const int32_t Target = Holds ? Next.Target : Next.Index;
      if (!Taking.Path.assume(Math, Test, Holds))
        return;
      if (Mode == Entry::Failing)
        undoFailedCalls(Taking, Test);
      Taking.HasSkippedLoop |= Tested && Tested->Turn == 0 &&
                               Target == Tested->End + 1 && !MayBeSkipped;
      send(In, Target, std::move(Taking));
      if (Tested && Target == Tested->End + 1)
        ++Tested->TestExits;
    };
    Take(S, true);
    Take(std::move(S), false);
  }
  const auto Position = static_cast<int32_t>(In.Current - In.Function->First);
  if (!Parted.Open.empty() ||
      (!Parted.Decided[0].empty() && !Parted.Decided[1].empty()))
    In.Forks[Position] = std::move(Parted);
  else
    In.Forks.erase(Position);
}

void Interpreter::runBlock(Frame &In, int32_t Start, Batch States) {
  const std::vector<Instruction> &Body = In.Function->body().Code;
  for (int32_t At = Start; !States.empty(); ++At) {
    const Instruction &Next = Body[At];
    Math.Occasion.Where = In.Current = In.Function->First + At;
    Steps += States.size() + std::exchange(Heap.Effort, 0);
    IsAborted |= Steps > AbortLimit;
    if (IsAborted)
      return;
    switch (Next.Op) {
    case Opcode::Label:
      if (At == Start)
        continue;
      --In.Current;
      return raise(In, At, std::move(States));
    case Opcode::Jump:
      return raise(In, Next.Target, std::move(States));
    case Opcode::Branch:
      return branch(In, Next, std::move(States));
    case Opcode::Throw:
      for (State &S : States)
        if (Next.Index != None)
          std::tie(S.Thrower, S.Exception) =
              std::pair(In.Function->Home, Next.Index);
      return raise(In, Next.Target, std::move(States));
    case Opcode::Return:
      for (State &S : States) {
        S.Result = Next.A.Kind == OperandKind::Unknown &&
                           Next.Ty.Kind == TypeKind::Void
                       ? Value()
                       : operand(In, S, Next.A);
        In.Returned.push_back(std::move(S));
      }
      return;
    case Opcode::Stop:
      return;
    case Opcode::Call:
      States = call(In, Next, std::move(States));
      break;
    default:
      for (State &S : States)
        execute(In, S, Next);
      if (!Verdicts.Pending.Suspected.empty())
        judge(States);
    }
  }
}

/// Whether the block that starts here ends the program, or only tests the value
/// of an `&&`.
static bool onlyTestsOrStops(const Instruction &First) {
  if (First.Op != Opcode::Label || First.Target != None)
    return false;
  const Instruction *Last = &First + 1;
  while (!llvm::is_contained({Opcode::Label, Opcode::Jump, Opcode::Branch,
                              Opcode::Return, Opcode::Throw, Opcode::Stop},
                             Last->Op))
    ++Last;
  return Last->Op == Opcode::Stop ||
         (Last->Op == Opcode::Branch && Last == &First + 1);
}

void Interpreter::runUpTo(Frame &In, int32_t End) {
  while (!In.Pending.empty() && In.Pending.begin()->first <= End &&
         !IsAborted) {
    auto Lowest = In.Pending.extract(In.Pending.begin());
    const Instruction &First = In.Function->body().Code[Lowest.key()];
    Math.Occasion.Where = In.Function->First + Lowest.key();
    // A join casts doubt on its conditions for all paths, also for the one that
    // has passed `assert(a && b)`.
    if (Lowest.mapped().size() > stateLimit() || !onlyTestsOrStops(First))
      reduce(Heap, Lowest.mapped(), stateLimit());
    if (First.Op == Opcode::Label && First.Target != None)
      runLoop(In, Lowest.key(), std::move(Lowest.mapped()));
    else
      runBlock(In, Lowest.key(), std::move(Lowest.mapped()));
  }
}

void Interpreter::initializeGlobal(int32_t Global) {
  const LinkedGlobal &Variable = Code.Globals[Global];
  const LinkedFunction *Initializer =
      Variable.Initializer == None ? nullptr
                                   : &Code.Functions[Variable.Initializer];
  if (!Variable.Code->IsDefined || Variable.Code->Location != Space::Host ||
      (Initializer && Initializer->Code->RunsAtStart) ||
      !InitializedGlobals.insert(Global).second)
    return;
  const Value Address = Value::pointer(Heap.globalRegion(Global));
  Batch Scratch(1);
  Batch Thrown;
  Heap.fill(Scratch.front(), Address, std::nullopt, Value::integer({}));
  const llvm::SaveAndRestore Unfinished(Verdicts.Pending, {});
  if (Initializer)
    Scratch = invoke(
        *Initializer, std::move(Scratch),
        [&](State &) { return llvm::SmallVector<Value, 8>{Address}; }, Thrown);
  if (Scratch.size() == 1)
    Heap.setInitial(Address.Region,
                    Heap.object(Scratch.front(), Address.Region));
}

Batch Interpreter::startProgram(const LinkedFunction &Main) {
  Batch States(1);
  States.front().Gpu = {.Device = Polynomial{0}, .MayShareMemory = false};
  Batch Thrown;
  for (const auto [Number, Variable] : llvm::enumerate(Code.Globals)) {
    const bool IsLinkedIn = Variable.Home == Main.Home ||
                            (!Variable.Home->HasMain &&
                             (Variable.Home->Target == Main.Home->Target ||
                              Main.Home->Target.empty()));
    if (!IsLinkedIn || Variable.Initializer == None ||
        !Code.Functions[Variable.Initializer].Code->RunsAtStart)
      continue;
    if (ranOutOfSteps()) {
      const auto Blame = Math.losing(LossKind::Budget);
      for (State &S : States)
        Heap.clobberExposed(S, /*SeesPrivateGlobals=*/true);
      break;
    }
    const Value Address =
        Value::pointer(Heap.globalRegion(static_cast<int32_t>(Number)));
    Batch Before = States;
    for (State &S : States)
      Heap.fill(S, Address, std::nullopt, Value::integer({}));
    States = invoke(
        Code.Functions[Variable.Initializer], std::move(States),
        [&](State &) { return llvm::SmallVector<Value, 8>{Address}; }, Thrown);
    if (States.empty())
      States = std::move(Before);
  }
  return States;
}

Batch Interpreter::start(FunctionId Root, bool IsHurried) {
  const LinkedFunction &Start = Code.Functions[Root];
  RootLimit = (Start.Computes   ? Limit.EntrySteps
               : Start.isMain() ? Limit.MainSteps
                                : Limit.IdleEntrySteps) +
              (Limit.StepsPerInstruction * Start.Code->size());
  AbortLimit = Limit.GiveUpFactor * RootLimit;
  if (IsHurried)
    RootLimit = std::min<uint64_t>(RootLimit, Limit.HurriedSteps);
  if (isRehearsing())
    RootLimit = AbortLimit = *Instance->StepsLeft;
  Steps = 0;
  IsAborted = false;
  Verdicts.EntryPoint = &Start;
  Checks.entryStarts();
  if (Mode != Entry::Primary || IsSecondLook)
    ReachedBefore = Covered.Reached;
  const bool StartsProgram = Start.isMain() && Mode != Entry::Speculative;
  Batch States = StartsProgram ? startProgram(Start)
                 : Instance    ? Instance->States
                               : Batch{State::ofUnseenCaller()};

  EntryArguments.clear();
  for (const auto [Index, Given] : llvm::enumerate(Start.Code->Parameters)) {
    const llvm::SaveAndRestore Blame(
        Math.Occasion,
        {Start.isMain() ? LossKind::Nothing : LossKind::UnseenCaller,
         Start.First});
    // No other code can reach the memory that a result is built in, until the
    // function has returned.
    if (Given.ResultBytes && !Named &&
        !(isRehearsing() && Instance->Parameter)) {
      const RegionId Result = Heap.newRegion({.Kind = RegionKind::Heap});
      Object Contents{.Fill = Heap.opaque()};
      if (Given.ResultBytes > 0)
        Contents.Bytes = Polynomial{*Given.ResultBytes};
      for (State &S : States)
        S.Objects[Result] = Contents;
      EntryArguments.push_back(Value::pointer(Result));
      continue;
    }
    const bool IsCount = Start.isMain() && Index == 0;
    Value Unknown =
        Given.Ty.isPointer()
            ? Heap.foreign(Heap.Known.ofParameter(Start, Index), Start.First)
            : Heap.unknown(Given.Ty,
                           IsCount ? SymbolKind::Input : SymbolKind::Unknown,
                           0);
    if (Unknown.isPointer()) {
      Heap.region(Unknown.Region).Index = static_cast<int32_t>(Index);
      Unknown.Element = Heap.region(Unknown.Region).Element = Given.Ty.Element;
    } else if (const Symbol Number = Algebra::asSymbol(Unknown.Number);
               Number != 0 && Given.Ty.Kind != TypeKind::Bool) {
      Math.info(Number).Name = Given.Name;
      Math.info(Number).CountsArguments = IsCount;
      Math.info(Number).IsParameter = !IsCount;
    }
    EntryArguments.push_back(
        Instance && Instance->Parameter == Index ? Instance->Object : Unknown);
  }
  Batch Thrown;
  return invoke(
      Start, std::move(States), [&](State &) { return EntryArguments; },
      Thrown);
}

Suspicions Interpreter::run(FunctionId Root, bool IsHurried) {
  start(Root, IsHurried);
  assert(Stack.empty() && Loops.empty() && Verdicts.Pending.Suspected.empty() &&
         "all that started has ended");
  Verdicts.settle(Findings);
  std::set<std::pair<uint32_t, std::string>> Causes;
  Suspicions Standing;
  for (Suspicion &Each : Findings)
    if (Checks.stands(Heap, Each) &&
        (!Each.Cause || Each.Doubt ||
         Causes.emplace(Each.Cause, Each.Finding.Check).second))
      Standing.push_back(std::move(Each));
  Findings.clear();
  return Standing;
}

} // namespace cublas_lint::flow
