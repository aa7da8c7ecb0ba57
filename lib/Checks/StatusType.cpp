#include "Checks/Wording.h"

#include "llvm/ADT/DenseSet.h"

namespace cublas_lint::checks {

void checkStatusType(const flow::Program &Code, const flow::Statuses &Fates,
                     const Settings &, Suspicions &Found) {
  constexpr const char *Message =
      "{0} is used as a cudaError_t, whose values mean other things";
  llvm::DenseSet<Site> Explained;
  for (const flow::StatusSource &Each : Fates.sources()) {
    if (Each.Conversions.empty())
      continue;
    Explained.insert_range(Each.Conversions);
    flow::Suspicion &Made =
        reportAt(Code, Each.Conversions.front(), "status-type",
                 formatv(Message, "the cublasStatus_t of " +
                                      calleeName(Code, Each.Origin)),
                 Found);
    Made.Finding.About = describeCall(Code, Each.Origin);
    if (Code.locate(Each.Origin).Line != Made.Finding.Where.Line)
      note(Made, Code, Each.Origin, "the status comes from here");
  }
  // The type alone shows it, wherever the value comes from.
  for (const flow::LinkedFunction &Function : Code.Functions) {
    if (!Function.ConvertsStatus || !Function.Home->IsLinted ||
        Function.Code->IsSystem)
      continue;
    for (const auto [Index, Each] : llvm::enumerate(Function.body().Code))
      if (Each.Op == flow::Opcode::AsCudaError && Each.Immediate &&
          !Explained.contains(Function.First + Index)) {
        reportAt(Code, Function.First + Index, "status-type",
                 formatv(Message, "a cublasStatus_t"), Found);
        break;
      }
  }
}

} // namespace cublas_lint::checks
