#include "Report/Coverage.h"

#include "Report/Formats.h"
#include "Report/Json.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

using namespace llvm;

namespace cublas_lint::report {
namespace {

struct Wording {
  StringLiteral Key;    ///< In JSON.
  StringLiteral Phrase; ///< Follows a number.
};

Wording wordingOf(Fate Reason) {
  switch (Reason) {
  case Fate::Failed:
    return {"failed", "in code that crashed the analysis or outlasted it"};
  case Fate::CompileError:
    return {"compile-error", "in code that does not compile"};
  case Fate::Template:
    return {"template", "in templates that are never instantiated"};
  case Fate::Unused:
    return {"unused", "in unused macros or dead code"};
  case Fate::Unreadable:
    return {"unreadable", "in files that cannot be read"};
  case Fate::NeedsMacros:
    return {"flags", "turned off by the flags"};
  case Fate::TurnedOff:
    return {"turned-off", "turned off in the source"};
  case Fate::OtherPlatform:
    return {"platform", "for another platform or CUDA version"};
  case Fate::Analysed:
  case Fate::Blurred:
  case Fate::NotCublas:
    break;
  }
  llvm_unreachable("not a reason to leave a call out");
}

/// A line has room for a few.
std::string listSome(const std::set<std::string> &Names) {
  constexpr size_t Most = 4;
  std::vector<std::string> Shown(Names.begin(), Names.end());
  if (Shown.size() > Most) {
    Shown.resize(Most);
    Shown.emplace_back("...");
  }
  return printable(join(Shown, ", "));
}

} // namespace

json::Value coverageJson(const Coverage &Counted) {
  json::Array Unanalysed, Configurations, Headers;
  for (const UnanalysedCall &Call : Counted.Unanalysed)
    Unanalysed.push_back(json::Object{{"file", jsonString(Call.Where.File)},
                                      {"line", Call.Where.Line},
                                      {"column", Call.Where.Column},
                                      {"routine", Call.Routine},
                                      {"reason", wordingOf(Call.Reason).Key},
                                      {"detail", jsonString(Call.Detail)}});
  for (const std::string &Flags : Counted.Configurations)
    Configurations.push_back(jsonString(Flags));
  for (const std::string &Name : Counted.MissingHeaders)
    Headers.push_back(jsonString(Name));
  return json::Object{{"calls", Counted.Analysed + Counted.Unanalysed.size()},
                      {"analysed", Counted.Analysed},
                      {"blurred", Counted.Blurred},
                      {"unanalysed", std::move(Unanalysed)},
                      {"configurations", std::move(Configurations)},
                      {"missingHeaders", std::move(Headers)}};
}

void printCoverage(const Coverage &Counted, raw_ostream &OS) {
  for (const std::string &Remark : Counted.Remarks)
    OS << printable(Remark) << '\n';
  if (!Counted.Configurations.empty())
    OS << "Some calls need macros that nothing defines, so the code was also "
          "read with "
       << printable(join(Counted.Configurations, ", and with ")) << ".\n";
  size_t Total = Counted.Analysed + Counted.Unanalysed.size();
  if (Total == 0) {
    OS << "There is no cuBLAS call.\n";
    return;
  }
  OS << "Analysed " << Counted.Analysed << " of " << Total << " cuBLAS call"
     << (Total == 1 ? "" : "s");
  if (Counted.Blurred)
    OS << " (" << Counted.Blurred << " only in part)";
  std::map<Fate, unsigned> Counts;
  std::set<std::string> Macros;
  for (const UnanalysedCall &Call : Counted.Unanalysed) {
    ++Counts[Call.Reason];
    if (Call.Reason == Fate::NeedsMacros && !Call.Detail.empty())
      Macros.insert(Call.Detail);
  }
  for (auto [Reason, Count] : Counts) {
    OS << "; " << Count << ' ' << wordingOf(Reason).Phrase;
    if (Reason == Fate::NeedsMacros && !Macros.empty())
      OS << " (try " << listSome(Macros) << ')';
  }
  if (Counted.Simplified)
    OS << "; " << Counted.Simplified << " long function"
       << (Counted.Simplified == 1 ? " was" : "s were") << " analysed in parts";
  OS << (Counts.empty() && !Counted.Simplified ? ".\n" : ". See --stats.\n");
}

void printUnanalysedCalls(const Coverage &Counted, StringRef Root,
                          raw_ostream &OS) {
  for (const UnanalysedCall &Call : Counted.Unanalysed) {
    OS << describe(Call.Where, Root) << ": " << Call.Routine
       << " is among the calls " << wordingOf(Call.Reason).Phrase;
    if (!Call.Detail.empty())
      OS << " (" << printable(Call.Detail) << ')';
    OS << '\n';
  }
}

} // namespace cublas_lint::report
