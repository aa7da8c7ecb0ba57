#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class SizeOverflow final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    const auto Check = [&](int Index, Value Given, llvm::StringRef Name) {
      if (Given.From != flow::Origin::Wrapped || !Given.Number.isConstant())
        return;
      flow::Suspicion &Made = reportOn(
          Call, Index,
          formatv("{0} has wrapped in 32 bits, so {1} gets {2}{3} for '{4}'",
                  argumentName(Call, Index), routineName(Call),
                  Given.isPointer() ? "a byte offset of " : "",
                  Given.Number.Constant, Name),
          Found);
      Made.Cause = Given.Cause;
      note(Made, Call.At.Heap.Code, Given.Cause, "the value does not fit here");
      Call.HasBadSize = true;
    };
    using enum api::Role;
    for (const auto [Index, Wanted] : llvm::enumerate(Call.Routine.Parameters))
      if (llvm::is_contained(
              {Size, LeadingDimension, Increment, Stride, Buffer}, Wanted.Kind))
        Check(static_cast<int>(Index), Call.Arguments[Index], Wanted.Name);
    if (const std::optional<flow::AttributeAccess> Set = Call.attributeAccess();
        Set && Set->Described->Size == sizeof(int64_t))
      Check(Set->Parameter, Set->Given, Set->Described->Name);
  }
};

} // namespace

std::unique_ptr<Check> makeSizeOverflow() {
  return std::make_unique<SizeOverflow>();
}

} // namespace cublas_lint::checks
