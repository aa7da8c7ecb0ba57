#include "Checks/Wording.h"

namespace cublas_lint::checks {

void reportChurn(const flow::Moment &At, flow::RegionId Handle,
                 Suspicions &Found) {
  const flow::Program &Code = At.Heap.Code;
  const Site Created = At.Heap.region(Handle).Allocation;
  flow::Suspicion &Made =
      reportAt(Code, Created, "handle-churn",
               formatv("{0} creates a handle on every turn of a loop; create "
                       "one before the loop and reuse it",
                       calleeName(Code, Created)),
               Found);
  Made.Finding.About = describeCall(Code, Created);
  note(Made, Code, At.site(), "the loop is here");
  note(Made, Code, At.Heap.object(At.Now, Handle).Freed, "destroyed here");
}

} // namespace cublas_lint::checks
