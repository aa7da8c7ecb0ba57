#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

using Join = flow::NoteKind::Join;
constexpr flow::NoteKind NewestDestroyed{Join::LeastIfBoth};
constexpr flow::NoteKind DeviceSelectedAt{Join::GreatestOfEither};
/// By the head of a loop: how many turns in a row made and destroyed a handle.
constexpr flow::NoteKind ChurningTurns{Join::LeastIfBoth};

/// Two turns are more likely two configurations than a hot loop.
constexpr int64_t TurnsThatAreChurn = 3;

class HandleChurn final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &) override {
    if (Call.hasEffect(api::EffectKind::Destroy) &&
        Call.Routine.Parameters.front().Object <= api::ObjectKind::XtHandle)
      Call.At.Now.Notes.set(NewestDestroyed, 0,
                            Call.objectOf(Call.Arguments.front()));
  }

  /// A handle belongs to one GPU, so a loop over GPUs needs one on each turn.
  void externalCall(const flow::Moment &At, const flow::ExternalCall &Call,
                    Suspicions &) override {
    if (Call.Callee && Call.Callee->Modelled &&
        llvm::is_contained(
            {flow::Behaviour::SelectsDevice, flow::Behaviour::ResetsDevice},
            Call.Callee->Modelled->Does))
      At.Now.Notes.set(DeviceSelectedAt, 0, At.Clock);
  }

  void loopTurn(const flow::Moment &At, const flow::LoopTurn &Turn,
                Suspicions &Found) override {
    flow::PathNotes &Notes = At.Now.Notes;
    const Site Loop = At.Stack.back()->Current;
    const flow::RegionId Handle = Notes.get(NewestDestroyed).value_or(0);
    if (Handle < Turn.FirstRegion ||
        At.Heap.region(Handle).Kind != flow::RegionKind::Library ||
        Notes.get(DeviceSelectedAt) > Turn.Started)
      return Notes.erase(ChurningTurns, Loop);
    const int64_t Turns =
        1 + (Turn.Number == 0 ? 0 : Notes.get(ChurningTurns, Loop).value_or(0));
    Notes.set(ChurningTurns, Loop, Turns);
    if (Turns + Turn.StandsForRest < TurnsThatAreChurn)
      return;
    const flow::Program &Code = At.Heap.Code;
    const Site Created = At.Heap.region(Handle).Allocation;
    flow::Suspicion &Made =
        reportAt(Code, Created,
                 formatv("{0} creates a handle on every turn of a loop; create "
                         "one before the loop and reuse it",
                         calleeName(Code, Created)),
                 Found);
    Made.Finding.About = describeCall(Code, Created);
    Made.NeedsEveryPath = true;
    note(Made, Code, At.site(), "the loop is here");
    note(Made, Code, At.Heap.object(At.Now, Handle).Freed, "destroyed here");
  }
};

} // namespace

std::unique_ptr<Check> makeHandleChurn() {
  return std::make_unique<HandleChurn>();
}

} // namespace cublas_lint::checks
