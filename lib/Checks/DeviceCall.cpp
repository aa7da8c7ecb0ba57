#include "Checks/Wording.h"

namespace cublas_lint::checks {

void checkDeviceCall(const flow::Program &Code, const flow::Statuses &,
                     const Settings &, Suspicions &Found) {
  for (const flow::Unit &File : Code.Units)
    for (const flow::DeviceCall &Each : File.Code->DeviceCalls) {
      const report::Location Where = File.Code->locate(Each.Where);
      if (File.IsLinted)
        Found.push_back(
            {{.Where = Where,
              .Check = "cublas-device-call",
              .Message = formatv("{0} is called from device code, but cuBLAS "
                                 "can only be called from the host",
                                 Each.Spelling),
              .Function = Each.Function,
              .About = report::Call{Where, Where.Line, Each.Symbol,
                                    Each.Function}}});
    }
}

} // namespace cublas_lint::checks
