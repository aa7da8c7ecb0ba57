#include "Checks/Wording.h"

namespace cublas_lint::checks {

void checkHostPointer(CublasCall &Call, const Settings &Options,
                      Suspicions &Found) {
  if (Options.PageableMemoryAccess && !Call.Routine.IsTransfer)
    return;
  for (Access &Each : Call.Accesses) {
    if (Each.IsReported || Each.Actual != Space::Host ||
        Each.Shape->PointerMode || !isProvedWrong(Call, Each))
      continue;
    const std::string But =
        formatv("{0} {1} {2}'{3}' on the GPU", routineName(Call), verb(Each),
                Each.IsTable ? "the pointer table "
                : Each.Entry ? "the entries of "
                             : "",
                Each.Shape->Name);
    reportWrongSide(Call, Each, "host-pointer", "host memory", But, Found);
    // A copy in the wrong direction is one fault.
    if (Call.Routine.IsTransfer)
      for (Access &Other : Call.Accesses)
        Other.IsReported = true;
  }
}

} // namespace cublas_lint::checks
