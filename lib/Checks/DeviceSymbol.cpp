#include "Checks/Wording.h"

namespace cublas_lint::checks {

void checkDeviceSymbol(CublasCall &Call, const Settings &, Suspicions &Found) {
  for (Access &Each : Call.Accesses)
    if (!Each.IsReported && Each.Actual == Space::Symbol)
      reportWrongSide(Call, Each, "device-symbol",
                      "the host's stand-in for a device variable",
                      formatv("{0} {1} '{2}' through it; cudaGetSymbolAddress "
                              "gives the real address",
                              routineName(Call), verb(Each), Each.Shape->Name),
                      Found);
}

} // namespace cublas_lint::checks
