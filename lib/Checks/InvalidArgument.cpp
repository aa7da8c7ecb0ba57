#include "Api/Evaluate.h"
#include "Checks/Wording.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::checks {

static void checkEnumerators(CublasCall &Call, Suspicions &Found) {
  for (const auto [Index, Wanted] : llvm::enumerate(Call.Routine.Parameters)) {
    const std::optional<int64_t> Given = Call.Arguments[Index].constant();
    if (!Wanted.Values || !Given || Call.HasBadSize)
      continue;
    const bool IsLetter = Wanted.Kind == api::Role::Letter;
    if (IsLetter ? api::letterValue(*Wanted.Values, *Given).has_value()
                 : llvm::any_of(Wanted.Values->Values,
                                [&](const api::Enumerator &Each) {
                                  return Each.Value == Given;
                                }))
      continue;
    const auto Parameter = static_cast<int>(Index);
    reportOn(Call, Parameter,
             formatv("{0} is {1}, which is no {2} that {3} accepts for '{4}'",
                     argumentName(Call, Parameter), *Given,
                     IsLetter ? "letter" : Wanted.Values->Name,
                     routineName(Call), Wanted.Name),
             Found);
    Call.HasBadSize = true;
  }
}

/// A rule that only some GPUs have is an error if the program is built for one
/// of them. It is a warning if the program may be run on one: its code for an
/// older GPU also runs on a newer.
static void checkRulesOfSomeGpus(CublasCall &Call,
                                 llvm::ArrayRef<unsigned> BuiltFor,
                                 Suspicions &Found) {
  const auto Assume = [&](unsigned Architecture) {
    const llvm::SaveAndRestore Assumed(Call.Architecture, {Architecture});
    checkConstraints(Call, api::Fault::Rejected, Found);
  };
  llvm::for_each(BuiltFor, Assume);
  // Hopper has all such rules, since they were measured on it.
  constexpr unsigned Hopper = 90;
  const size_t Certain = Found.size();
  if (BuiltFor.empty() || *llvm::max_element(BuiltFor) < Hopper)
    Assume(Hopper);
  for (flow::Suspicion &Each : llvm::drop_begin(Found, Certain))
    Each.Finding.Level = report::Severity::Warning;
}

namespace {

class InvalidArgument final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    checkEnumerators(Call, Found);
    for (const api::Fault Kind :
         {api::Fault::Rejected, api::Fault::Ignored, api::Fault::Undefined})
      checkConstraints(Call, Kind, Found);
    if (Call.Routine.Family == api::Interface::Lt && Call.Routine.IsCompute)
      checkRulesOfSomeGpus(Call, options().Architectures, Found);
  }
};

} // namespace

std::unique_ptr<Check> makeInvalidArgument() {
  return std::make_unique<InvalidArgument>();
}

} // namespace cublas_lint::checks
