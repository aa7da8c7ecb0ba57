#include "Checks/StrayHostStores.h"
#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class HostPointer final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    Strays.observe(Call);
    if (options().PageableMemoryAccess && !Call.Routine.IsTransfer)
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
      reportWrongSide(Call, Each, "host memory", But, Found);
      // A copy in the wrong direction is one fault.
      if (Call.Routine.IsTransfer)
        for (Access &Other : Call.Accesses)
          Other.IsReported = true;
    }
  }

  void program(const Analysed &Whole, Suspicions &Found) override {
    if (Whole.Known && !options().PageableMemoryAccess)
      Strays.report(Whole, Found);
  }

  StrayHostStores Strays;
};

} // namespace

std::unique_ptr<Check> makeHostPointer() {
  return std::make_unique<HostPointer>();
}

} // namespace cublas_lint::checks
