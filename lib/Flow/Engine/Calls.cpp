// Calls into the program's own code, into cuBLAS, and into the unknown.
#include "Flow/Domains/Arithmetic.h"
#include "Flow/Engine/CublasEffects.h"
#include "Flow/Engine/Given.h"
#include "Flow/Engine/Interpreter.h"
#include "Flow/Engine/Merge.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::flow {

Value Interpreter::status() {
  if (Mode != Entry::Failing)
    return Value::integer({});
  const Polynomial Status = Math.fresh(SymbolKind::Blurred);
  State Any;
  Statuses[Algebra::asSymbol(Status)] = moment(Any).site();
  return Value::integer(Status);
}

/// A call takes effect before its status is tested. If the test shows that it
/// failed, it may have created or freed nothing.
void Interpreter::undoFailedCalls(State &S, Polynomial Test) {
  llvm::SmallVector<Symbol> Tested;
  Math.leaves(Test, Tested);
  for (const Symbol Each : Tested) {
    const Site Failed = Statuses.lookup(Each);
    if (Failed == 0 || S.Path.holds(Math, Algebra::of(Each)) == Truth::No)
      continue;
    llvm::SmallVector<RegionId> Touched;
    S.Objects.forEach([&](RegionId Id, const Object &Contents) {
      if (Contents.Freed == Failed || Heap.region(Id).Allocation == Failed)
        Touched.push_back(Id);
    });
    for (const RegionId Id : Touched) {
      Heap.edit(S, Id).Freed = 0;
      Heap.escape(S, Value::pointer(Id));
    }
  }
}

void Interpreter::announceUnreachable(
    State &S, llvm::function_ref<bool(RegionId)> IsCandidate) {
  llvm::SmallDenseSet<RegionId> Lost;
  for (const RegionId Each : S.Handles)
    if (Heap.region(Each).Kind == RegionKind::Library && IsCandidate(Each))
      if (const Object &Contents = Heap.object(S, Each);
          !Contents.HasEscaped && !Contents.IsMany && !Contents.Freed)
        Lost.insert(Each);
  const auto Keep = [&](const Value &Held) {
    if (Held.isPointer())
      Lost.erase(Held.Region);
  };
  Keep(S.Result);
  if (!Lost.empty())
    llvm::for_each(S.Registers, Keep);
  if (!Lost.empty())
    S.Objects.differences(
        {}, [&](RegionId, const Object *Contents, const Object *) {
          if (!Contents->Freed)
            Memory::forEachValue(*Contents, Keep);
          return !Lost.empty();
        });
  for (const RegionId Each : llvm::to_vector(S.Handles))
    if (Lost.contains(Each)) {
      suspect(S, [&](const Moment &At, Suspicions &Found) {
        Checks.objectUnreachable(At, Each, Found);
      });
      S.Handles.erase(Each);
    }
}

Batch Interpreter::invoke(const LinkedFunction &Callee, Batch States,
                          ArgumentSource Arguments, Batch &Thrown) {
  if (States.empty())
    return States;
  assert(Callee.hasBody() && "only a function with code can run");
  assert(llvm::all_equal(llvm::map_range(
             States, [](const State &S) { return S.Registers.size(); })) &&
         "the paths of a batch have the same frames");
  // A call may start an initializer, whose losses are its own.
  const auto Blame = Math.losing(LossKind::Untracked);
  Frame In;
  In.Function = &Callee;
  In.Base = States.front().Registers.size();
  In.Current = Callee.First;
  In.Slots.resize(Callee.body().Slots.size());
  for (State &S : States) {
    llvm::SmallVector<Value, 8> Given = Arguments(S);
    Given.resize(Callee.Code->Parameters.size());
    for (const auto [Each, Declared, Parameter] :
         llvm::zip(Given, Callee.DeclaredParameters, Callee.Code->Parameters))
      S.Registers.push_back(Parameter.Ty.Element == api::Address ||
                                    Stack.empty()
                                ? Each
                                : assumeSpace(S, Each, Declared, true));
  }
  const RegionId FirstRegion = Heap.nextRegion();
  Covered.Entered.insert(Code.idOf(Callee));
  ++Running[&Callee];
  Stack.push_back(&In);
  In.Pending[0] = std::move(States);
  runUpTo(In, INT32_MAX);
  for (State &S : llvm::concat<State>(In.Returned, In.Thrown)) {
    S.Registers.resize(In.Base);
    for (const RegionId Slot : In.Slots)
      if (Slot != 0)
        S.Objects.erase(Slot);
    // If no path got to the end, those that threw are not all there are.
    if (!Callee.isMain() && !S.Handles.empty() && !IsAborted &&
        !In.Returned.empty())
      announceUnreachable(
          S, [&](RegionId Handle) { return Handle >= FirstRegion; });
  }
  if (Stack.size() == 1 && !Callee.isMain())
    for (State &S : In.Returned)
      if (Borrowed != 0 && S.Objects.find(Borrowed))
        suspect(S, [&](const Moment &At, Suspicions &Found) {
          Checks.objectUnreachable(At, Borrowed, Found);
        });
  // What a function leaves behind does not depend on which return it took.
  In.Forks.clear();
  judge(In.Returned, In.Thrown);
  Stack.pop_back();
  --Running[&Callee];
  Thrown = std::move(In.Thrown);
  reduce(Heap, In.Returned, stateLimit());
  return std::move(In.Returned);
}

