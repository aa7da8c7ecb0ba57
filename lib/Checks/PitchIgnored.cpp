#include "Checks/Wording.h"

namespace cublas_lint::checks {

// The pitch is a multiple of this on every current GPU, so such rows get no
// padding.
constexpr int64_t UnpaddedRowBytes = 512;

static bool mentionsPitch(const flow::Algebra &Math, Polynomial P) {
  return Math.mentions(P, [&](flow::Symbol Each) {
    return Math.info(Each).Kind == flow::SymbolKind::Pitch;
  });
}

/// A test of the pitch shows that the program has thought of it, and so may a
/// test that is not seen. One row has no gap that matters.
static bool mayHaveGaps(CublasCall &Call, const flow::Region &Memory) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const bool IsOfClass = !Memory.Sides[0].is(0);
  const auto MayBeChecked = [&](flow::Symbol Each) {
    return Math.info(Each).MayBeChecked || Math.info(Each).WasForgotten;
  };
  return !Math.divideExactly(Memory.RowBytes, UnpaddedRowBytes) &&
         Call.Assumed.range(Math, Math.sub(Memory.Pitch, Memory.RowBytes))
                 .High > 0 &&
         Call.Assumed.holds(Math, Math.apply(flow::Opcode::Equal,
                                             Memory.RowBytes, Memory.Pitch)) !=
             Truth::Yes &&
         !(IsOfClass && (Call.Assumed.range(Math, Memory.Sides[0]).High <= 1 ||
                         Math.mentions(Memory.Pitch, MayBeChecked) ||
                         Math.mentions(Memory.Sides[0], MayBeChecked)));
}

namespace {

class PitchIgnored final : public Check {
  void entryStarts() override { CopiedWhole.clear(); }

  /// A program may ignore the padding from some point on, which only wastes
  /// memory.
  bool stands(flow::Memory &, flow::Suspicion &Made) override {
    return !CopiedWhole.contains(Made.Subject);
  }

  void externalCall(const flow::Moment &At, const flow::ExternalCall &Call,
                    Suspicions &) override {
    const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
    noteUses(At, Call.Arguments, Does && Does->Does == flow::Behaviour::Copies);
  }

  void noteUses(const flow::Moment &At, llvm::ArrayRef<Value> Arguments,
                bool IsCopy) {
    for (const Value &Memory : Arguments) {
      if (!Memory.isPointer() || At.Heap.region(Memory.Region).Pitch.is(0))
        continue;
      if (llvm::any_of(Arguments, [&](const Value &Each) {
            return (Each.isInteger() || Each.isPointer()) &&
                   mentionsPitch(At.Heap.Math, Each.Number);
          }))
        CopiedWhole.erase(Memory.Region);
      else if (IsCopy)
        CopiedWhole.insert(Memory.Region);
    }
  }

  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    flow::Algebra &Math = Call.At.Heap.Math;
    noteUses(Call.At, Call.Arguments, /*IsCopy=*/false);
    for (Access &Each : Call.Accesses) {
      const flow::Region &Memory = Call.At.Heap.region(
          Each.Pointer.isPointer() ? Each.Pointer.Region : 0);
      const std::optional<Polynomial> Leading =
          Memory.Pitch.is(0) ? std::nullopt : Call.number(Each.Shape->Leading);
      if (!Leading || !Each.ElementSize || Each.IsReported || Each.IsTable ||
          Each.Used != Truth::Yes || Call.constant(Each.Shape->Columns) == 1)
        continue;
      const Polynomial Step = Math.mul(*Leading, {*Each.ElementSize});
      if (!mayHaveGaps(Call, Memory))
        continue;
      if (Leading->is(1) && !Each.Shape->IsMatrix &&
          Each.Elements == Math.mul(Memory.Sides[0], Memory.Sides[1]))
        noteOrigin(
            reportOn(Call, Each,
                     formatv("{0} has padded rows, but {1} takes its {2} "
                             "elements as one run",
                             argumentName(Call, Each), routineName(Call),
                             print(Call, *Each.Elements)),
                     Found),
            Call.At, Each.Pointer);
      if (Step != Memory.RowBytes || mentionsPitch(Math, Step))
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

  /// Pitched memory that was copied as one run since its pitch was last used.
  llvm::DenseSet<flow::RegionId> CopiedWhole;
};

} // namespace

std::unique_ptr<Check> makePitchIgnored() {
  return std::make_unique<PitchIgnored>();
}

} // namespace cublas_lint::checks
