#include "Flow/Engine/Interpreter.h"

#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/Merge.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::flow {

void Interpreter::suspect(
    State &S, llvm::function_ref<void(const Moment &, Suspicions &)> Check) {
  Suspicions Found;
  Check(moment(S), Found);
  for (Suspicion &Each : Found) {
    Each.NeedsEveryPath |= S.IsDoubtful || S.HasSkippedLoop;
    Suspected.emplace_back(&S, std::move(Each));
  }
}

void Interpreter::judge(size_t Paths) {
  const auto Identity = [](const report::Finding &F) {
    return std::tuple(F.Check, F.Where, F.About ? F.About->Operand : "");
  };
  for (const auto &[Path, Each] : Suspected) {
    llvm::SmallPtrSet<const State *, 4> Faulty;
    for (const auto &[Other, Same] : Suspected)
      if (Identity(Same.Finding) == Identity(Each.Finding))
        Faulty.insert(Other);
    const bool IsOnLikelyPath =
        llvm::any_of(Faulty, [](const State *S) { return !S->HasSkippedLoop; });
    if (!Each.NeedsEveryPath || (Faulty.size() + Abstentions >= Paths &&
                                 IsOnLikelyPath && !IsPartialBatch))
      Findings.push_back(Each);
  }
  Suspected.clear();
  Abstentions = 0;
}

size_t Interpreter::stateLimit() const {
  if (Steps < RootLimit / 16)
    return Limit.Paths;
  return std::max(Limit.Paths / (Steps < RootLimit / 4 ? 3 : 6), 1U);
}

void Interpreter::send(Frame &In, int32_t Target, State S) {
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

void Interpreter::branch(Frame &In, const Instruction &Next, Batch States) {
  Loop *Tested =
      Next.Immediate && !In.Loops.empty() ? In.Loops.back() : nullptr;
  for (State &S : States) {
    const Polynomial Test = truthOf(Heap, operand(In, S, Next.A));
    if (Tested)
      noteTest(In, S, Test, Next);
    if (const Truth Known = S.Path.holds(Math, Test); Known != Truth::Maybe) {
      send(In, Known == Truth::Yes ? Next.Target : Next.Index, std::move(S));
      continue;
    }
    if (Tested)
      Tested->IsDecided = false;
    // How long a loop runs rarely decides what is wrong in it.
    S.IsDoubtful |= !Tested && Math.isBlurred(Test);
    const bool MayBeSkipped = Math.mentions(
        Test, [&](Symbol Each) { return Math.info(Each).CountsArguments; });
    const auto Take = [&](State Taking, bool Holds) {
      const int32_t Target = Holds ? Next.Target : Next.Index;
      if (!Taking.Path.assume(Math, Test, Holds))
        return;
      Taking.HasSkippedLoop |= Tested && Tested->Turn == 0 &&
                               Target == Tested->End + 1 && !MayBeSkipped;
      send(In, Target, std::move(Taking));
      if (Tested && Target == Tested->End + 1)
        ++Tested->TestExits;
    };
    Take(S, true);
    Take(std::move(S), false);
  }
}

void Interpreter::runBlock(Frame &In, int32_t Start, Batch States) {
  const std::vector<Instruction> &Body = In.Function->body().Code;
  for (int32_t At = Start; !States.empty(); ++At) {
    const Instruction &Next = Body[At];
    In.Current = In.Function->First + At;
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
      if (!Suspected.empty())
        judge(States.size());
    }
  }
}

void Interpreter::runUpTo(Frame &In, int32_t End) {
  while (!In.Pending.empty() && In.Pending.begin()->first <= End &&
         !IsAborted) {
    auto Lowest = In.Pending.extract(In.Pending.begin());
    const Instruction &First = In.Function->body().Code[Lowest.key()];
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
  const llvm::SaveAndRestore Unfinished(Suspected, {});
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
  Batch Thrown;
  for (const auto [Number, Variable] : llvm::enumerate(Code.Globals)) {
    const bool IsLinkedIn = Variable.Home == Main.Home ||
                            (!Variable.Home->HasMain &&
                             (Variable.Home->Target == Main.Home->Target ||
                              Main.Home->Target.empty()));
    if (!IsLinkedIn || Variable.Initializer == None ||
        !Code.Functions[Variable.Initializer].Code->RunsAtStart ||
        ranOutOfSteps())
      continue;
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

Suspicions Interpreter::run(FunctionId Root) {
  const LinkedFunction &Start = Code.Functions[Root];
  RootLimit = (Start.Computes   ? Limit.EntrySteps
               : Start.isMain() ? Limit.MainSteps
                                : Limit.IdleEntrySteps) +
              (Limit.StepsPerInstruction * Start.Code->size());
  AbortLimit = Limit.GiveUpFactor * RootLimit;
  if (Mode != Entry::Primary)
    ReachedBefore = Covered.Reached;
  const bool StartsProgram = Start.isMain() && Mode != Entry::Speculative;
  Batch States = StartsProgram
                     ? startProgram(Start)
                     : Batch{State{.PublicEpoch = 1, .PrivateEpoch = 1}};

  llvm::SmallVector<Value, 8> Arguments;
  for (const auto [Index, Given] : llvm::enumerate(Start.Code->Parameters)) {
    const bool IsCount = Start.isMain() && Index == 0;
    Value Unknown =
        Given.Ty.isPointer()
            ? Heap.foreign(Heap.Known.ofParameter(Start, Index), Start.First)
            : Heap.unknown(Given.Ty,
                           IsCount ? SymbolKind::Input : SymbolKind::Unknown,
                           0);
    if (Unknown.isPointer()) {
      Heap.region(Unknown.Region).Index = static_cast<int32_t>(Index);
      Unknown.Element = Given.Ty.Element;
    } else if (const Symbol Named = Algebra::asSymbol(Unknown.Number);
               Named != 0 && Given.Ty.Kind != TypeKind::Bool) {
      Math.info(Named).Name = Given.Name;
      Math.info(Named).CountsArguments = IsCount;
    }
    Arguments.push_back(Unknown);
  }
  Batch Thrown;
  invoke(Start, std::move(States), [&](State &) { return Arguments; }, Thrown);
  std::set<std::pair<uint32_t, std::string>> Causes;
  llvm::erase_if(Findings, [&](const Suspicion &Each) {
    return !Checks.stands(Heap, Each) ||
           (Each.Cause &&
            !Causes.emplace(Each.Cause, Each.Finding.Check).second);
  });
  return std::move(Findings);
}

} // namespace cublas_lint::flow
