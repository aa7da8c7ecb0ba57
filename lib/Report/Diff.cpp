#include "Report/Diff.h"

#include "Report/Print.h"
#include "Report/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <climits>

using namespace llvm;

namespace cublas_lint::report {

/// What git prints, or the first line of its complaint.
static Expected<std::string> git(StringRef Folder,
                                 std::vector<StringRef> Arguments) {
  ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("--diff needs git, which is not on PATH");
  SmallString<128> Output, Complaint;
  FileRemover Removers[2];
  for (auto [Path, Remover] : zip(std::array{&Output, &Complaint}, Removers)) {
    if (auto Failure = sys::fs::createTemporaryFile("cublas-lint", "", *Path))
      return createFileError(*Path, Failure);
    Remover.setFile(*Path);
  }
  Arguments.insert(Arguments.begin(), {*Program, "-C", Folder});
  int Status = sys::ExecuteAndWait(*Program, Arguments, std::nullopt,
                                   {"", Output.str(), Complaint.str()});
  Sources Files;
  if (Status == 0)
    return Files.text(Output).value_or("").str();
  return createStringError(
      "git: " +
      printable(Files.text(Complaint).value_or("").split('\n').first));
}

static Expected<std::string> forkPoint(StringRef Root, StringRef Revision) {
  Expected<std::string> Commit =
      git(Root, {"rev-parse", "--verify", "--end-of-options",
                 Revision.str() + "^{commit}"});
  if (!Commit)
    return createStringError("--diff cannot find the commit '" +
                             printable(Revision) + "' (" +
                             toString(Commit.takeError()) + ")");
  // A shallow clone may lack the history that joins the two.
  std::string Base =
      expectedToOptional(
          git(Root, {"merge-base", StringRef(*Commit).trim(), "HEAD"}))
          .value_or(*Commit);
  return StringRef(Base).trim().str();
}

Expected<Diff> Diff::since(StringRef Revision, StringRef Folder) {
  std::optional<std::string> Root = workTree(Folder);
  if (!Root)
    return createStringError("--diff needs a git work tree, and '" +
                             printable(Folder) + "' is in none");
  Expected<std::string> Base = forkPoint(*Root, Revision);
  if (!Base)
    return Base.takeError();
  // Each option overrides a setting that users have in their configuration.
  Expected<std::string> Patch =
      git(*Root, {"diff", "-U0", "--inter-hunk-context=0", "--no-color",
                  "--no-ext-diff", "--no-textconv", "--find-renames",
                  "--ignore-cr-at-eol", "--submodule=diff", "--src-prefix=a/",
                  "--dst-prefix=b/", *Base, "--"});
  if (!Patch)
    return Patch.takeError();
  Expected<std::string> Untracked =
      git(*Root, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Untracked)
    return Untracked.takeError();

  Diff Changes = parse(*Patch, *Root);
  for (StringRef File : split(*Untracked, '\0'))
    Changes.Hunks[realPath(*Root + "/" + File.str())] = {{1, UINT_MAX - 1}};
  return Changes;
}

/// git quotes an unusual path as C would, and ends one with spaces in a tab.
static std::string unquote(StringRef Path) {
  Path.consume_back("\t");
  if (!Path.consume_front("\"") || !Path.consume_back("\""))
    return Path.str();
  std::string Bytes;
  while (!Path.empty()) {
    unsigned Byte = Path.front();
    Path = Path.drop_front();
    if (Byte == '\\' && !Path.empty()) {
      bool IsOctal = !Path.take_front(3).getAsInteger(8, Byte);
      size_t Letter = StringRef("abtnvfr").find(Path.front());
      if (!IsOctal)
        Byte = Letter == StringRef::npos ? Path.front() : '\a' + Letter;
      Path = Path.drop_front(IsOctal ? std::min<size_t>(3, Path.size()) : 1);
    }
    Bytes += char(Byte);
  }
  return Bytes;
}

/// "12,3", or "12" for one line.
static std::pair<unsigned, unsigned> parseRange(StringRef Text) {
  unsigned First = 0, Count = 1;
  if (!Text.consumeInteger(10, First) && Text.consume_front(","))
    Text.consumeInteger(10, Count);
  return {First, Count};
}

static bool isCode(StringRef Line) {
  Line = Line.trim();
  return !Line.empty() && !Line.starts_with("//") &&
         !(Line.starts_with("/*") && Line.ends_with("*/"));
}

Diff Diff::parse(StringRef Patch, StringRef Root) {
  Diff Changes;
  std::vector<Hunk> *Current = nullptr;
  // Counted, as an added line "++ x" looks like the header of a file.
  unsigned BodyLines = 0;
  for (StringRef Line : split(Patch, '\n')) {
    if (BodyLines && !Line.starts_with("\\")) {
      --BodyLines;
      Hunk &Last = Current->back();
      (Line.starts_with("+") ? Last.AddsCode : Last.RemovesCode) |=
          isCode(Line.substr(1)) || Line.contains("NOLINT");
    } else if (Line.consume_front("+++ ")) {
      std::string File = StringRef(unquote(Line)).substr(2).str();
      Current = &Changes.Hunks[realPath(Root.str() + "/" + File)];
    } else if (Current && Line.consume_front("@@ -")) {
      auto [First, Count] = parseRange(Line.split('+').second);
      BodyLines = parseRange(Line).second + Count;
      // An empty range is numbered by the line before it.
      Current->push_back({Count ? First : First + 1, Count});
    }
  }
  return Changes;
}

bool Diff::Hunk::touches(unsigned From, unsigned To) const {
  return Count && First <= To && From < First + Count;
}

bool Diff::Hunk::deletesAround(unsigned From, unsigned To) const {
  return RemovesCode && !AddsCode && First <= To + 1 && From <= First + Count;
}

ArrayRef<Diff::Hunk> Diff::hunks(StringRef File) const {
  auto Found = Hunks.find(realPath(File));
  if (Found == Hunks.end())
    return {};
  return Found->second;
}

bool Diff::touches(const Finding &Found) const {
  StringMap<std::pair<unsigned, unsigned>> Spans;
  auto IsChanged = [&](const Location &Where, unsigned Last = 0) {
    Last = std::max(Last, Where.Line);
    auto &Span = Spans.try_emplace(Where.File, Where.Line, Last).first->second;
    Span = {std::min(Span.first, Where.Line), std::max(Span.second, Last)};
    return any_of(hunks(Where.File), [&](const Hunk &Change) {
      return Change.touches(Where.Line, Last);
    });
  };
  if (IsChanged(Found.Where) ||
      (Found.About && IsChanged(Found.About->Where, Found.About->LastLine)) ||
      any_of(Found.Notes,
             [&](const Note &Step) { return IsChanged(Step.Where); }))
    return true;
  // A deleted cause, such as a dropped synchronisation, can have no note.
  return any_of(Spans, [&](const auto &Span) {
    return any_of(hunks(Span.first()), [&](const Hunk &Change) {
      return Change.deletesAround(Span.second.first, Span.second.second);
    });
  });
}

unsigned Diff::removeUntouched(std::vector<Finding> &Findings) const {
  return std::erase_if(Findings,
                       [&](const Finding &Found) { return !touches(Found); });
}

} // namespace cublas_lint::report
