#include "Checks/Wording.h"
#include "Flow/Engine/Given.h"

namespace cublas_lint::checks {
namespace {

class HandleLifetime final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    const flow::Program &Code = Call.At.Heap.Code;
    for (const auto [Number, Wanted] :
         llvm::enumerate(Call.Routine.Parameters)) {
      const auto Index = static_cast<int>(Number);
      const Value Given = Call.Arguments[Index];
      if (Wanted.Kind != api::Role::Object)
        continue;
      if (Given.isUndefined() ||
          (Given.isZero() && !Wanted.MayBeNull && !Call.Routine.IsCleanup &&
           !Call.isMeantToFail())) {
        reportOn(Call, Index,
                 formatv("{0} {1}, but {2} needs a {3} that has been created",
                         argumentName(Call, Index),
                         Given.isZero() ? "is null" : "was never assigned",
                         routineName(Call), objectName(Wanted.Object)),
                 Found)
            .NeedsEveryPath = true;
        return;
      }
      const flow::RegionId Which = Call.objectOf(Given);
      if (Call.At.Heap.region(Which).IsBorrowed &&
          Call.hasEffect(api::EffectKind::Destroy)) {
        const Site Lent = Call.At.Heap.region(Which).Allocation;
        note(reportOn(Call, Index,
                      formatv("{0} destroys the handle that {1} lends, which "
                              "its owner goes on using",
                              routineName(Call), calleeName(Code, Lent)),
                      Found),
             Code, Lent, "borrowed here");
        return;
      }
      const Site Destroyed =
          Which == 0 ? 0 : Call.At.Heap.object(Call.At.Now, Which).Freed;
      if (Destroyed == 0)
        continue;
      flow::Suspicion &Made = reportOn(
          Call, Index,
          formatv("{0} has been destroyed, but {1} {2}",
                  argumentName(Call, Index), routineName(Call),
                  Call.Routine.IsCleanup ? "destroys it again" : "uses it"),
          Found);
      Made.Cause = Which;
      note(Made, Code, Call.At.Heap.region(Which).Allocation, "created here");
      note(Made, Code, Destroyed, "destroyed here");
      return;
    }
  }

  void externalCall(const flow::Moment &At, const flow::ExternalCall &Call,
                    Suspicions &Found) override {
    const flow::Model *Does = Call.Callee ? Call.Callee->Modelled : nullptr;
    if (!Does || Does->Does != flow::Behaviour::DestroysStream)
      return;
    const Value Stream = flow::Given{Call.Arguments}[Does->Stream];
    if (!Stream.isPointer() || !At.Heap.region(Stream.Region).IsBorrowed)
      return;
    // Unseen code may have made a stream of the program's own current, which
    // it may destroy once another has taken its place.
    const flow::Region &Lent = At.Heap.region(Stream.Region);
    if (Lent.Kind == flow::RegionKind::Foreign &&
        At.Now.Libraries.Stream.value_or(Stream.Region) != Stream.Region)
      return;
    const flow::Program &Code = At.Heap.Code;
    note(reportAt(Code, At.site(),
                  formatv("{0} destroys a borrowed stream, which its owner "
                          "goes on using",
                          calleeName(Code, At.site())),
                  Found),
         Code, Lent.Allocation, "borrowed here");
  }

  void objectUnreachable(const flow::Moment &At, flow::RegionId Handle,
                         Suspicions &Found) override {
    const flow::Program &Code = At.Heap.Code;
    const flow::Region &Leaked = At.Heap.region(Handle);
    if (Leaked.IsBorrowed)
      return;
    flow::Suspicion &Made = reportAt(
        Code, Leaked.Allocation,
        formatv("the {0} that {1} creates is never destroyed",
                objectName(Leaked.Object), calleeName(Code, Leaked.Allocation)),
        Found);
    Made.Finding.About = describeCall(Code, Leaked.Allocation);
    Made.Finding.Level = report::Severity::Warning;
    Made.NeedsEveryPath = true;
    const bool IsReplaced = describeCall(Code, At.site()).has_value();
    const flow::LinkedFunction &Left = Code.functionAt(At.site());
    if (IsReplaced)
      note(Made, Code, At.site(), "a new one takes its place here");
    else if (!Left.Code->IsSystem)
      Made.Finding.Notes.push_back(
          {Left.Home->Code->locate(Left.Code->Where),
           formatv("nothing points to it once '{0}' returns",
                   Left.Code->Name)});
  }
};

} // namespace

std::unique_ptr<Check> makeHandleLifetime() {
  return std::make_unique<HandleLifetime>();
}

} // namespace cublas_lint::checks
