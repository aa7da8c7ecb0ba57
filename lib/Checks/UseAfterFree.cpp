#include "Checks/Wording.h"
#include "Flow/Engine/Given.h"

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
    if (const Value Workspace = Call.workspace(); freedAt(Call, Workspace) != 0)
      explain(reportOn(Call, 0,
                       formatv("the workspace of {0} has been freed, but {1} "
                               "may write to it",
                               argumentName(Call, 0), routineName(Call)),
                       Found),
              Call, Workspace);
  }

  void externalCall(const flow::Moment &At, const flow::ExternalCall &Call,
                    Suspicions &Found) override {
    const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
    if (!Does || Does->Does != flow::Behaviour::LaunchesGraph)
      return;
    const Value Graph = flow::Given{Call.Arguments}[Does->Source];
    const flow::Program &Code = At.Heap.Code;
    for (const flow::GraphOperand &Each : At.Now.Gpu.GraphOperands) {
      const Site Freed = At.Heap.object(At.Now, Each.Memory.Region).Freed;
      if (!Graph.isPointer() || Each.Graph != Graph.Region ||
          Each.IsHostScalar || Freed == 0)
        continue;
      flow::Suspicion &Made =
          reportAt(Code, At.site(),
                   formatv("the graph's {0} uses '{1}', which has been freed",
                           calleeName(Code, Each.Call), Each.Name),
                   Found);
      Made.Finding.About = describeCall(Code, Each.Call);
      Made.Cause = Each.Memory.Region;
      note(Made, Code, Each.Call, "the call is captured here");
      return note(Made, Code, Freed, "freed here");
    }
  }
};

} // namespace

std::unique_ptr<Check> makeUseAfterFree() {
  return std::make_unique<UseAfterFree>();
}

} // namespace cublas_lint::checks
