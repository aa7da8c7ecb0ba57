#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class DeviceCall final : public Check {
  void program(const Analysed &Whole, Suspicions &Found) override {
    const flow::Program &Code = Whole.Code;
    for (const flow::Unit &File : Code.Units)
      for (const flow::DeviceCall &Each : File.Code->DeviceCalls) {
        const report::Location Where = File.Code->locate(Each.Where);
        if (File.IsLinted)
          Found.push_back(
              {{.Where = Where,

                .Message = formatv("{0} is called from device code, but cuBLAS "
                                   "can only be called from the host",
                                   Each.Spelling),
                .Function = Each.Function,
                .About = report::Call{Where, Where.Line, Each.Symbol,
                                      Each.Function}}});
      }
  }
};

} // namespace

std::unique_ptr<Check> makeDeviceCall() {
  return std::make_unique<DeviceCall>();
}

} // namespace cublas_lint::checks
