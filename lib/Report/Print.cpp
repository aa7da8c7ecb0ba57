#include "Report/Print.h"

#include "Report/Baseline.h"
#include "Report/Formats.h"
#include "Report/Json.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cublas_lint::report {

static StringRef bySeverity(Severity Level, StringRef Advice, StringRef Warning,
                            StringRef Error) {
  return std::array{Advice, Warning, Error}[to_underlying(Level)];
}

StringRef nameOf(Severity Level) {
  return bySeverity(Level, "advice", "warning", "error");
}

/// For the formats that have no place for notes. Lines are joined by Separator.
static std::string messageWithNotes(const Finding &Found, StringRef Root,
                                    StringRef Separator) {
  std::string Text = printable(Found.Message);
  for (const Note &Step : Found.Notes)
    Text += Separator.str() + describe(Step.Where, Root) + ": " +
            printable(Step.Message);
  return Text;
}

/// Text in a workflow command, where each of Reserved is percent-encoded.
static std::string escapeForGitHub(StringRef Text, StringRef Reserved) {
  std::string Escaped;
  for (char C : Text)
    Escaped += Reserved.contains(C) ? "%" + toHex(StringRef(&C, 1))
                                    : std::string(1, C);
  return printable(Escaped);
}

static void printGitHub(const Results &All, StringRef Root, Sources &Code,
                        raw_ostream &OS) {
  auto Annotate = [&](StringRef Level, const Location &Where, StringRef Title,
                      StringRef Message) {
    OS << "::" << Level << " file="
       << escapeForGitHub(relativePath(Where.File, Root), "%\r\n:,");
    if (Where.Line)
      OS << ",line=" << Where.Line << ",col=" << Code.characterColumn(Where);
    OS << ",title=" << Title << "::" << escapeForGitHub(Message, "%\r\n")
       << '\n';
  };
  for (const Finding &Found : All.Findings)
    Annotate(bySeverity(Found.Level, "notice", "warning", "error"), Found.Where,
             Found.Check, messageWithNotes(Found, Root, "\n"));
  for (const Gap &Lost : All.Gaps)
    Annotate(Lost.IsFailure ? "error" : "notice", Lost.Where, "cublas-lint",
             describe(Lost));
}

static json::Value toGitLab(const Results &All, StringRef Root, Sources &Code) {
  std::vector<Finding> Items = All.Findings;
  for (const Gap &Lost : All.Gaps)
    if (Lost.IsFailure)
      Items.push_back(
          {Lost.Where, "cublas-not-analysed", describe(Lost), Lost.Function});
  json::Array Report;
  for (auto [Item, Fingerprint] : zip(Items, fingerprints(Items, Root, Code)))
    Report.push_back(json::Object{
        {"check_name", Item.Check},
        {"description", messageWithNotes(Item, Root, "; ")},
        {"fingerprint", Fingerprint},
        {"severity", bySeverity(Item.Level, "info", "minor", "major")},
        {"location",
         json::Object{{"path", jsonString(relativePath(Item.Where.File, Root))},
                      {"lines", json::Object{{"begin", std::max(Item.Where.Line,
                                                                1U)}}}}}});
  return Report;
}

void print(const Results &All, Format Kind, const PrintOptions &Options,
           Sources &Code, raw_ostream &OS) {
  auto PrintJson = [&](const json::Value &Document) {
    json::OStream(OS, /*IndentSize=*/2).value(Document);
    OS << '\n';
  };
  switch (Kind) {
  case Format::Text:
    return printText(All.Findings, Options, Code, OS);
  case Format::Json: {
    json::Value Document = toJSON(All);
    if (Options.Calls)
      Document.getAsObject()->try_emplace("coverage",
                                          coverageJson(*Options.Calls));
    return PrintJson(Document);
  }
  case Format::Sarif:
    return PrintJson(toSarif(All, Options, Code));
  case Format::GitHub:
    return printGitHub(All, Options.Root, Code, OS);
  case Format::GitLab:
    return PrintJson(toGitLab(All, Options.Root, Code));
  }
}

} // namespace cublas_lint::report
