#include "Checks/Wording.h"

namespace cublas_lint::checks {

static Site freedAt(CublasCall &Call, Value Pointer) {
  return Pointer.isPointer()
             ? Call.At.Heap.object(Call.At.Now, Pointer.Region).Freed
             : 0;
}

static void explain(flow::Suspicion &Made, CublasCall &Call, Value Pointer) {
  Made.Cause = Pointer.Region;
  noteOrigin(Made, Call.At, Pointer);
  note(Made, Call.At.Heap.Code, freedAt(Call, Pointer), "freed here");
}

namespace {

class UseAfterFree final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    for (Access &Each : Call.Accesses) {
      const bool IsOutOfScope =
          Each.Pointer.isPointer() &&
          Call.At.Heap.isDead(Call.At.Now, Each.Pointer.Region);
      if (Each.IsReported || Each.Used != Truth::Yes ||
          (!IsOutOfScope && freedAt(Call, Each.Pointer) == 0))
        continue;
      explain(
          reportOn(Call, Each,
                   formatv("{0} {1}, but {2} {3} '{4}'",
                           argumentName(Call, Each),
                           IsOutOfScope
                               ? "points to a variable whose lifetime has ended"
                               : "has been freed",
                           routineName(Call), verb(Each), Each.Shape->Name),
                   Found),
          Call, Each.Pointer);
    }
    if (!Call.Routine.IsCompute || Call.Routine.Family != api::Interface::V2)
      return;
    if (const Value Workspace =
            Call.attribute(Call.Arguments.front(), api::HandleWorkspace);
        freedAt(Call, Workspace) != 0)
      explain(reportOn(Call, 0,
                       formatv("the workspace of {0} has been freed, but {1} "
                               "may write to it",
                               argumentName(Call, 0), routineName(Call)),
                       Found),
              Call, Workspace);
  }
};

} // namespace

std::unique_ptr<Check> makeUseAfterFree() {
  return std::make_unique<UseAfterFree>();
}

} // namespace cublas_lint::checks
