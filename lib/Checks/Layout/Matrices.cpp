#include "Checks/Layout/Matrices.h"

namespace cublas_lint::checks {

constexpr flow::NoteKind HeldMatrix{flow::NoteKind::Join::GreatestOfEither};

MatrixId Matrices::in(const flow::State &Path, flow::RegionId Memory) {
  if (const std::optional<int64_t> Held = Path.Notes.get(HeldMatrix, Memory))
    return *Held;
  return Numbers.try_emplace({Memory, 0, 0}, Numbers.size() + 1).first->second;
}

MatrixId Matrices::renew(flow::State &Path, flow::RegionId Memory, Site By) {
  const MatrixId Before = in(Path, Memory);
  const MatrixId New =
      Numbers.try_emplace({Memory, Before, By}, Numbers.size() + 1)
          .first->second;
  Path.Notes.set(HeldMatrix, Memory, New);
  return New;
}

MatrixId Matrices::original(MatrixId Id) const {
  while (const MatrixId Before = UpdateOf.lookup(Id))
    Id = Before;
  return Id;
}

void Matrices::copy(const flow::Moment &At, Value To, Value From) {
  if (!To.isPointer())
    return;
  if (!From.isPointer() || !To.Number.is(0) || !From.Number.is(0)) {
    renew(At.Now, To.Region, At.site());
    return;
  }
  const MatrixId Copied = in(At.Now, From.Region);
  seal(Copied);
  At.Now.Notes.set(HeldMatrix, To.Region, Copied);
}

void Matrices::launch(const flow::Moment &At, const flow::ExternalCall &Call) {
  const bool IsRun = Call.Callee && Call.Callee->hasBody() &&
                     At.turnsMade() == 0 &&
                     KernelRuns[At.site()]++ < flow::Limit.KernelRuns;
  Launch Made{.Started = At.Clock};
  for (const auto [Passed, Given] :
       llvm::zip(Call.Written.Arguments, Call.Arguments))
    if (Given.isInteger()) {
      Made.Sizes.push_back(Given.Number);
    } else if (Given.isPointer() && !Passed.IsReadOnly && !Passed.IsByValue &&
               (Passed.IsWritten || !IsRun)) {
      Made.Overwritten.try_emplace(Given.Region, in(At.Now, Given.Region));
      renew(At.Now, Given.Region, At.site());
    }
  if (IsRun)
    Kernel = std::move(Made);
}

void Matrices::call(const flow::Moment &At, const flow::ExternalCall &Call) {
  using enum flow::Behaviour;
  if (!At.IsOnDevice)
    Kernel.reset();
  if (Call.Written.IsLaunch)
    return launch(At, Call);
  // rand(), or a distribution that is given a generator.
  if (Call.Callee && Call.Callee->Code->IsSystem &&
      llvm::all_of(Call.Arguments, std::mem_fn(&Value::isPointer)) &&
      llvm::none_of(Call.Written.Arguments,
                    std::mem_fn(&flow::Argument::IsReadOnly)))
    LatestRandom = At.Clock;
  const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
  const auto Given = [&](int Index) {
    return static_cast<size_t>(Index) < Call.Arguments.size()
               ? Call.Arguments[Index]
               : Value();
  };
  if (Does && Does->Does == StatesRows) {
    const Value Memory = Given(Does->Pointer);
    if (Memory.isPointer() && Given(Does->Size).isInteger() &&
        Given(Does->Count).isInteger() && At.turnsMade() == 0)
      Indexings.push_back(
          {.Of = in(At.Now, Memory.Region),
           .Where = At.site(),
           .Start = Memory.Number,
           .Steps = {{Given(Does->Size).Number, Given(Does->Count).Number}},
           .Kind = Indexing::Use::Type});
  } else if (Does &&
             llvm::is_contained({Copies, CopiesRows, SetsBytes}, Does->Does)) {
    copy(At, Given(Does->Pointer),
         Does->Does == Copies ? Given(Does->Source) : Value());
  } else if (!Does) {
    for (const auto [Passed, Memory] :
         llvm::zip(Call.Written.Arguments, Call.Arguments))
      if (Memory.isPointer() && !Passed.IsReadOnly &&
          Sealed.contains(in(At.Now, Memory.Region)))
        renew(At.Now, Memory.Region, At.site());
  }
}

/// Whether the loop has more in it than arithmetic on elements: another loop,
/// a function of the program's own, or printing.
static bool usesIndices(const flow::Program &Code,
                        const flow::RunningLoop &Loop) {
  const flow::LinkedFunction &In = *Loop.Function;
  return llvm::any_of(
      llvm::ArrayRef(In.body().Code)
          .slice(Loop.Head + 1, Loop.End - Loop.Head - 1),
      [&](const flow::Instruction &Each) {
        if (Each.Op != flow::Opcode::Call)
          return Each.Op == flow::Opcode::Label && Each.Target != flow::None;
        const flow::FunctionId Id =
            flow::Program::directCallee(In, In.body().Calls[Each.Index]);
        if (Id == flow::None)
          return false;
        const flow::LinkedFunction &Callee = Code.Functions[Id];
        return Callee.Modelled
                   ? Callee.Modelled->Does == flow::Behaviour::Inspects
                   : !Callee.Code->IsSystem;
      });
}

void Matrices::addThreadSteps(flow::Algebra &Math, Indexing &To) const {
  using flow::SymbolKind;
  // `index / cols` and `index % cols` are indices too.
  const auto IsIndex = [&](flow::Symbol Each) {
    return Math.mentions(flow::Algebra::of(Each), [&](flow::Symbol Part) {
      return Math.info(Part).Kind == SymbolKind::Thread ||
             Math.info(Part).Kind == SymbolKind::Block;
    });
  };
  Polynomial Start = To.Start;
  for (const flow::Term &Each : Math.terms(To.Start)) {
    const auto *Index = llvm::find_if(Each.factors(), IsIndex);
    if (Index == Each.factors().end())
      continue;
    Polynomial Bytes{Each.Coefficient};
    for (const flow::Symbol &Factor : Each.factors())
      if (&Factor != Index)
        Bytes = Math.mul(Bytes, flow::Algebra::of(Factor));
    Start = Math.sub(Start, Math.mul(Bytes, flow::Algebra::of(*Index)));
    // `blockIdx.x * 256` goes with threadIdx.x, and `blockIdx.x * cols` does
    // not.
    const bool IsSize = llvm::any_of(Kernel->Sizes, [&](Polynomial Size) {
      return Math.mul(Size, {Math.stride(To.Start)}) == Bytes;
    });
    if (Math.info(*Index).Kind != SymbolKind::Block || IsSize)
      To.Steps.push_back({Bytes});
  }
  To.Start = Start;
}

Matrices::FirstAccess Matrices::begin(const flow::Moment &At,
                                      const flow::ElementAccess &Use) {
  const flow::RegionId Memory = Use.Pointer.Region;
  Indexing New{.Of = in(At.Now, Memory),
               .Where = At.site(),
               .Start = Use.Pointer.Number,
               .Kind =
                   Use.IsWrite ? Indexing::Use::Write : Indexing::Use::Read};
  New.Path = At.Now.Path;
  FirstAccess First{Indexings.size(), Use.Stored};
  for (const flow::RunningLoop *Each : At.Loops)
    First.Loops.push_back(Each->Started);
  if (At.IsOnDevice) {
    New.Nest = Kernel->Started;
    New.DependsOnPosition = Use.IsWrite && !Use.Stored.Number.isConstant() &&
                            LatestRandom < Kernel->Started;
    addThreadSteps(At.Heap.Math, New);
    if (const auto Before = Kernel->Overwritten.find(Memory);
        Before != Kernel->Overwritten.end() && !Use.IsWrite &&
        Before->second < New.Of)
      UpdateOf[New.Of] = Before->second;
  } else {
    New.Nest = At.Loops.back()->Started;
    New.DependsOnPosition =
        !Use.IsWrite && usesIndices(At.Heap.Code, *At.Loops.back());
    First.IsRandom = LatestRandom > New.Nest;
  }
  Indexings.push_back(std::move(New));
  return First;
}

void Matrices::access(const flow::Moment &At, const flow::ElementAccess &Use) {
  flow::Algebra &Math = At.Heap.Math;
  const flow::RegionId Memory = Use.Pointer.Region;
  if (At.IsOnDevice && !Kernel)
    return;
  if (Use.IsWrite && !At.IsOnDevice && Sealed.contains(in(At.Now, Memory)))
    renew(At.Now, Memory, At.site());
  std::vector<uint32_t> Key{Memory};
  for (const flow::Activation *Each : At.Stack)
    Key.push_back(Each->Current);
  const auto Known = Firsts.find(Key);
  const auto *Moved =
      llvm::find_if(At.Loops, [](const auto *Each) { return Each->Turn != 0; });
  if (Moved == At.Loops.end()) {
    const int64_t Nest =
        At.IsOnDevice ? Kernel->Started : At.Loops.back()->Started;
    if (Known == Firsts.end() || Indexings[Known->second.Index].Nest != Nest)
      Firsts[Key] = begin(At, Use);
    return;
  }
  const size_t Depth = Moved - At.Loops.begin();
  if (Known == Firsts.end() || Depth >= Known->second.Loops.size() ||
      Known->second.Loops[Depth] != (*Moved)->Started)
    return;
  const FirstAccess &First = Known->second;
  Indexing &Seen = Indexings[First.Index];
  Indexing Here{.Start = Use.Pointer.Number};
  if (At.IsOnDevice)
    addThreadSteps(Math, Here);
  const Polynomial Bytes = Math.sub(Here.Start, Seen.Start);
  // A kernel's loop may step from tile to tile, which says nothing of rows.
  const int64_t Unit = api::typeSize(Use.Pointer.Element);
  const bool IsTile = At.IsOnDevice && !Bytes.is(Unit) &&
                      llvm::none_of(Kernel->Sizes, [&](Polynomial Size) {
                        return Math.mul(Size, {Unit}) == Bytes;
                      });
  if (!Bytes.is(0) && !IsTile &&
      llvm::none_of(Seen.Steps,
                    [&](const IndexStep &Each) { return Each.Bytes == Bytes; }))
    Seen.Steps.push_back({Bytes, (*Moved)->Span});
  Seen.DependsOnPosition |= Use.IsWrite && !At.IsOnDevice && !First.IsRandom &&
                            Use.Stored != First.Stored;
}

llvm::SmallVector<const Indexing *> Matrices::indexings(MatrixId Id) const {
  llvm::SmallVector<const Indexing *> Found;
  for (const Indexing &Each : Indexings)
    if (original(Each.Of) == original(Id))
      Found.push_back(&Each);
  return Found;
}

bool Matrices::showsLayout(const Indexing &Use) const {
  if (Use.Kind == Indexing::Use::Type)
    return llvm::none_of(indexings(Use.Of), [](const Indexing *Each) {
      return Each->Kind == Indexing::Use::Write && !Each->DependsOnPosition;
    });
  const auto Distances = [](const Indexing &Of) {
    return llvm::map_range(Of.Steps, std::mem_fn(&IndexStep::Bytes));
  };
  bool HasTwin = false;
  for (const Indexing &Other : Indexings) {
    // Arrays that one loop fills say nothing about each other.
    if (&Other == &Use || Other.Nest != Use.Nest || Other.Steps.empty() ||
        (Other.Kind != Indexing::Use::Read && Use.Kind != Indexing::Use::Read))
      continue;
    // A bias, or the other factor of a product, gives the indices a meaning.
    if (!llvm::equal(Distances(Other), Distances(Use)))
      return true;
    // `c[i*n + j] = a[i*n + j]` works in any layout.
    HasTwin = true;
  }
  return Use.DependsOnPosition && !HasTwin;
}

} // namespace cublas_lint::checks
