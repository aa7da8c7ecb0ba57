#include "Checks/Tally.h"

#include "Checks/Wording.h"

namespace cublas_lint::checks {
using namespace flow;

/// What the user could declare or check to decide Memory.
static report::UnknownSource sourceOf(const Program &Code,
                                      const Region &Memory) {
  // Only a tensor's memory is allocated where an unknown caller says.
  if (Memory.Kind == RegionKind::Heap &&
      Memory.Lost.Why == LossKind::UnseenCaller && Memory.Lost.Where != 0)
    return {report::UnknownSource::Tensor,
            Code.functionAt(Memory.Lost.Where).Code->Name};
  if (Memory.Owner == 0 ||
      (Memory.Kind != RegionKind::Foreign && Memory.Kind != RegionKind::Choice))
    return {};
  const LinkedFunction &Owner = Code.functionAt(Memory.Owner);
  if (Memory.Index != None)
    return {"parameter", formatv("{0}({1})", Owner.Code->Name,
                                 Owner.Code->Parameters[Memory.Index].Name)};
  const Instruction &Source = Code.instruction(Memory.Owner);
  if (const Call *Written = Code.callAt(Memory.Owner);
      Written && Written->Callee.Kind == OperandKind::Function)
    return {"function",
            Owner.Home->Code->Functions[Written->Callee.Value].Name};
  if (Source.Op != Opcode::Load)
    return {};
  if (Source.Index != None)
    return {"field", Owner.Home->Code->Fields[Source.Index].Name};
  const Instruction &Before = *(&Source - (Memory.Owner != Owner.First));
  return Before.Op == Opcode::GlobalAddress
             ? report::UnknownSource{"global",
                                     Owner.Home->Code->Globals[Before.Index]
                                         .Name}
             : report::UnknownSource();
}

void Tally::count(CublasCall &Call, const Settings &Options) {
  const Program &Code = Call.At.Heap.Code;
  const Site Where = Call.At.site();
  Seen.insert(Where);
  for (const Access &Each : Call.Accesses) {
    if (Each.Entry || Each.Shape->Kind == api::OperandKind::Setting ||
        Each.Pointer.isZero() || Each.Pointer.isUndefined())
      continue;
    const auto Chain = suppliers(Call.At, Each.Pointer);
    const Site Supplied = Chain.empty() ? Where : Chain.back().Where;
    if (!Code.functionAt(Where).Home->IsLinted &&
        !Code.functionAt(Supplied).Home->IsLinted)
      continue;
    const bool IsValidAnywhere =
        Each.Actual == Space::Shared ||
        (Options.PageableMemoryAccess && Each.Actual == Space::Host);
    // As when an allocator gives device or managed memory.
    const bool IsEveryOriginValid =
        Each.Wanted &&
        Call.At.Heap.origins(Call.At.Now, Each.Pointer)
            .isWithin(
                {Each.Wanted == api::Space::Host ? Space::Host : Space::Device,
                 Space::Shared});
    const bool IsRight =
        IsValidAnywhere || IsEveryOriginValid ||
        (Each.Wanted &&
         (Each.Actual != Space::Unknown || Each.Wanted == api::Space::Either) &&
         !Each.isOnWrongSide());
    const Verdict Now = IsRight                     ? Verdict::Right
                        : isProvedWrong(Call, Each) ? Verdict::Wrong
                                                    : Verdict::Undecided;
    Pointer Known{Where, Supplied, std::string(Each.Shape->Name), Now};
    if (Now == Verdict::Undecided) {
      // With the side in doubt, it is the handle's mode that is not known.
      const Value Unknown = Each.Wanted ? Each.Pointer : Call.Arguments.front();
      if (const Loss Lost = Call.At.Heap.lossOf(Call.At.Now, Unknown))
        Known.Why = Lost.Why;
    }
    if (Now == Verdict::Undecided && Each.Pointer.isPointer() &&
        Each.Actual == Space::Unknown)
      Known.Source = sourceOf(Code, Call.At.Heap.region(Each.Pointer.Region));
    add(Known);
  }
}

void Tally::add(const Pointer &Next) {
  Pointer &Known =
      Arguments.try_emplace({Next.Call, Next.Operand, Next.Supplier}, Next)
          .first->second;
  Known.Worst = std::max(Known.Worst, Next.Worst);
  if (Next.Why != LossKind::Untracked)
    Known.Why = Next.Why;
  if (Known.Source.Name.empty())
    Known.Source = Next.Source;
}

void Tally::add(const Counts &More) {
  for (const Pointer &Each : More.Pointers)
    add(Each);
  Seen.insert(More.Calls.begin(), More.Calls.end());
}

Tally::Counts Tally::counts() const {
  Counts All{.Calls = {Seen.begin(), Seen.end()}};
  llvm::append_range(All.Pointers, llvm::make_second_range(Arguments));
  return All;
}

std::set<std::pair<report::Location, std::string>>
Tally::sometimesRight(const Program &Code) const {
  std::set<std::pair<report::Location, std::string>> Found;
  for (const Pointer &Each : llvm::make_second_range(Arguments))
    if (Each.Worst == Verdict::Right && Each.Supplier != Each.Call)
      Found.emplace(Code.locate(Each.Call), Each.Operand);
  return Found;
}

report::Statistics Tally::total(const Program &Code,
                                llvm::ArrayRef<report::Finding> Findings,
                                const Suspicions &Withheld) const {
  report::Statistics Sum;
  std::set<report::Location> Faulty;
  for (const report::Finding &Each : Findings)
    if (Each.About)
      Faulty.insert(Each.About->Where);
  std::map<LossKind, report::Lost> Losses;
  std::map<report::Location, LossKind> Doubted;
  std::set<decltype(Suspicion().identity())> Counted;
  for (const Suspicion &Each : Withheld) {
    const report::Location &Call =
        Each.Finding.About ? Each.Finding.About->Where : Each.Finding.Where;
    if (!Faulty.contains(Call) && Counted.insert(Each.identity()).second) {
      ++Losses[Each.Doubt.Why].Suspicions;
      Doubted.emplace(Call, Each.Doubt.Why);
    }
  }
  std::map<std::pair<std::string, std::string>, unsigned> Sources;
  // A header's static wrapper is copied into files that never call it, and
  // those copies have no pointers to decide.
  std::set<report::Location> Called;
  for (const Pointer &Each : llvm::make_second_range(Arguments))
    if (!Code.functionAt(Each.Call).Callers.empty())
      Called.insert(Code.locate(Each.Call));
  const auto IsUnusedCopy = [&](Site Where) {
    const LinkedFunction &In = Code.functionAt(Where);
    return In.Code->Link == Linkage::Internal && In.Callers.empty() &&
           !In.IsAddressTaken && Called.contains(Code.locate(Where));
  };
  for (const Pointer &Each : llvm::make_second_range(Arguments)) {
    if (IsUnusedCopy(Each.Call))
      continue;
    const bool IsWrong =
        Each.Worst == Verdict::Wrong && Faulty.contains(Code.locate(Each.Call));
    ++(Each.Worst == Verdict::Right ? Sum.Right
       : IsWrong                    ? Sum.Wrong
                                    : Sum.Undecided);
    if (Each.Worst != Verdict::Right && !IsWrong) {
      const auto Doubt = Each.Worst == Verdict::Wrong
                             ? Doubted.find(Code.locate(Each.Call))
                             : Doubted.end();
      ++Losses[Doubt == Doubted.end() ? Each.Why : Doubt->second].Pointers;
    }
    if (Each.Worst == Verdict::Undecided && !Each.Source.Name.empty())
      ++Sources[{Each.Source.Kind, Each.Source.Name}];
  }
  for (const auto &[Why, Lost] : Losses)
    Sum.Losses.push_back({describe(Why).str(), Lost.Pointers, Lost.Suspicions});
  for (const auto &[Source, Count] : Sources)
    Sum.UnknownSources.push_back({Source.first, Source.second, Count});
  llvm::sort(Sum.UnknownSources, [](const auto &A, const auto &B) {
    return std::tie(B.Arguments, A.Name) < std::tie(A.Arguments, B.Name);
  });

  for (const LinkedFunction &Function : Code.Functions) {
    if (!Function.Home->IsLinted || Function.Code->IsSystem)
      continue;
    Sum.Functions += Function.hasBody() || Function.Code->IsBroken;
    Sum.Skipped += Function.Code->IsBroken;
    if (!Function.CallsCublas && !Function.HasIndirectCall)
      continue;
    for (const auto [Index, Each] : llvm::enumerate(Function.body().Code)) {
      const FunctionId Callee =
          Each.Op == Opcode::Call
              ? Program::directCallee(Function,
                                      Function.body().Calls[Each.Index])
              : None;
      const api::Routine *Routine =
          Callee == None ? nullptr : Code.Functions[Callee].Routine;
      const bool IsSeen = Seen.contains(Function.First + Index);
      Sum.Calls += Routine || IsSeen;
      if (Routine && !IsSeen)
        Sum.Undecided +=
            llvm::count_if(Routine->Operands, [](const api::Operand &Shape) {
              return Shape.Kind != api::OperandKind::Setting &&
                     Shape.Address->Kind == api::Op::Argument;
            });
    }
    Function.releaseBody();
  }
  return Sum;
}

} // namespace cublas_lint::checks