/// A global never changes its class, whatever else of it is not known.
Value Interpreter::virtualTable(State &S, Value Object) {
  if (!Object.isPointer() || !Object.Number.isConstant())
    return {};
  const Value Table = Heap.peek(Heap.object(S, Object.Region),
                                Object.Number.Constant, PointerType.Bytes);
  const Region &Shape = Heap.region(Object.Region);
  if (Table.Kind == ValueKind::Class || Shape.Kind != RegionKind::Global)
    return Table;
  initializeGlobal(Shape.Index);
  const auto Found =
      GlobalClasses.find({Object.Region, Object.Number.Constant});
  return Found == GlobalClasses.end() ? Table : Found->second;
}

FunctionId Interpreter::calleeOf(Frame &In, State &S, const Call &Written) {
  const auto OnlyTarget = [&] {
    const auto *Found = Heap.Known.SoleTargets.find(In.Current);
    return Found == Heap.Known.SoleTargets.end() ? None : Found->second;
  };
  if (Written.VirtualKey.empty()) {
    const Value Callee = operand(In, S, Written.Callee);
    return Callee.Kind == ValueKind::Function
               ? static_cast<FunctionId>(Callee.Number.Constant)
               : OnlyTarget();
  }
  const Value Table =
      virtualTable(S, operand(In, S, Written.Arguments.front().Value));
  if (Table.Kind == ValueKind::Class)
    for (const Override &Each :
         Code.Units[Table.Region].Code->Classes[Table.Number.Constant])
      if (Each.Key == Written.VirtualKey)
        return Code.Units[Table.Region].Functions[Each.Function];
  // What the program never overrides, such as exception::what, is a library's.
  const FunctionId Method = In.Function->Home->Functions[Written.Callee.Value];
  return Code.targets(*In.Function, Written).empty() &&
                 !Code.Functions[Method].hasBody()
             ? Method
             : OnlyTarget();
}

static bool isHelper(const LinkedFunction &Callee) {
  return !Callee.LeadsToCublas && !Callee.CallsIndirectly;
}

bool Interpreter::mayFollow(const LinkedFunction &Callee) const {
  if (Stack.size() >= Limit.CallDepth ||
      Running.lookup(&Callee) >= Limit.Recursion)
    return false;
  // Accessors are followed even when the steps have run out.
  if (ranOutOfSteps())
    return !Callee.CallsCublas && Callee.Code->size() <= Limit.AccessorSize;
  return Callee.Computes ||
         Covered.Overruns.lookup(Code.idOf(Callee)) < Limit.Overruns;
}

Interpreter::Invocation Interpreter::prepare(Frame &In, State &S,
                                             const Instruction &Next,
                                             const LinkedFunction *Callee) {
  Invocation Made{Next, In.Function->body().Calls[Next.Index], Callee};
  for (const Argument &Each : Made.Written.Arguments) {
    const Value Given = Made.Arguments.emplace_back(operand(In, S, Each.Value));
    // Registers have no names, so a size is named after how it is first passed.
    const Symbol Size = Given.isInteger() ? Algebra::asSymbol(Given.Number) : 0;
    if (SymbolInfo &Info = Math.info(Size);
        Size != 0 && Info.Name.empty() && Info.Kind != SymbolKind::Derived)
      Info.Name = Each.Text;
  }
  return Made;
}

