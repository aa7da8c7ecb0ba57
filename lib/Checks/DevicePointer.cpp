#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class DevicePointer final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    for (Access &Each : Call.Accesses)
      if (!Each.IsReported && Each.Actual == Space::Device &&
          !Each.Shape->PointerMode && isProvedWrong(Call, Each))
        reportWrongSide(Call, Each, "device memory",
                        formatv("{0} {1} '{2}' on the host", routineName(Call),
                                verb(Each), Each.Shape->Name),
                        Found);
  }

  void memoryUse(const flow::Moment &At, const flow::MemoryUse &Use,
                 Suspicions &Found) override {
    if (!Use.IsOnHost || At.Heap.space(At.Now, Use.Pointer) != Space::Device)
      return;
    const flow::Region &Memory = At.Heap.region(Use.Pointer.Region);
    if (Memory.Kind != flow::RegionKind::Heap)
      return;
    flow::Suspicion &Made =
        reportAt(At.Heap.Code, At.site(),
                 formatv("host code {0} device memory that cuBLAS uses",
                         Use.IsWrite ? "writes" : "reads"),
                 Found);
    Made.Cause = Use.Pointer.Region;
    noteOrigin(Made, At, Use.Pointer);
  }

  /// Device memory that cuBLAS never gets is not this tool's business.
  bool stands(flow::Memory &Heap, flow::Suspicion &Made) override {
    return Made.Finding.About || Heap.region(Made.Cause).IsUsedByCublas;
  }
};

} // namespace

std::unique_ptr<Check> makeDevicePointer() {
  return std::make_unique<DevicePointer>();
}

} // namespace cublas_lint::checks
