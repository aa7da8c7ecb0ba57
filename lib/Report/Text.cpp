// Output for people at a terminal.
#include "Report/Formats.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"

#include <map>

using namespace llvm;

namespace cublas_lint::report {

std::string printable(StringRef Text) {
  std::string Result;
  raw_string_ostream OS(Result);
  const UTF8 *Next = Text.bytes_begin();
  while (Next != Text.bytes_end()) {
    const UTF8 *Start = Next;
    UTF32 Point = 0;
    if (convertUTF8Sequence(&Next, Text.bytes_end(), &Point,
                            strictConversion) != conversionOK) {
      OS << format("<%02X>", *Start);
      Next = Start + 1;
    } else if (sys::unicode::isPrintable(int(Point))) {
      Result.append(Start, Next);
    } else {
      OS << format("<U+%04X>", Point);
    }
  }
  return Result;
}

std::string describe(const Location &Where, StringRef Root) {
  std::string Text = printable(relativePath(Where.File, Root));
  if (Where.Line)
    Text += ":" + std::to_string(Where.Line);
  if (Where.Line && Where.Column)
    Text += ":" + std::to_string(Where.Column);
  return Text;
}

std::string describe(const Gap &Lost) {
  std::string What =
      Lost.Function.empty() ? "this file" : "'" + Lost.Function + "'";
  return What +
         (Lost.IsFailure ? " was not analysed: "
                         : " was not fully analysed: ") +
         Lost.Reason;
}

static void printColored(raw_ostream &OS, raw_ostream::Colors Color,
                         StringRef Text) {
  if (OS.colors_enabled())
    OS.changeColor(Color, /*Bold=*/true) << Text;
  else
    OS << Text;
  OS.resetColor();
}

static void printHeading(raw_ostream &OS, StringRef Place,
                         raw_ostream::Colors Color, StringRef Severity) {
  if (!Place.empty())
    printColored(OS, raw_ostream::SAVEDCOLOR, Place.str() + ": ");
  printColored(OS, Color, Severity.str() + ": ");
}

static std::string displayed(StringRef Source) {
  Source.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef> Pieces;
  Source.split(Pieces, '\t');
  std::string Text = printable(Pieces.front());
  for (StringRef Piece : drop_begin(Pieces))
    Text += "    " + printable(Piece);
  return Text;
}

static void printExcerpt(const Location &Where, ArrayRef<Fix> Fixes,
                         Sources &Code, raw_ostream &OS) {
  if (!Code.offset(Where))
    return;
  // Generated code can have lines of any length.
  constexpr size_t Reach = 160;
  size_t Start = Where.Column > Reach ? Where.Column - Reach : 0;
  StringRef Shown = Code.line(Where).slice(Start, Where.Column + Reach);
  auto Mark = [&](unsigned Column, StringRef Text) {
    std::string Before = displayed(Shown.take_front(Column - 1 - Start));
    OS << "      | ";
    OS.indent(std::max(sys::unicode::columnWidthUTF8(Before), 0));
    printColored(OS, raw_ostream::GREEN, Text);
    OS << '\n';
  };
  OS << format("%5u | ", Where.Line) << displayed(Shown) << '\n';
  Mark(Where.Column, "^");
  for (const Fix &Edit : Fixes)
    if (Edit.Where.File == Where.File && Edit.Where.Line == Where.Line &&
        Edit.Where.Column > Start && !Edit.Replacement.empty())
      Mark(Edit.Where.Column, displayed(StringRef(Edit.Replacement).rtrim()));
}

static raw_ostream::Colors colorOf(Severity Level) {
  return std::array{raw_ostream::BLUE, raw_ostream::MAGENTA,
                    raw_ostream::RED}[to_underlying(Level)];
}

void printText(ArrayRef<Finding> Findings, const PrintOptions &Options,
               Sources &Code, raw_ostream &OS) {
  for (const Finding &Found : Findings) {
    // Scripts match this word, so it stands for every severity.
    printHeading(OS, describe(Found.Where, Options.Root), colorOf(Found.Level),
                 "warning");
    printColored(OS, raw_ostream::SAVEDCOLOR,
                 printable(Found.Message + " [" + Found.Check + "]"));
    OS << '\n';
    if (Options.Excerpts)
      printExcerpt(Found.Where, Found.Fixes, Code, OS);
    for (const Note &Step : Found.Notes) {
      printHeading(OS, describe(Step.Where, Options.Root), raw_ostream::CYAN,
                   "note");
      OS << printable(Step.Message) << '\n';
      if (Options.Excerpts)
        printExcerpt(Step.Where, {}, Code, OS);
    }
  }
}

void printGaps(ArrayRef<Gap> Gaps, const PrintOptions &Options,
               raw_ostream &OS) {
  for (const Gap &Lost : Gaps) {
    printHeading(OS, describe(Lost.Where, Options.Root),
                 Lost.IsFailure ? raw_ostream::RED : raw_ostream::CYAN,
                 Lost.IsFailure ? "error" : "note");
    OS << printable(describe(Lost)) << '\n';
  }
}

static std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

static void printSeverities(ArrayRef<Finding> Findings, raw_ostream &OS) {
  auto Count = [&](Severity Level) {
    return std::ranges::count(Findings, Level, &Finding::Level);
  };
  OS << counted(Count(Severity::Error), "error") << ", "
     << counted(Count(Severity::Warning), "warning");
  if (size_t Advice = Count(Severity::Advice))
    OS << ", " << counted(Advice, "piece") << " of advice";
  OS << ".\n";
}

void printSummary(const Results &All, const Tally &Run, raw_ostream &OS) {
  std::map<std::pair<Severity, StringRef>, unsigned> ByCheck;
  for (const Finding &Found : All.Findings)
    ++ByCheck[{Found.Level, Found.Check}];
  for (auto [Kind, Count] : ByCheck)
    OS << format("%5u  ", Count) << Kind.second << " (" << nameOf(Kind.first)
       << ")\n";

  OS << (All.Findings.empty() ? "No findings"
                              : counted(All.Findings.size(), "finding"))
     << " in " << counted(Run.Files, "file");
  for (auto [Count, Fate] : {std::pair(Run.Fixed, " fixed"),
                             {Run.Suppressed, " under NOLINT"},
                             {Run.InBaseline, " in the baseline"},
                             {Run.OutsideDiff, " outside the diff"},
                             {Run.LessSevere, " below --min-severity"}})
    if (Count)
      OS << "; " << Count << Fate;
  if (size_t Failures =
          count_if(All.Gaps, [](const Gap &Lost) { return Lost.IsFailure; }))
    OS << "; " << counted(Failures, "part") << " could not be analysed";
  OS << ".\n";
  if (!All.Findings.empty())
    printSeverities(All.Findings, OS);
}

} // namespace cublas_lint::report
