#include "Confirm/Verdict.h"

#include "Api/Api.h"
#include "Confirm/Describe.h"
#include "Confirm/Places.h"
#include "Confirm/Signs.h"
#include "Runtime/Protocol.h"

using namespace llvm;

namespace cublas_lint::confirm {

using namespace runtime::check;

namespace {

constexpr const char *HostAccesses =
    "a host access shows only with --deep, and only to a result";

/// Gives one finding its verdict, from the events of the run.
class Trial {
public:
  Trial(const report::Finding &Static, const Run &Seen, Places &Finder)
      : Static(Static), Seen(Seen), Finder(Finder),
        About(Static.About.value_or(report::Call{
            Static.Where, Static.Where.Line, "", Static.Function})),
        Routine(api::findRoutine(About.Symbol)), Shows(signsOf(Static.Check)) {}

  Judgement judge();

  /// The events that this finding accounts for.
  std::vector<const Event *> Explained;
  bool WentByFunction = false;

private:
  bool isAtTheCall() const {
    return Static.About && Static.Where.File == About.Where.File &&
           Static.Where.Line >= About.Where.Line &&
           Static.Where.Line <= std::max(About.LastLine, About.Where.Line);
  }
  /// The finding blames one of a wrapper's callers.
  bool isAtACaller() const {
    return !isAtTheCall() && !is_contained<StringRef>(
                                 {DevicePointer, GraphCapture, HandleChurn,
                                  HandleLifetime, MissingSync, WorkspaceReset},
                                 Static.Check);
  }
  /// An inline routine of the header calls one with a longer name.
  bool isSameRoutine(const Event &Each) const {
    return About.Symbol.empty() || Each.Symbol == About.Symbol ||
           Each.Symbol == About.Symbol + "_internal";
  }
  Match atCall(const Event &Each) {
    return isSameRoutine(Each) ? Finder.find({About.Where, About.LastLine,
                                              About.Function, true},
                                             Each.Call)
                               : Match::None;
  }
  Match match(const Event &Each);
  bool isSameOperand(const Event &Each) const;
  std::pair<Verdict, std::string> whyUnmatched();
  std::string whySilenceProvesNothing(ArrayRef<const Event *> Here) const;

