#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class DeviceSymbol final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    for (Access &Each : Call.Accesses)
      if (!Each.IsReported && Each.Actual == Space::Symbol)
        reportWrongSide(
            Call, Each, "the host's stand-in for a device variable",
            formatv("{0} {1} '{2}' through it; cudaGetSymbolAddress "
                    "gives the real address",
                    routineName(Call), verb(Each), Each.Shape->Name),
            Found);
  }
};

} // namespace

std::unique_ptr<Check> makeDeviceSymbol() {
  return std::make_unique<DeviceSymbol>();
}

} // namespace cublas_lint::checks
