#include "Checks/Races.h"
#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class MissingSync final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    reportRacingOperand(Call, /*HostWaits=*/true, Found);
  }

  void memoryUse(const flow::Moment &At, const flow::MemoryUse &Use,
                 Suspicions &Found) override {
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
        Code, At.site(),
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
};

} // namespace

std::unique_ptr<Check> makeMissingSync() {
  return std::make_unique<MissingSync>();
}

} // namespace cublas_lint::checks
