#include "Checks/Wording.h"

namespace cublas_lint::checks {

void checkDevicePointer(CublasCall &Call, const Settings &, Suspicions &Found) {
  for (Access &Each : Call.Accesses)
    if (!Each.IsReported && Each.Actual == Space::Device &&
        !Each.Shape->PointerMode && isProvedWrong(Call, Each))
      reportWrongSide(Call, Each, "device-pointer", "device memory",
                      formatv("{0} {1} '{2}' on the host", routineName(Call),
                              verb(Each), Each.Shape->Name),
                      Found);
}

void checkHostDereference(const flow::Moment &At, const flow::MemoryUse &Use,
                          Suspicions &Found) {
  if (!Use.IsOnHost || At.Heap.space(At.Now, Use.Pointer) != Space::Device)
    return;
  const flow::Region &Memory = At.Heap.region(Use.Pointer.Region);
  if (Memory.Kind != flow::RegionKind::Heap)
    return;
  flow::Suspicion &Made =
      reportAt(At.Heap.Code, At.site(), "device-pointer",
               formatv("host code {0} device memory that cuBLAS uses",
                       Use.IsWrite ? "writes" : "reads"),
               Found);
  Made.OnlyIfCublasUses = Use.Pointer.Region;
  Made.Cause = Use.Pointer.Region;
  noteOrigin(Made, At, Use.Pointer);
}

} // namespace cublas_lint::checks
