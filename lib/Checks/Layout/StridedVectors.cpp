#include "Checks/Layout/StridedVectors.h"

#include "Flow/Engine/Given.h"

namespace cublas_lint::checks {

void StridedVectors::observe(const flow::Moment &At,
                             const flow::ExternalCall &Call) {
  const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
  if (!Does || Does->Does != flow::Behaviour::StatesStep)
    return;
  const flow::Given Argument{Call.Arguments};
  const Value Start = Argument[Does->Pointer];
  const std::optional<Polynomial> Count = Argument.size(Does->Count);
  const std::optional<Polynomial> Step = Argument.size(Does->Size);
  Known.erase({Start.Region, Start.Number});
  if (Start.isPointer() && Count && Step)
    Known[{Start.Region, Start.Number}] = {*Count, *Step, At.site()};
}

/// An unknown stride is often 1. A size that the caller chooses seldom is.
static bool exceedsOne(CublasCall &Call, Polynomial Number) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const flow::Range Values = Call.At.Now.Path.range(Math, Number);
  const flow::SymbolInfo &Info = Math.info(flow::Algebra::asSymbol(Number));
  return Values.Low > 1 ||
         (Values.High > 1 && (Info.isUncheckedParameter() ||
                              Info.Kind == flow::SymbolKind::Input));
}

void StridedVectors::check(CublasCall &Call, Suspicions &Found) const {
  flow::Algebra &Math = Call.At.Heap.Math;
  const auto Resolved = [&](Polynomial Number) {
    return Call.At.Now.Path.resolve(Math, Number);
  };
  for (Access &Each : Call.Accesses) {
    // The whole matrix may start at the same address.
    if (Each.Pointer.From != flow::Origin::Vector || Each.IsReported ||
        Each.Shape->Kind != api::OperandKind::Data || Each.Shape->IsMatrix ||
        Each.Used != Truth::Yes || Call.constant(Each.Shape->Leading) != 1)
      continue;
    const auto Stated = Known.find({Each.Pointer.Region, Each.Pointer.Number});
    const std::optional<Polynomial> Taken = Call.number(Each.Shape->Columns);
    if (Stated == Known.end() || !Taken)
      continue;
    const auto &[Count, Step, Where] = Stated->second;
    if (Resolved(*Taken) != Resolved(Count) ||
        Call.At.Now.Path.range(Math, Count).High <= 1 ||
        !exceedsOne(Call, Resolved(Step)))
      continue;
    flow::Suspicion &Made = reportOn(
        Call, Each,
        formatv("the elements of {0} are {1} apart, but {2} {3} '{4}' with an "
                "increment of 1",
                argumentName(Call, Each), print(Call, Resolved(Step)),
                routineName(Call), verb(Each), Each.Shape->Name),
        Found);
    note(Made, Call.At.Heap.Code, Where, "the view's pointer is taken here");
  }
}

} // namespace cublas_lint::checks