bool Interpreter::follow(Frame &In, const Instruction &Next,
                         const LinkedFunction &Callee, Batch &States) {
  const bool HasOwnBudget =
      !Callee.Computes && !IsInHelper &&
      Callee.Code->size() + Callee.Callees.size() > Limit.AccessorSize / 2;
  const uint64_t Allowed =
      (isHelper(Callee) ? Limit.HelperSteps : Limit.SetupSteps) *
      (States.size() + 3) / 4;
  if (In.Function->body().Calls[Next.Index].Callee.Kind !=
      OperandKind::Function)
    Covered.Dispatched.insert(Code.idOf(Callee));
  const size_t Found = Findings.size();
  const Batch Before = HasOwnBudget ? States : Batch();
  Batch Thrown;
  {
    const llvm::SaveAndRestore Budget(
        AbortLimit,
        HasOwnBudget ? std::min(AbortLimit, Steps + Allowed) : AbortLimit);
    const llvm::SaveAndRestore Helper(
        IsInHelper, IsInHelper || (HasOwnBudget && isHelper(Callee)));
    States = invoke(
        Callee, std::move(States),
        [&](State &S) { return prepare(In, S, Next, &Callee).Arguments; },
        Thrown);
  }
  if (IsAborted && HasOwnBudget && Steps <= AbortLimit) {
    IsAborted = false;
    ++Covered.Overruns[Code.idOf(Callee)];
    Findings.resize(Found);
    States = Before;
    return false;
  }
  raise(In, Next.Target, std::move(Thrown));
  return true;
}

LossKind Interpreter::lossIn(State &S, const Invocation &Made) {
  switch (Made.Written.StandsFor) {
  case Omission::CompileError:
    return LossKind::CompileError;
  case Omission::Assembly:
    return LossKind::Assembly;
  case Omission::Pragma:
    return LossKind::Pragma;
  case Omission::Unsupported:
    return LossKind::Unsupported;
  case Omission::Nothing:
    break;
  }
  const LinkedFunction *Callee = Made.Callee;
  // What cuBLAS computes depends on the program's data, as an input does.
  if (Callee && Callee->Routine && Callee->Routine->IsCompute)
    return LossKind::Nothing;
  if (Made.Written.IsLaunch || (Callee && Callee->Routine))
    return LossKind::Untracked;
  if (!Callee)
    return LossKind::IndirectCall;
  if (Callee->hasBody())
    return LossKind::Budget;

  if (Callee->Doubt == Unlinked::SeveralDefinitions)
    return LossKind::SeveralDefinitions;
  if (Callee->Code->IsBroken || Callee->Doubt == Unlinked::DefinitionLost)
    return LossKind::CompileError;
  if (!Callee->Code->IsSystem && !Callee->Modelled)
    return LossKind::NoDefinition;
  // strcmp(argv[1], "-v") is the user's choice, and toupper('n') is not. Nor is
  // abs(n), which is tied to n in a way that is not followed.
  const bool ReadsInput =
      Callee->Modelled && (Callee->Modelled->Does == Behaviour::ReturnsInput ||
                           Callee->Modelled->Does == Behaviour::ScansInput ||
                           Callee->Modelled->ReadsEnvironment);
  return ReadsInput || llvm::any_of(Made.Arguments,
                                    [&](const Value &Each) {
                                      return Heap.isFromOutside(S, Each);
                                    })
             ? LossKind::Nothing
             : LossKind::LibraryCall;
}

/// Whether the call is the last thing on its arm of a branch, as `die()` is. A
/// loop may still count its turn.
static bool endsArm(const Instruction &Call) {
  const auto Counts = [&](const Instruction &Each) {
    return Call.Ty.Kind == TypeKind::Void && Each.Ty.isInteger() &&
           llvm::is_contained({Opcode::Mark, Opcode::Convert, Opcode::Add,
                               Opcode::Sub, Opcode::Move},
                              Each.Op);
  };
  const Instruction *Next = &Call + 1;
  while (Next->Op == Opcode::EndLifetime || Counts(*Next))
    ++Next;
  return Next->Op == Opcode::Label || Next->Op == Opcode::Jump ||
         Next->Op == Opcode::Return;
}

