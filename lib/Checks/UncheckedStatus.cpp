#include "Checks/CheckingMacros.h"
#include "Checks/Syntax.h"
#include "Checks/Wording.h"

namespace cublas_lint::checks {
namespace {

class UncheckedStatus final : public Check {
  void program(const Analysed &Whole, Suspicions &Found) override {
    const flow::Program &Code = Whole.Code;
    const CheckingMacros Macros(Code, Whole.Fates);
    using enum flow::Fate;
    for (const flow::StatusSource &Each : Whole.Fates.sources()) {
      if (Each.End == Read || (Each.IsCleanup && !options().CheckCleanupStatus))
        continue;
      const std::string Callee = calleeName(Code, Each.Call);
      const std::string Subject =
          Each.Call == Each.Origin
              ? "the status of " + Callee
              : formatv("the cuBLAS status that '{0}' returns", Callee).str();
      std::string Message = Subject + " is dropped";
      if (Each.End == Unfetched)
        Message = formatv("{0} reports failure only through cublasGetError, "
                          "which is never called after it",
                          Callee);
      else if (Each.End != Dropped)
        Message = Subject + (Each.End == Unread ? " is stored, but never read"
                             : Each.End == Overwritten
                                 ? " is overwritten before it is read"
                                 : " is overwritten on the next turn of the "
                                   "loop, before it is read");
      flow::Suspicion &Made =
          reportAt(Code, Each.Call, std::move(Message), Found);
      Made.Finding.About = describeCall(Code, Each.Origin);
      if (Each.End == Dropped && Each.IsRaw)
        Made.Finding.Fixes = Macros.wrap(Made.Finding.Where);
      if (Each.Call != Each.Origin)
        note(Made, Code, Each.Origin,
             formatv("it comes from {0} here", calleeName(Code, Each.Origin)));
      if (Each.End == Overwritten)
        note(Made, Code, Each.OverwrittenAt, "overwritten here");
    }
    for (const WrittenCall &Each : writtenCalls(Code))
      if (Each.Match.IsResultDropped &&
          Each.Routine.Returns == api::Result::Status &&
          (!Each.Routine.IsCleanup || options().CheckCleanupStatus))
        Each.suspect(Each.Match.Where, "",
                     "the status of " + Each.Match.Spelling + " is dropped",
                     Found);
  }

  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    for (Access &Each : Call.Accesses) {
      if (!Call.Routine.IsCompute ||
          Each.Shape->Kind != api::OperandKind::Setting || Each.IsReported ||
          !Each.Pointer.isPointer() || !Each.Pointer.Number.isConstant())
        continue;
      flow::Memory &Heap = Call.At.Heap;
      const flow::Heuristic *Query = Heap.heuristic(
          Heap.peek(Heap.object(Call.At.Now, Each.Pointer.Region),
                    Each.Pointer.Number.Constant, 1));
      if (!Query || Query->IsTested)
        continue;
      flow::Suspicion &Made = reportOn(
          Call, Each,
          formatv("{0} comes from {1}, which may find no algorithm, and the "
                  "count that it returns is never tested",
                  argumentName(Call, Each), calleeName(Heap.Code, Query->Call)),
          Found);
      Made.Cause = Query->Call;
      note(Made, Heap.Code, Query->Call, "the count is returned here");
    }
  }
};

} // namespace

std::unique_ptr<Check> makeUncheckedStatus() {
  return std::make_unique<UncheckedStatus>();
}

} // namespace cublas_lint::checks
