#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

/// Count runs of Length bytes, Step apart.
struct Runs {
  int64_t Length, Count, Step;
};

std::optional<Runs> runsOf(CublasCall &Call, const Access &Operand) {
  const std::optional<int64_t> Rows = Call.constant(Operand.Shape->Rows);
  const std::optional<int64_t> Columns = Call.constant(Operand.Shape->Columns);
  const std::optional<int64_t> Leading = Call.constant(Operand.Shape->Leading);
  const auto IsUsable = [](std::optional<int64_t> Number) {
    return Number > 0 && Number <= INT32_MAX;
  };
  if (!Operand.Shape->IsDense || !IsUsable(Rows) || !IsUsable(Columns) ||
      !IsUsable(Leading) || !IsUsable(Operand.ElementSize))
    return std::nullopt;
  return Runs{*Rows * *Operand.ElementSize, *Columns,
              *Leading * *Operand.ElementSize};
}

/// Blocks of one matrix interleave without sharing an element.
bool shareElement(CublasCall &Call, const Access &A, const Access &B) {

  const Polynomial Gap =
      Call.At.Heap.Math.sub(A.Pointer.Number, B.Pointer.Number);
  // With a negative increment the same elements are touched, from the other
  // end.
  if (Gap.is(0) || (A.Shape->IsDense && B.Shape->IsDense &&
                    Call.firstRun(A).certainlyOverlaps(Call.firstRun(B))))
    return true;
  const std::optional<Runs> First = runsOf(Call, A);
  const std::optional<Runs> Second = runsOf(Call, B);
  if (!Gap.isConstant() || !First || !Second ||
      std::abs(Gap.Constant) > flow::Endless)
    return false;
  for (int64_t Index = 0;
       Index != std::min<int64_t>(First->Count, flow::Limit.ComparedColumns);
       ++Index) {
    const int64_t Start = Gap.Constant + (Index * First->Step);
    const int64_t Last = Start + First->Length - 1;
    if (Last >= 0 &&
        (std::min(Last / Second->Step, Second->Count - 1) * Second->Step) +
                Second->Length >
            Start)
      return true;
  }
  return false;
}

class AliasedOutput final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    const auto IsCandidate = [&](const Access &Each, int Operand) {
      return Each.Shape == &Call.Routine.Operands[Operand] && !Each.IsTable &&
             !Each.IsReported && Each.Used == Truth::Yes &&
             Each.Pointer.isPointer() &&
             !Call.At.Heap.object(Call.At.Now, Each.Pointer.Region).IsMany;
    };
    for (const api::Disjoint &Rule : Call.Routine.Disjoints)
      for (Access &Output : Call.Accesses)
        for (const Access &Input : Call.Accesses) {
          if (Call.HasBadSize || !IsCandidate(Output, Rule.Output) ||
              !IsCandidate(Input, Rule.Other) ||
              Output.Pointer.Region != Input.Pointer.Region ||
              Output.Entry != Input.Entry || Output.Writes != Truth::Yes)
            continue;
          const bool IsInPlace = Output.Pointer.Number == Input.Pointer.Number;
          if ((IsInPlace &&
               Call.holds(Rule.AllowedInPlace, Truth::No) != Truth::No) ||
              !shareElement(Call, Output, Input))
            continue;
          noteOrigin(
              reportOn(
                  Call, Output,
                  formatv(
                      "{0} {1} '{2}', but {3} cannot write '{4}' over it{5}",
                      argumentName(Call, Output),
                      IsInPlace ? "is the same memory as" : "overlaps",
                      Input.Shape->Name, routineName(Call), Output.Shape->Name,
                      IsInPlace && Rule.AllowedInPlace ? " with these arguments"
                                                       : ""),
                  Found),
              Call.At, Output.Pointer);
        }
  }
};

} // namespace

std::unique_ptr<Check> makeAliasedOutput() {
  return std::make_unique<AliasedOutput>();
}

} // namespace cublas_lint::checks