  const report::Finding &Static;
  const Run &Seen;
  Places &Finder;
  const report::Call About;
  const api::Routine *Routine;
  const Signs *Shows;
};

} // namespace

Match Trial::match(const Event &Each) {
  if (isAtTheCall())
    return atCall(Each);
  const Span Blamed{Static.Where, Static.Where.Line, Static.Function};
  if (isAtACaller())
    return isSameRoutine(Each) ? std::max(Finder.find(Blamed, Each.Call),
                                          Finder.find(Blamed, Each.Access))
                               : Match::None;
  if (Each.Check != Static.Check)
    return atCall(Each);
  return std::max({atCall(Each), Finder.find(Blamed, Each.Call),
                   Finder.find(Blamed, Each.Access)});
}

/// A size and the buffer that it describes may be blamed for the same fault.
bool Trial::isSameOperand(const Event &Each) const {
  auto IsBuffer = [&](StringRef Name) {
    return any_of(Routine->Operands,
                  [&](const api::Operand &One) { return One.Name == Name; });
  };
  const bool AreSwapped =
      Routine && Routine->IsTransfer && Each.Check != Static.Check &&
      (Each.Check == HostPointer || Each.Check == DevicePointer);
  return !Routine || About.Operand.empty() || Each.Operand.empty() ||
         About.Operand == Each.Operand || About.Operand == Each.OtherOperand ||
         IsBuffer(About.Operand) != IsBuffer(Each.Operand) || AreSwapped;
}

std::pair<Verdict, std::string> Trial::whyUnmatched() {
  if (Seen.IsLogFull)
    return {Verdict::NotObservable, "the log is incomplete"};
  if (!Static.About)
    return {Verdict::NotObservable, Static.Check == DevicePointer
                                        ? HostAccesses
                                        : "a run does not show whether a line "
                                          "with no cuBLAS call was reached"};
  for (const Event &Each : Seen.Events) {
    if (!isSameRoutine(Each) || Each.Call.empty())
      continue;
    if (atCall(Each) != Match::None)
      return {Verdict::NotObservable,
              "the call ran, but was not seen to be reached from here"};
    if (!Each.Call.front().Where.Line) {
      WentByFunction = true;
      return {Verdict::NotObservable,
              "the routine was called from code whose lines are not known"};
    }
  }
  return {Verdict::NotReached, ""};
}

std::string Trial::whySilenceProvesNothing(ArrayRef<const Event *> Here) const {
  if (Shows->NeedsDeep && !Seen.WasDeep)
    return "it takes --deep";
  if (!Shows->BlindSpot.empty())
    return Shows->BlindSpot.str();
  if (Seen.IsLogFull)
    return "the log is incomplete";
  for (const Event *Each : Here) {
    if (Each->Kind == EventKind::Unchecked && isSameOperand(*Each) &&
        (Each->Check.empty() || Shows->NeedsDeep))
      return Each->Message;
    if (Each->Kind == EventKind::Fault && Each->Check != Static.Check)
      return "the call has another fault, which may hide this one";
  }
  if (Static.Check == DevicePointer && !isAtTheCall())
    return HostAccesses;
  if (!Routine)
    return "";
  if (Shows->showsAs(UncheckedStatus) &&
      Routine->Returns == api::Result::DeferredStatus)
    return "asking for a legacy call's status would clear it";
  if (Static.Check == BufferOverrun &&
      (Routine->IsTransfer || Routine->Family == api::Interface::Xt))
    return "the size of a buffer on the host is not known";
  if (Static.Check == HandleLifetime && Seen.Calls == 0 &&
      std::ranges::count(Routine->Effects, api::EffectKind::Create,
                         &api::Effect::Kind))
    return "a leak shows at the program's exit, which was not reached";
  return "";
}

Judgement Trial::judge() {
  if (!Shows)
    return {Static, Verdict::NotObservable,
            "nothing that cuBLAS is given shows this fault"};
  std::vector<const Event *> Here;
  for (const Event &Each : Seen.Events)
    if (const Match How = match(Each); How != Match::None) {
      Here.push_back(&Each);
      WentByFunction |= How == Match::ByFunction;
    }
  if (Here.empty()) {
    auto [Result, Reason] = whyUnmatched();
    return {Static, Result, Reason};
  }
  std::vector<const Event *> Proof;
  for (const Event *Each : Here) {
    if (Each->Kind == EventKind::Unchecked || !Shows->showsAs(Each->Check))
      continue;
    // One mistake often spoils several operands alike.
    Explained.push_back(Each);
    if (isSameOperand(*Each))
      Proof.push_back(Each);
  }
  if (!Proof.empty())
    return {Static, Verdict::Confirmed, "", describe(Explained)};
  Explained.clear();
  std::string Reason = whySilenceProvesNothing(Here);
  return {Static,
          Reason.empty() ? Verdict::RanWithoutFault : Verdict::NotObservable,
          Reason};
}

Outcome judge(ArrayRef<report::Finding> Findings, const Run &Seen,
              report::Sources &Code) {
  Places Finder(Seen, Code);
  Outcome All;
  std::set<const Event *> Explained;
  for (const report::Finding &Static : Findings) {
    Trial One(Static, Seen, Finder);
    All.Judgements.push_back(One.judge());
    Explained.insert(One.Explained.begin(), One.Explained.end());
    All.LacksDebugInfo |= One.WentByFunction;
  }
  std::vector<const Event *> Others;
  for (const Event &Each : Seen.Events)
    if (Each.Kind == EventKind::Fault && !Explained.contains(&Each))
      Others.push_back(&Each);
  All.RunOnly = describe(Others);
  All.LacksDebugInfo |= any_of(All.RunOnly, [](const report::Finding &Each) {
    return !Each.Where.Line;
  });
  return All;
}

} // namespace cublas_lint::confirm
