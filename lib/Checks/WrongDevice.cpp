#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

/// The device that was current when the handle, stream or buffer was made.
std::optional<Polynomial> deviceOf(const flow::Moment &At, Value Made) {
  return Made.isPointer() && !At.Heap.object(At.Now, Made.Region).IsMany
             ? At.Heap.region(Made.Region).Device
             : std::nullopt;
}

/// Reports Made, at Parameter, unless it may belong to the current device.
flow::Suspicion *reportIfForeign(CublasCall &Call, int Parameter, Value Made,
                                 const std::string &Name, Suspicions &Found) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const std::optional<Polynomial> Current = Call.At.Now.Gpu.Device;
  const std::optional<Polynomial> Own = deviceOf(Call.At, Made);
  if (!Current || !Own || Current == Own)
    return nullptr;
  flow::Excess Proof =
      flow::exceeds(Math, Call.At.Now.Path, *Current, *Own, {});
  if (Proof.Exceeds != Truth::Yes)
    Proof = flow::exceeds(Math, Call.At.Now.Path, *Own, *Current, {});
  if (Proof.Exceeds != Truth::Yes)
    return nullptr;
  flow::Suspicion &Report = reportOn(
      Call, Parameter,
      formatv("{0} belongs to device {1}, but {2} runs on device {3}", Name,
              print(Call, *Own), routineName(Call), print(Call, *Current)),
      Found);
  Report.Finding.Message += example(Math, Proof, Report);
  const Site Created = Call.At.Heap.region(Made.Region).Allocation;
  Report.Cause = Created;
  note(Report, Call.At.Heap.Code, Created,
       formatv("{0} made it here, while device {1} was current",
               calleeName(Call.At.Heap.Code, Created), print(Call, *Own)));
  return &Report;
}

class WrongDevice final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    const api::Routine &Routine = Call.Routine;
    // Copies work between any devices, and Xt chooses its own.
    if (!Routine.IsCompute || !Routine.Stream || !Call.At.Now.Gpu.Device)
      return;
    const bool IsV2 = Routine.Family == api::Interface::V2;
    if (IsV2 && reportIfForeign(Call, 0, Call.Arguments.front(),
                                argumentName(Call, 0), Found))
      return;
    const int Holder = IsV2 ? 0 : static_cast<int>(Routine.Stream->Value);
    const std::string Of = IsV2 ? " of " + argumentName(Call, 0) : "";
    if (reportIfForeign(Call, Holder, Call.evaluate(*Routine.Stream),
                        "the stream" + Of, Found) ||
        Call.At.Now.Gpu.MayShareMemory)
      return;
    flow::Suspicion *Report =
        reportIfForeign(Call, 0, Call.workspace(), "the workspace" + Of, Found);
    for (const Access &Each : Call.Accesses)
      if (!Report && !Each.IsReported && Each.Used == Truth::Yes &&
          Each.Actual == Space::Device)
        Report = reportIfForeign(Call, Each.Shape->Parameter, Each.Pointer,
                                 argumentName(Call, Each), Found);
    if (Report)
      Report->Finding.Message += ", and peer access is not enabled";
  }
};

} // namespace

std::unique_ptr<Check> makeWrongDevice() {
  return std::make_unique<WrongDevice>();
}

} // namespace cublas_lint::checks
