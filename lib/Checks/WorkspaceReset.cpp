#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

// By handle.
constexpr flow::NoteKind WorkspaceSetAt{flow::NoteKind::Join::GreatestOfEither};
constexpr flow::NoteKind WorkspaceDiscardedAt{flow::NoteKind::Join::LeastIfBoth,
                                              /*KeepsPathsApart=*/true};

class WorkspaceReset final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    if (Call.Routine.Family != api::Interface::V2 || Call.Arguments.empty() ||
        Call.Routine.Parameters.front().Kind != api::Role::Object)
      return;
    flow::PathNotes &Notes = Call.At.Now.Notes;
    const flow::RegionId Handle = Call.objectOf(Call.Arguments.front());
    const Value Workspace =
        Call.attribute(Call.Arguments.front(), api::HandleWorkspace);
    for (const api::Effect &Each : Call.Routine.Effects) {
      if (Each.Kind != api::EffectKind::Set ||
          Call.constant(Each.Id) != api::HandleWorkspace)
        continue;
      if (Each.Value->Kind != api::Op::Constant) {
        Notes.set(WorkspaceSetAt, Handle, Call.At.site());
        Notes.erase(WorkspaceDiscardedAt, Handle);
      } else if (Workspace.isPointer()) {
        Notes.set(WorkspaceDiscardedAt, Handle, Call.At.site());
      } else if (!Workspace.isZero()) {
        Notes.erase(WorkspaceDiscardedAt, Handle);
      }
    }
    const Site Discarded = Notes.get(WorkspaceDiscardedAt, Handle).value_or(0);
    if (!Call.Routine.IsCompute || Discarded == 0 || !Workspace.isZero())
      return;
    const flow::Program &Code = Call.At.Heap.Code;
    flow::Suspicion &Made =
        reportAt(Code, Discarded,
                 formatv("{0} discards the handle's workspace, which is not "
                         "set again before {1}",
                         calleeName(Code, Discarded), routineName(Call)),
                 Found);
    Made.Finding.About = describeCall(Code, Discarded);
    note(Made, Code, Notes.get(WorkspaceSetAt, Handle).value_or(0),
         "the workspace is set here");
    note(Made, Code, Call.At.site(), "this call runs without it");
  }
};

} // namespace

std::unique_ptr<Check> makeWorkspaceReset() {
  return std::make_unique<WorkspaceReset>();
}

} // namespace cublas_lint::checks
