#include "Checks/Races.h"
#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class StreamOrder final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    reportRacingOperand(Call, /*HostWaits=*/false, Found);
  }

  void memoryUse(const flow::Moment &At, const flow::MemoryUse &Use,
                 Suspicions &Found) override {
    if (Use.IsWrite || Use.IsAwaited || !Use.Stream)
      return;
    const flow::PendingWrite *Write = At.Now.Work.race(
        {Use.Pointer.Region, Use.Pointer.Number, Use.Bytes}, Use.Stream);
    if (!Write || !describeCall(At.Heap.Code, Write->Writer))
      return;
    flow::Suspicion &Made =
        reportAt(At.Heap.Code, At.site(),
                 formatv("{0} reads what {1} writes on another stream, and "
                         "nothing orders the two",
                         calleeName(At.Heap.Code, At.site()),
                         calleeName(At.Heap.Code, Write->Writer)),
                 Found);
    Made.Finding.About = describeCall(At.Heap.Code, Write->Writer);
    explainRace(Made, At, *Write, *Use.Stream);
  }
};

} // namespace

std::unique_ptr<Check> makeStreamOrder() {
  return std::make_unique<StreamOrder>();
}

} // namespace cublas_lint::checks
