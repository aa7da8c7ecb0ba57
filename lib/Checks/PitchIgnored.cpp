#include "Checks/Wording.h"

namespace cublas_lint::checks {

// The pitch is a multiple of this on every current GPU, so such rows get no
// padding.
constexpr int64_t UnpaddedRowBytes = 512;

namespace {

class PitchIgnored final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    flow::Algebra &Math = Call.At.Heap.Math;
    for (Access &Each : Call.Accesses) {
      const flow::Region &Memory = Call.At.Heap.region(
          Each.Pointer.isPointer() ? Each.Pointer.Region : 0);
      const std::optional<Polynomial> Leading =
          Memory.Pitch.is(0) ? std::nullopt : Call.number(Each.Shape->Leading);
      if (!Leading || !Each.ElementSize || Each.IsReported || Each.IsTable ||
          Each.Used != Truth::Yes || Call.constant(Each.Shape->Columns) == 1)
        continue;
      const Polynomial Step = Math.mul(*Leading, {*Each.ElementSize});
      // A test of the pitch shows that the program has thought of it.
      const auto MentionsPitch = [&](Polynomial P) {
        return Math.mentions(P, [&](flow::Symbol S) {
          return Math.info(S).Kind == flow::SymbolKind::Pitch;
        });
      };
      const bool IsPacked =
          Step == Memory.RowBytes &&
          !Math.divideExactly(Memory.RowBytes, UnpaddedRowBytes) &&
          Call.Assumed.holds(Math, Math.apply(flow::Opcode::Equal, Step,
                                              Memory.Pitch)) != Truth::Yes &&
          !MentionsPitch(Step);
      if (!IsPacked)
        continue;
      const int Parameter = Each.Shape->LeadingParameter;
      const std::string Name =
          Parameter < 0
              ? "its leading dimension"
              : formatv("'{0}'", Call.Routine.Parameters[Parameter].Name).str();
      flow::Suspicion &Made = reportOn(
          Call, Each,
          formatv("{0} has padded rows, but {1} gets their width ({2}) "
                  "for {3}; it must be the "
                  "pitch divided by {4}",
                  argumentName(Call, Each), routineName(Call),
                  print(Call, *Leading), Name, *Each.ElementSize),
          Found);
      noteOrigin(Made, Call.At, Each.Pointer);
    }
  }
};

} // namespace

std::unique_ptr<Check> makePitchIgnored() {
  return std::make_unique<PitchIgnored>();
}

} // namespace cublas_lint::checks
