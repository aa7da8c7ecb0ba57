#include "Confirm/Print.h"

#include "Report/Formats.h"
#include "Report/Json.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;

namespace cublas_lint::confirm {

namespace {

struct Wording {
  StringLiteral Text, Key;
  raw_ostream::Colors Color;
};

constexpr Wording Verdicts[] = {
    {"confirmed", "confirmed", raw_ostream::RED},
    {"ran without the fault", "ran-without-fault", raw_ostream::GREEN},
    {"not reached", "not-reached", raw_ostream::YELLOW},
    {"not observable at run time", "not-observable", raw_ostream::CYAN},
};

} // namespace

static size_t countEvents(const Run &Seen, EventKind Kind) {
  return std::ranges::count(Seen.Events, Kind, &Event::Kind);
}

std::vector<std::string> problemsOf(const Run &Seen) {
  std::vector<std::string> Problems;
  if (!Seen.WasShimLoaded)
    Problems.emplace_back(
        "the shim was never loaded, so nothing was checked: the program may be "
        "linked statically, or be set-user-ID");
  else if (Seen.Events.empty())
    Problems.emplace_back(
        "no cuBLAS call was intercepted, so nothing was checked: the program "
        "made none, or has cuBLAS linked statically without "
        "libcublas-shim-static.a");
  if (!Seen.DeepFailure.empty())
    Problems.push_back("the deep checks did not run: " + Seen.DeepFailure);
  if (Seen.IsLogFull)
    Problems.emplace_back("the log is incomplete: it reached its limit, or was "
                          "cut off");
  if (Seen.WasCutShort && !(Seen.Ended && Seen.Ended->isFailure()))
    Problems.emplace_back("the log is incomplete: a process was killed, "
                          "crashed, or was still running");
  if (Seen.Ended && Seen.Ended->Signal)
    Problems.push_back(formatv("the program was ended by signal {0} ({1})",
                               Seen.Ended->Signal,
                               strsignal(Seen.Ended->Signal)));
  else if (Seen.Ended && Seen.Ended->ExitCode)
    Problems.push_back(
        formatv("the program exited with status {0}", Seen.Ended->ExitCode));
  return Problems;
}

void printText(const Outcome &All, StringRef Root, report::Sources &Code,
               raw_ostream &OS) {
  auto Line = [&](const report::Location &Where, StringRef Label,
                  raw_ostream::Colors Color, const std::string &Text) {
    OS << report::describe(Where, Root) << ": ";
    OS.changeColor(Color, /*Bold=*/true) << Label << ": ";
    OS.resetColor() << report::printable(Text) << '\n';
  };
  auto Note = [&](const report::Location &Where, const std::string &Text) {
    Line(Where, "note", raw_ostream::CYAN, Text);
  };
  for (const Judgement &Each : All.Judgements) {
    const Wording &Said = Verdicts[size_t(Each.Result)];
    Line(Each.Static.Where, Said.Text, Said.Color,
         Each.Static.Message + " [" + Each.Static.Check + "]");
    if (!Each.Reason.empty())
      Note(Each.Static.Where, Each.Reason);
    for (const report::Finding &Seen : Each.Seen)
      Note(Seen.Where, "seen: " + Seen.Message);
    if (!Each.Seen.empty())
      for (const report::Note &Step : Each.Seen.front().Notes)
        Note(Step.Where, Step.Message);
  }
  report::printText(All.RunOnly, {Root.str()}, Code, OS);
}

static json::Array toJSON(ArrayRef<report::Finding> Findings) {
  json::Array List;
  for (const report::Finding &Each : Findings)
    List.push_back(report::toJSON(Each));
  return List;
}

void printJson(const Outcome &All, const Run &Seen,
               ArrayRef<std::string> Problems, raw_ostream &OS) {
  json::Array Judged;
  for (const Judgement &Each : All.Judgements)
    Judged.push_back(
        json::Object{{"finding", report::toJSON(Each.Static)},
                     {"verdict", Verdicts[size_t(Each.Result)].Key},
                     {"reason", Each.Reason},
                     {"seen", toJSON(Each.Seen)}});
  json::Value Program = nullptr;
  if (Seen.Ended)
    Program = json::Object{{"exit", Seen.Ended->ExitCode},
                           {"signal", Seen.Ended->Signal}};
  OS << formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"format", "cublas-confirm-results"},
          {"version", 1},
          {"verdicts", std::move(Judged)},
          {"faults", toJSON(All.RunOnly)},
          {"calls", Seen.Calls},
          {"looseOperands", Seen.LooseOperands},
          {"deep", Seen.WasDeep},
          {"program", std::move(Program)},
          {"problems", json::Array(map_range(Problems, report::jsonString))}}));
}

void printSummary(const Outcome &All, const Run &Seen, raw_ostream &OS) {
  auto Counted = [](uint64_t Count, StringRef Noun) {
    return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s").str();
  };
  if (All.LacksDebugInfo)
    OS << "Some calls could only be placed by function; for their lines, build "
          "with -g and -fno-optimize-sibling-calls.\n";
  if (size_t Unchecked = countEvents(Seen, EventKind::Unchecked))
    OS << "In " << Counted(Unchecked, "place")
       << " something could not be checked; --save-log keeps the reasons.\n";
  if (Seen.LooseOperands)
    OS << "The bounds of " << Counted(Seen.LooseOperands, "operand")
       << " were only those of a much larger allocation. If that is a memory "
          "pool, an overrun inside it would not show; see cublas_shim.h.\n";
  if (!All.Judgements.empty()) {
    OS << Counted(All.Judgements.size(), "finding");
    for (auto [Index, Said] : enumerate(Verdicts))
      OS << (Index ? ", " : ": ")
         << std::ranges::count(All.Judgements, Verdict(Index),
                               &Judgement::Result)
         << ' ' << Said.Text;
    OS << ".\n";
  }
  if (Seen.Events.empty())
    return;
  const bool IsWhole = !Seen.WasCutShort && !Seen.IsLogFull;
  if (All.RunOnly.empty() && !IsWhole) {
    OS << "The run is incomplete, so it may hide faults.\n";
    return;
  }
  const StringRef Noun = All.Judgements.empty() ? "fault" : "other fault";
  OS << (All.RunOnly.empty() ? ("No " + Noun + "s").str()
                             : Counted(All.RunOnly.size(), Noun));
  // A process that crashes takes its count with it.
  if (Seen.Calls)
    OS << " in " << Counted(Seen.Calls, "cuBLAS call");
  OS << ".\n";
}

} // namespace cublas_lint::confirm
