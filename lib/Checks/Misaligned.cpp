#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class Misaligned final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    checkConstraints(Call, api::Fault::Misaligned, Found);
    flow::Algebra &Math = Call.At.Heap.Math;
    for (Access &Each : Call.Accesses) {
      if (Each.IsReported || !Each.Pointer.isPointer() ||
          Each.Pointer.Number.is(0) || Each.Used != Truth::Yes)
        continue;
      const int64_t Alignment =
          Each.IsTable ? flow::PointerType.Bytes
                       : Call.constant(Each.Shape->Alignment).value_or(1);
      const Polynomial Offset = Call.Assumed.resolve(Math, Each.Pointer.Number);
      if (Alignment <= 1 ||
          Call.At.Heap.region(Each.Pointer.Region).Alignment % Alignment != 0 ||
          Math.stride(Offset) % Alignment != 0 ||
          Offset.Constant % Alignment == 0)
        continue;
      noteOrigin(
          reportOn(Call, Each,
                   formatv("{0} is {1} bytes into its allocation, but {2} "
                           "needs '{3}' aligned to {4} bytes",
                           argumentName(Call, Each), print(Call, Offset),
                           routineName(Call), Each.Shape->Name, Alignment),
                   Found),
          Call.At, Each.Pointer);
    }
  }
};

} // namespace

std::unique_ptr<Check> makeMisaligned() {
  return std::make_unique<Misaligned>();
}

} // namespace cublas_lint::checks
