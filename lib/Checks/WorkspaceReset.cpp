#include "Checks/Wording.h"

namespace cublas_lint::checks {

void checkWorkspaceReset(CublasCall &Call, const Settings &,
                         Suspicions &Found) {
  if (!Call.Routine.IsCompute || Call.Routine.Family != api::Interface::V2)
    return;
  const Value Workspace =
      Call.attribute(Call.Arguments.front(), api::HandleWorkspace);
  if (Workspace.From != flow::Origin::Discarded)
    return;
  const flow::Program &Code = Call.At.Heap.Code;
  flow::Suspicion &Made =
      reportAt(Code, Workspace.Cause, "workspace-reset",
               formatv("{0} discards the handle's workspace, which is not set "
                       "again before {1}",
                       calleeName(Code, Workspace.Cause), routineName(Call)),
               Found);
  Made.Finding.About = describeCall(Code, Workspace.Cause);
  note(Made, Code,
       Call.At.Heap.object(Call.At.Now, Call.objectOf(Call.Arguments.front()))
           .Remembered,
       "the workspace is set here");
  note(Made, Code, Call.At.site(), "this call runs without it");
}

} // namespace cublas_lint::checks
