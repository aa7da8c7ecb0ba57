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

/// Whether a method may know that its object has one row, or a width that needs
/// no padding, as from `columns % 32 == 0` or from a test that is not seen.
static bool mayKnowOfNoGaps(CublasCall &Call, const flow::Region &Memory) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const flow::Conditions &Path = Call.Assumed;
  const auto [Height, Width] = Memory.Sides;
  llvm::SmallVector<flow::Symbol> Sizes;
  for (const Polynomial Each : {Height, Width, Memory.Pitch}) {
    Math.leaves(Each, Sizes);
    Math.leaves(Path.resolve(Math, Each), Sizes);
  }
  const auto IsComputedFromSize = [&](flow::Symbol Factor) {
    return Math.info(Factor).Kind == flow::SymbolKind::Derived &&
           Math.mentions(flow::Algebra::of(Factor), [&](flow::Symbol Each) {
             return llvm::is_contained(Sizes, Each);
           });
  };
  for (const flow::Conditions::Bound &Test : Call.At.Now.Path.bounds())
    for (const flow::Term &Each : Math.terms({0, Test.Terms}))
      if (llvm::any_of(Each.factors(), IsComputedFromSize))
        return true;
  return llvm::any_of(Sizes, [&](flow::Symbol Each) {
    const flow::Range Values = Path.range(Math, flow::Algebra::of(Each));
    return Math.info(Each).MayBeChecked || Math.info(Each).WasForgotten ||
           Values.isPoint() || Values.High <= 1;
  });
}

/// A test of the pitch shows that the program has thought of it.
static bool mayHaveGaps(CublasCall &Call, const flow::Region &Memory) {
  flow::Algebra &Math = Call.At.Heap.Math;
  return !Math.divideExactly(Memory.RowBytes, UnpaddedRowBytes) &&
         Call.Assumed.holds(Math, Math.apply(flow::Opcode::LessEqual,
                                             Memory.Pitch, Memory.RowBytes)) !=
             Truth::Yes &&
         (Memory.Sides[0].is(0) || !mayKnowOfNoGaps(Call, Memory));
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
