#include "Checks/Wording.h"
#include "Flow/Engine/Given.h"

namespace cublas_lint::checks {

/// Work may be recorded into a graph, to run later and in another order.
constexpr flow::NoteKind HasCapturedWork{
    flow::NoteKind::Join::GreatestOfEither};
/// For a buffer, the latest copy into it from memory that was never written.
constexpr flow::NoteKind CopiedBlank{flow::NoteKind::Join::GreatestOfEither};

static void noteBlankCopy(const flow::Moment &At, Value To, Value From,
                          std::optional<Polynomial> Bytes) {
  if (To.isPointer() && From.isPointer() &&
      At.Heap.isUnwritten(At.Now, From, Bytes))
    At.Now.Notes.set(CopiedBlank, To.Region, At.site());
}

/// An empty buffer is a null pointer, and a count that was lost may be the one
/// that says so.
static bool mayRunNoTurn(const flow::Moment &At) {
  flow::Algebra &Math = At.Heap.Math;
  return llvm::any_of(At.Loops, [&](const flow::RunningLoop *Loop) {
    return Loop->Span && Math.mentions(*Loop->Span, [&](flow::Symbol Each) {
      return static_cast<bool>(Math.info(Each).Lost);
    });
  });
}

namespace {

/// The buffers that an entry point computes from unwritten data, on any path.
class SpoiledResults {
public:
  void follow(const CublasCall &Call, bool ReadsUnwritten) {
    if (!ReadsUnwritten && llvm::none_of(Call.Accesses, [&](const Access &In) {
          return In.Reads != Truth::No && holds(In.Pointer);
        }))
      return;
    IsLibrary = !Call.At.Stack.front()->Function->isMain();
    for (const Access &Out : Call.Accesses) {
      if (Out.Writes == Truth::No || Out.Used == Truth::No ||
          Out.Shape->Kind == api::OperandKind::Workspace)
        continue;
      if (Out.Actual == Space::Device && Out.Pointer.isPointer())
        IsFreed.try_emplace(Out.Pointer.Region, false);
      else
        IsPassedOn = true;
    }
  }

  void follow(const flow::ExternalCall &Call) {
    const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
    for (const Value Each : Call.Arguments) {
      if (!holds(Each))
        continue;
      if (Does && Does->Does == flow::Behaviour::Frees)
        IsFreed[Each.Region] = true;
      else if (!Does || Does->Does != flow::Behaviour::SetsBytes)
        IsPassedOn = true;
    }
  }

  /// What a library leaves allocated may be its caller's to fetch.
  bool mayBeSeen() const {
    return IsPassedOn ||
           (IsLibrary &&
            llvm::is_contained(llvm::make_second_range(IsFreed), false));
  }

private:
  bool holds(Value Pointer) const {
    return Pointer.isPointer() && IsFreed.contains(Pointer.Region);
  }

  llvm::DenseMap<flow::RegionId, bool> IsFreed;
  bool IsPassedOn = false, IsLibrary = false;
};

class UninitializedRead final : public Check {
  void entryStarts() override { Spoiled = {}; }

  /// A result that nobody looks at, as in a benchmark, misleads nobody.
  bool stands(flow::Memory &, flow::Suspicion &Made) override {
    if (Spoiled.mayBeSeen())
      Made.Finding.Level = report::Severity::Error;
    return true;
  }

  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    if (Call.Routine.IsTransfer && Call.Accesses.size() == 2)
      noteBlankCopy(Call.At, Call.Accesses[1].Pointer, Call.Accesses[0].Pointer,
                    Call.bytes(Call.Accesses[0]));
    bool ReadsUnwritten = false;
    for (Access &Each : Call.Accesses) {
      const bool IsIgnored = Each.Writes == Truth::No &&
                             Each.Shape->Kind == api::OperandKind::Data &&
                             Call.scalesByZero();
      if (Each.IsReported || Each.Used != Truth::Yes || IsIgnored ||
          Call.HasBadSize || (Each.Pointer.isZero() && mayRunNoTurn(Call.At)))
        continue;
      if (Each.Pointer.isUndefined() || Each.Pointer.isZero()) {
        flow::Suspicion &Made =
            reportOn(Call, Each,
                     formatv("{0} {1}, but {2} {3} '{4}' through it",
                             argumentName(Call, Each),
                             Each.Pointer.isZero() ? "is a null pointer"
                                                   : "was never assigned",
                             routineName(Call), verb(Each), Each.Shape->Name),
                     Found);
        Made.NeedsEveryPath = Made.NeedsLoopLength = true;
        Made.HeedsEarlyExits = Each.Pointer.isZero();
        continue;
      }
      // Uploading a matrix that is about to be overwritten does no harm.
      if (Each.Reads != Truth::Yes || Call.At.Now.Notes.get(HasCapturedWork) ||
          (Call.Routine.IsTransfer && Each.Actual != Space::Device) ||
          Call.scalesByZero() || !Each.Pointer.isPointer())
        continue;
      const bool IsBlank =
          Call.At.Heap.isUnwritten(Call.At.Now, Each.Pointer, Call.bytes(Each));
      // So does downloading more than was computed.
      const bool NeedsAll = Each.Shape->Kind == api::OperandKind::Data &&
                            Each.Shape->IsDense && !Call.Routine.IsTransfer;
      const std::optional<int64_t> Gap =
          NeedsAll && !IsBlank
              ? Call.At.Heap.firstUnwritten(Call.At.Now, Call.firstRun(Each))
              : std::nullopt;
      if (!IsBlank && !Gap)
        continue;
      flow::Suspicion &Made = reportOn(
          Call, Each,
          formatv("{0} was never written{1}, but {2} reads '{3}'{4}",
                  argumentName(Call, Each),
                  Gap ? formatv(" at byte {0}", *Gap).str() : "",
                  routineName(Call), Each.Shape->Name,
                  Each.Writes == Truth::No ? "" : " before it writes it"),
          Found);
      Made.NeedsEveryPath = Made.NeedsLoopLength = true;
      // The GPU follows the pointers in a table, whatever they are.
      if (!Each.IsTable || Each.Entry)
        Made.Finding.Level = report::Severity::Warning;
      noteOrigin(Made, Call.At, Each.Pointer);
      note(Made, Call.At.Heap.Code,
           Call.At.Now.Notes.get(CopiedBlank, Each.Pointer.Region).value_or(0),
           "it gets a copy here, but of memory that was never written either");
      // One finding for each buffer: from here on it holds something.
      Call.At.Heap.fill(Call.At.Now, Value::pointer(Each.Pointer.Region),
                        std::nullopt, Call.At.Heap.opaque());
      ReadsUnwritten = true;
    }
    Spoiled.follow(Call, ReadsUnwritten);
  }

  void externalCall(const flow::Moment &At, const flow::ExternalCall &Call,
                    Suspicions &) override {
    const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
    const flow::Given Argument{Call.Arguments};
    Spoiled.follow(Call);
    if (Does && Does->Does == flow::Behaviour::StartsCapture)
      At.Now.Notes.set(HasCapturedWork, 0, 1);
    else if (Does && Does->Does == flow::Behaviour::Copies)
      noteBlankCopy(At, Argument[Does->Pointer], Argument[Does->Source],
                    Argument.size(Does->Size));
  }

  SpoiledResults Spoiled;
};

} // namespace

std::unique_ptr<Check> makeUninitializedRead() {
  return std::make_unique<UninitializedRead>();
}

} // namespace cublas_lint::checks
