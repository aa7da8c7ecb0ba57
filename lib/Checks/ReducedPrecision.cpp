#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

/// By handle: the call that let it round FP32 inputs to TF32.
constexpr flow::NoteKind AllowsTF32At{flow::NoteKind::Join::LeastIfBoth};

class ReducedPrecision final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    if (Call.Arguments.empty())
      return;
    const flow::RegionId Handle = Call.objectOf(Call.Arguments.front());
    for (const auto [Wanted, Given] :
         llvm::zip(Call.Routine.Parameters, Call.Arguments)) {
      if (Wanted.Kind != api::Role::MathMode || Handle == 0)
        continue;
      if ((Given.constant().value_or(0) & api::MathModeMask) == api::TF32Math)
        Call.At.Now.Notes.set(AllowsTF32At, Handle, Call.At.site());
      else
        Call.At.Now.Notes.erase(AllowsTF32At, Handle);
    }
    if (!Call.Routine.UsesTensorCores)
      return;
    const auto IsSingle = [](const Access &Each) {
      return Each.Shape->Kind != api::OperandKind::Data ||
             Each.Type == api::Real32F || Each.Type == api::Complex32F;
    };
    if (llvm::all_of(Call.Accesses, IsSingle))
      advise(Call, Call.At.Now.Notes.get(AllowsTF32At, Handle).value_or(0),
             "rounds its inputs to TF32", Found);
    for (const auto [Wanted, Given] :
         llvm::zip(Call.Routine.Parameters, Call.Arguments))
      if (Wanted.Object == api::ObjectKind::MatmulDesc) {
        const Value Type = Call.attribute(Given, api::MatmulComputeType);
        if (Type.constant() == api::ComputeFastTF32)
          advise(Call, Type.Cause, "rounds its inputs to TF32", Found);
        else if (Type.constant() == api::Compute16F)
          advise(Call, Type.Cause, "accumulates in 16 bits", Found);
      }
  }

  /// Unknown code may set the mode back.
  void externalCall(const flow::Moment &At, const flow::ExternalCall &Call,
                    Suspicions &) override {
    if (!Call.Written.IsLaunch && !(Call.Callee && Call.Callee->Code->IsSystem))
      At.Now.Notes.eraseAll(AllowsTF32At);
  }

  /// A setting in the function of the call is there for its reader to see.
  static void advise(CublasCall &Call, Site Setting, llvm::StringRef Does,
                     Suspicions &Found) {
    const flow::Program &Code = Call.At.Heap.Code;
    if (Setting == 0 ||
        &Code.functionAt(Setting) == &Code.functionAt(Call.At.site()))
      return;
    flow::Suspicion &Made =
        reportOn(Call, api::NoParameter,
                 formatv("{0} {1}, because of a setting in another function",
                         routineName(Call), Does),
                 Found);
    Made.Cause = Setting;
    note(Made, Code, Setting, "the setting is made here");
  }
};

} // namespace

std::unique_ptr<Check> makeReducedPrecision() {
  return std::make_unique<ReducedPrecision>();
}

} // namespace cublas_lint::checks
