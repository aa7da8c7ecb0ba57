#include "Checks/Wording.h"

namespace cublas_lint::checks {

void checkMissingSync(const flow::Moment &At, const flow::MemoryUse &Use,
                      Suspicions &Found) {
  const bool ReadsShared =
      Use.IsOnHost && At.Heap.space(At.Now, Use.Pointer) == Space::Shared;
  if (Use.IsWrite || !(ReadsShared || (Use.IsAwaited && Use.Stream)))
    return;
  const flow::PendingWrite *Write = At.Now.Work.race(
      {Use.Pointer.Region, Use.Pointer.Number, Use.Bytes}, Use.Stream);
  if (!Write || !Write->IsFromCublas)
    return;
  const flow::Program &Code = At.Heap.Code;
  flow::Suspicion &Made = reportAt(
      Code, At.site(), "missing-sync",
      formatv("the host {0} a result of {1} before waiting for its stream",
              ReadsShared ? "reads" : "copies",
              calleeName(Code, Write->Writer)),
      Found);
  Made.Finding.About = describeCall(Code, Write->Writer);
  Made.Cause = Write->Writer;
  note(Made, Code, Write->Writer,
       "the write is queued here, and may not have finished");
  noteOrigin(Made, At, Use.Pointer);
}

} // namespace cublas_lint::checks