/// Asked again, `use_gpu()` probably gives the same answer and `next()`
/// another, so a path that depends on the two being different is doubtful.
Value Interpreter::answer(const Invocation &Made) {
  std::vector<int64_t> Question{Code.idOf(*Made.Callee)};
  for (const Value &Given : Made.Arguments)
    if (Given.isPointer() && Heap.region(Given.Region).Kind != RegionKind::Slot)
      Question.push_back(Given.Region);
  const bool IsNew = Questions.insert(std::move(Question)).second;
  return Heap.unknown(Made.Next.Ty,
                      IsNew ? SymbolKind::Unknown : SymbolKind::Blurred,
                      Stack.back()->Current);
}

/// Unseen code may refuse some values of a number, as `CHECK_EQ(n, 1)` does.
static void mayBeChecked(Memory &Heap, const State &S, Value Given) {
  llvm::SmallVector<Symbol> Numbers;
  const auto Add = [&](const Value &Each) {
    if (Each.isInteger())
      Heap.Math.leaves(Each.Number, Numbers);
  };
  Add(Given);
  if (Given.isPointer() && Given.Number.isConstant())
    for (const int64_t Bytes : {sizeof(bool), sizeof(int32_t), sizeof(int64_t)})
      Add(Heap.revealed(
          Heap.peek(Heap.object(S, Given.Region), Given.Number.Constant, Bytes),
          Bytes));
  for (const Symbol Each : Numbers)
    Heap.Math.info(Each).MayBeChecked = true;
}

Value Interpreter::callUnknown(State &S, const Invocation &Made) {
  const Function *Callee = Made.Callee ? Made.Callee->Code : nullptr;
  const bool IsLost =
      Callee && (Callee->IsBroken || Made.Callee->Doubt != Unlinked::No);
  const bool IsSkipped = !Callee || Made.Callee->hasBody() || IsLost;
  const bool IsSystem =
      !IsSkipped && Callee->IsSystem && !Made.Written.PassesCallback;
  // Code that is merely elsewhere is taken to register no memory, unless the
  // program is seen to do that, or the code takes plain bytes as such a helper
  // would.
  const bool MayRegister =
      !IsSystem && (Code.RegistersMemory || IsLost ||
                    Made.Written.StandsFor != Omission::Nothing);
  if (!IsSystem && endsArm(Made.Next))
    S.doubt({LossKind::MayNotReturn, Stack.back()->Current});
  for (const auto [Passed, Given] :
       llvm::zip(Made.Written.Arguments, Made.Arguments)) {
    const bool IsReadOnly = Passed.IsReadOnly || Passed.IsByValue;
    const bool TakesBytes = !IsReadOnly && Passed.Ty.Element == api::Untyped;
    if (!IsSystem || !Made.Callee->Listed)
      mayBeChecked(Heap, S, Given);
    Heap.clobber(
        S, Given,
        {.IsReadOnly = IsReadOnly,
         .Keeps = !IsSystem,
         .Bytes = Passed.ObjectBytes,
         .Leaves = IsSystem ? SymbolKind::Unknown : SymbolKind::Blurred,
         .MayRegister = MayRegister || (!IsSystem && TakesBytes)});
  }
  if (!IsSystem &&
      (!Callee || !Made.Callee->hasBody() || Made.Callee->UsesGlobals))
    Heap.clobberExposed(S, IsSkipped || Made.Written.PassesCallback);
  if (!IsSystem || !Made.Callee->neverWaits())
    S.Work.synchronize(std::nullopt);
  if (!IsSystem || !Made.Callee->Listed) {
    S.Gpu = {};
    loseLibraryStream(S, IsSystem && Made.Written.KeepsStream);
  }
  const Type Result = Made.Next.Ty;
  if (Result.Kind == TypeKind::Void)
    return {};
  if (IsSystem && Result.Kind == TypeKind::Signed &&
      Result.Bytes == sizeof(int) && Made.Callee->returnsStatus())
    return status();
  // All paths get one answer, so that it does not keep them apart.
  if (!SharedAnswer)
    SharedAnswer = IsSkipped ? Heap.unknown(Result, SymbolKind::Blurred,
                                            Stack.back()->Current)
                             : answer(Made);
  return *SharedAnswer;
}

