#include "Checks/Syntax.h"
#include "Checks/Wording.h"

#include "llvm/ADT/DenseSet.h"

namespace cublas_lint::checks {
namespace {

class StatusType final : public Check {
  void program(const Analysed &Whole, Suspicions &Found) override {
    const flow::Program &Code = Whole.Code;
    constexpr const char *Message =
        "{0} is used as a cudaError_t, whose values mean other things";
    llvm::DenseSet<Site> Explained;
    for (const flow::StatusSource &Each : Whole.Fates.sources()) {
      if (Each.Conversions.empty())
        continue;
      Explained.insert_range(Each.Conversions);
      flow::Suspicion &Made =
          reportAt(Code, Each.Conversions.front(),
                   formatv(Message, "the cublasStatus_t of " +
                                        calleeName(Code, Each.Origin)),
                   Found);
      Made.Finding.About = describeCall(Code, Each.Origin);
      if (Code.locate(Each.Origin).Line != Made.Finding.Where.Line)
        note(Made, Code, Each.Origin, "the status comes from here");
    }
    for (const WrittenCall &Each : writtenCalls(Code))
      if (Each.Match.UsedAsCudaError &&
          Each.Routine.Returns == api::Result::Status && !Each.isLowered())
        Each.suspect(
            *Each.Match.UsedAsCudaError, "",
            formatv(Message, "the cublasStatus_t of " + Each.Match.Spelling),
            Found);
    // The type alone shows it, wherever the value comes from.
    for (const flow::LinkedFunction &Function : Code.Functions) {
      if (!Function.ConvertsStatus || !Function.Home->IsLinted ||
          Function.Code->IsSystem)
        continue;
      for (const auto [Index, Each] : llvm::enumerate(Function.body().Code))
        if (Each.Op == flow::Opcode::AsCudaError && Each.Immediate &&
            !Explained.contains(Function.First + Index)) {
          reportAt(Code, Function.First + Index,
                   formatv(Message, "a cublasStatus_t"), Found);
          break;
        }
    }
  }
};

} // namespace

std::unique_ptr<Check> makeStatusType() {
  return std::make_unique<StatusType>();
}

} // namespace cublas_lint::checks