Value Interpreter::callCublas(State &S, const Invocation &Made) {
  const api::Routine &Routine = *Made.Callee->Routine;
  // The legacy interface returns a complex number through a hidden parameter.
  if (Made.Arguments.size() < Routine.Parameters.size())
    return callUnknown(S, Made);
  for (const Value &Hidden :
       llvm::drop_begin(Made.Arguments, Routine.Parameters.size()))
    Heap.clobber(S, Hidden, {.Keeps = false});
  assumeRunWithGpu(S, Made);
  Moment At = moment(S);
  const bool WasJudged = Mode != Entry::Primary && Mode != Entry::Recheck &&
                         ReachedBefore.contains(Stack.back()->Current) &&
                         Stack.size() == 1;
  At.IsRepeat |= WasJudged || (IsSecondLook &&
                               ReachedBefore.contains(Stack.back()->Current));
  CublasCall Call(
      At, Routine, Made.Written,
      llvm::ArrayRef(Made.Arguments).take_front(Routine.Parameters.size()));
  for (int64_t Group = 0, Groups = Call.groups(); Group != Groups; ++Group) {
    Call.resolve(Group);
    suspect(S, [&](const Moment &, Suspicions &Found) {
      Checks.cublasCall(Call, Found);
      if (WasJudged)
        Found.clear();
    });
    if (isRehearsing())
      keepUnwritten(Call);
    applyWrites(Call);
  }
  const auto IsData = [](const auto &Each) {
    return Each.Kind == api::OperandKind::Data;
  };
  auto &[Suspected, Abstentions] = Verdicts.Pending;
  if (S.HasSkippedLoop && llvm::any_of(Routine.Operands, IsData) &&
      (Suspected.empty() || Suspected.back().first != &S))
    Abstentions += llvm::none_of(Call.Accesses, [&](const Access &Each) {
      return IsData(*Each.Shape) && Each.Used == Truth::Yes;
    });
  const bool Creates = Call.hasEffect(api::EffectKind::Create);
  const Value Replaced =
      Creates && Made.Arguments[0].isPointer() &&
              Made.Arguments[0].Number.isConstant()
          ? Heap.peek(Heap.object(S, Made.Arguments[0].Region),
                      Made.Arguments[0].Number.Constant, PointerType.Bytes)
          : Value();
  const Value Result = applyEffects(Call, Made.Next.Ty);
  if (Creates && !S.Handles.empty())
    announceUnreachable(S, [&, Newest = *std::prev(S.Handles.end())](
                               RegionId Older) {
      return Older != Newest &&
             ((Replaced.isPointer() && Older == Replaced.Region) ||
              (!Loops.empty() && Heap.region(Older).Allocation == At.site()));
    });
  return Routine.Returns == api::Result::Status ? status() : Result;
}

void Interpreter::launch(Frame &In, State &S, const Invocation &Made) {
  const Value Chosen = Made.Written.Stream == Operand()
                           ? Value::integer({})
                           : operand(In, S, Made.Written.Stream);
  const std::optional<Queue> Stream = flow::Given{Chosen}.stream(moment(S), 0);
  if (Made.Callee && Made.Callee->hasBody() && mayFollow(*Made.Callee) &&
      !isRehearsing() &&
      Checks.entersKernel(moment(S),
                          {Made.Callee, Made.Written, Made.Arguments}))
    runKernel(S, Made);
  S.Work.enqueue(Stream);
  Streams Queued = S.Work;
  for (const auto [Passed, Given] :
       llvm::zip(Made.Written.Arguments, Made.Arguments)) {
    if (!Given.isPointer())
      continue;
    // Of the device and host memory that it may be, a kernel gets the former.
    if (const SpaceSet Origins = Heap.origins(S, Given);
        Origins == SpaceSet{Space::Device, Space::Host} && !Passed.IsByValue &&
        Heap.region(Given.Region).Kind == RegionKind::Foreign)
      inferSpace(S, Given, {.Origins = {Space::Device}});
    touch(S, {.Pointer = {Given.Kind, Origin::Plain, Given.Element,
                          Given.Region, Given.Number},
              .IsWrite = Passed.IsWritten,
              .IsOnHost = false,
              .Stream = Stream,
              .IsAnywhere = !Passed.IsReadOnly});
    if (Passed.IsWritten && !Heap.object(S, Given.Region).IsMany)
      Queued.access(Stream, {.Touched = {Given.Region, Given.Number},
                             .Where = moment(S).site(),
                             .IsApproximate = true});
    Heap.clobber(S, Given,
                 {.IsReadOnly = Passed.IsReadOnly || Passed.IsByValue,
                  .Keeps = false,
                  .Leaves = SymbolKind::Unknown});
  }
  S.Work = std::move(Queued);
}

Batch Interpreter::call(Frame &In, const Instruction &Next, Batch States) {
  const Call &Written = In.Function->body().Calls[Next.Index];
  const Site Where = In.Current;
  llvm::SmallVector<std::pair<FunctionId, Batch>, 1> ByCallee;
  for (State &S : States) {
    S.Registers.resize(In.Base + Next.Immediate);
    const FunctionId Callee = calleeOf(In, S, Written);
    auto *Group = llvm::find_if(
        ByCallee, [&](const auto &Each) { return Each.first == Callee; });
    (Group == ByCallee.end() ? ByCallee.emplace_back(Callee, Batch()) : *Group)
        .second.push_back(std::move(S));
  }
  States.clear();
  llvm::SmallVector<std::pair<FunctionId, Conditions>, 0> Dispatch;
  if (ByCallee.size() > 1)
    for (const auto &[Id, Group] : ByCallee)
      for (const State &S : Group)
        Dispatch.emplace_back(Id, S.Path);
  for (auto &[Id, Group] : ByCallee) {
    for (const auto &[Target, Path] : Dispatch)
      if (Target != Id)
        In.OtherTargets.push_back(Path);
    const LinkedFunction *Callee = Id == None ? nullptr : &Code.Functions[Id];
    if (Callee && (Callee->Routine || Callee->Computes))
      Covered.Reached.insert(Where);
    const bool HasBody = Callee && Callee->hasBody() && !Written.IsLaunch;
    const bool IsFollowed = HasBody && mayFollow(*Callee) &&
                            (Written.RunsOn == Thread::Same
                                 ? follow(In, Next, *Callee, Group)
                                 : followThread(In, Next, *Callee, Group));
    if (!IsFollowed) {
      if (HasBody && (Callee->CallsCublas || Callee->CallsIndirectly))
        Covered.Skipped.insert(Id);
      SharedAnswer.reset();
      Heap.SharedAllocation = 0;
      for (State &S : Group) {
        const Invocation Made = prepare(In, S, Next, Callee);
        if (!Callee || !Callee->Routine)
          suspect(S, [&](const Moment &At, Suspicions &Found) {
            Checks.externalCall(At, {Callee, Written, Made.Arguments}, Found);
          });
        const llvm::SaveAndRestore Blame(Math.Occasion,
                                         {lossIn(S, Made), Where});
        if (Written.IsLaunch)
          launch(In, S, Made);
        else if (Callee && Callee->Modelled &&
                 Callee->Modelled->Does == Behaviour::Locates)
          S.Result = coordinate(Made);
        else
          S.Result = Callee && Callee->Routine    ? callCublas(S, Made)
                     : Callee && Callee->Modelled ? callModel(S, Made)
                                                  : callUnknown(S, Made);
      }
      judge(Group);
    }
    In.OtherTargets.clear();
    for (State &S : Group) {
      applyAllocator(In, S, Next, Callee, IsFollowed);
      applyDeclarations(In, S, Next, Callee);
      assign(In, S, Next.Dest,
             retype(Heap, std::exchange(S.Result, {}), Next.Ty.Element));
      States.push_back(std::move(S));
    }
  }
  return States;
}

/// What the user says of a function outweighs what its body seems to do.
void Interpreter::applyDeclarations(Frame &In, State &S,
                                    const Instruction &Next,
                                    const LinkedFunction *Callee) {
  const auto Declared = [&](Value Seen, Space Where) {
    return Seen.isZero() || Heap.space(S, Seen) == Where
               ? Seen
               : Heap.foreign({Where, In.Current, true}, In.Current);
  };
  if (const Fact Holds = Heap.Known.ofResult(In.Current); Holds.IsDeclared)
    S.Result = Declared(S.Result, Holds.Where);
  else if (Callee && Callee->Declared != Space::Unknown)
    S.Result = Declared(S.Result, Callee->Declared);
  if (!Callee)
    return;
  for (const auto [Where, Parameter, Passed] :
       llvm::zip(Callee->DeclaredParameters, Callee->Code->Parameters,
                 In.Function->body().Calls[Next.Index].Arguments))
    if (Where != Space::Unknown && Parameter.Ty.Element == api::Address) {
      const Value Output = operand(In, S, Passed.Value);
      const Value Seen = Heap.load(S, Output, PointerType, 0);
      Heap.store(S, Output, Declared(Seen.isZero() ? Value() : Seen, Where),
                 PointerType.Bytes);
    }
}

} // namespace cublas_lint::flow
