#include "Report/Suppression.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace cublas_lint::report {
namespace {

/// In clang-tidy's globs only '*' is special.
bool matches(StringRef Glob, StringRef Name) {
  auto [Head, Rest] = Glob.split('*');
  if (!Name.consume_front(Head))
    return false;
  if (Head.size() == Glob.size())
    return Name.empty();
  while (Rest.contains('*')) {
    std::tie(Head, Rest) = Rest.split('*');
    size_t Found = Name.find(Head);
    if (Found == StringRef::npos)
      return false;
    Name = Name.drop_front(Found + Head.size());
  }
  return Name.ends_with(Rest);
}

struct Directive {
  Location Where;
  /// Nothing stands for every check.
  std::optional<SmallVector<StringRef, 2>> Globs;
  /// It covers [From, To).
  Location From, To;
  bool IsUnclosed = false;

  bool spans(const Location &Place) const {
    return From <= Place && Place < To;
  }
  bool spans(const Finding &Found) const {
    return spans(Found.Where) ||
           any_of(Found.Where.InMacros,
                  [&](const Location &Place) { return spans(Place); });
  }
  bool names(const Finding &Found) const {
    return !Globs || any_of(*Globs, [&](StringRef Glob) {
      return matches(Glob, Found.Check);
    });
  }
};

std::optional<SmallVector<StringRef, 2>> parseGlobs(StringRef Text) {
  if (!Text.consume_front("("))
    return std::nullopt;
  size_t End = Text.find_first_of(")\n");
  if (Text.substr(End, 1) != ")")
    return std::nullopt;
  SmallVector<StringRef, 2> Globs;
  for (StringRef Glob : split(Text.take_front(End), ','))
    Globs.push_back(Glob.trim());
  return Globs;
}

std::vector<Directive> parseDirectives(StringRef File, Sources &Code) {
  StringRef Text = Code.text(File).value_or("");
  std::vector<Directive> Directives;
  std::vector<size_t> OpenBlocks;
  for (size_t At = Text.find("NOLINT"); At != StringRef::npos;
       At = Text.find("NOLINT", At)) {
    StringRef Word = Text.drop_front(At).take_while(isAlpha);
    Directive Next{Code.location(File, At)};
    At += Word.size();
    Next.Globs = parseGlobs(Text.drop_front(At));
    if (Word == "NOLINT" || Word == "NOLINTNEXTLINE") {
      unsigned Line = Next.Where.Line + (Word == "NOLINT" ? 0 : 1);
      Next.From = {File.str(), Line, 0};
      Next.To = {File.str(), Line + 1, 0};
      Directives.push_back(Next);
    } else if (Word == "NOLINTBEGIN") {
      Next.From = Next.To = Next.Where;
      Next.IsUnclosed = true;
      OpenBlocks.push_back(Directives.size());
      Directives.push_back(Next);
    } else if (Word == "NOLINTEND" && !OpenBlocks.empty() &&
               Directives[OpenBlocks.back()].Globs == Next.Globs) {
      Directives[OpenBlocks.back()].To = Next.Where;
      Directives[OpenBlocks.back()].IsUnclosed = false;
      OpenBlocks.pop_back();
    }
  }
  return Directives;
}

/// The edit that suppresses Checks on the line of the token at Where.
Fix nolintAt(const Location &Where, const std::string &Checks, Sources &Code) {
  StringRef Line = Code.line(Where).rtrim();
  // A macro or a string that goes on in the next line would take in a comment.
  if (Line.ends_with("\\") || Line.contains("R\""))
    return {Where, 0, " /* NOLINT(" + Checks + ") */ "};
  Location End{Where.File, Where.Line, unsigned(Line.size() + 1)};
  if (StringRef List = Line.rsplit("// NOLINT(").second;
      List.consume_back(")") && !List.contains(')')) {
    --End.Column;
    return {End, 0, "," + Checks};
  }
  return {End, 0, " // NOLINT(" + Checks + ")"};
}

} // namespace

std::vector<Finding> takeSuppressed(std::vector<Finding> &Findings,
                                    Sources &Code) {
  std::map<std::string, std::vector<Directive>> ByFile;
  auto DirectivesIn = [&](const std::string &File) -> ArrayRef<Directive> {
    auto [Entry, IsNew] = ByFile.try_emplace(File);
    if (IsNew)
      Entry->second = parseDirectives(File, Code);
    return Entry->second;
  };
  std::vector<Finding> Removed;
  for (Finding &Found : std::exchange(Findings, {})) {
    auto IsCovered = [&](const Location &Place) {
      return any_of(DirectivesIn(Place.File), [&](const Directive &Comment) {
        return Comment.spans(Place) && Comment.names(Found);
      });
    };
    (IsCovered(Found.Where) || any_of(Found.Where.InMacros, IsCovered)
         ? Removed
         : Findings)
        .push_back(std::move(Found));
  }
  for (Finding &Found : Findings)
    for (const Directive &Comment : DirectivesIn(Found.Where.File))
      if (Comment.IsUnclosed && Comment.Where < Found.Where &&
          Comment.names(Found))
        Found.Notes.push_back({Comment.Where, "this NOLINTBEGIN has no effect "
                                              "without a matching NOLINTEND"});
  return Removed;
}

std::vector<Finding>
unusedSuppressions(const std::map<std::string, ArrayRef<StringRef>> &Ran,
                   ArrayRef<Finding> Findings, Sources &Code) {
  std::vector<Finding> Unused;
  for (const auto &[File, Checks] : Ran)
    for (const Directive &Comment : parseDirectives(File, Code)) {
      if (!Comment.Globs || Comment.IsUnclosed)
        continue;
      for (StringRef Glob : *Comment.Globs) {
        auto IsCovered = [&](const Finding &Found) {
          return Comment.spans(Found) && matches(Glob, Found.Check);
        };
        if (Glob.starts_with("cublas-") && none_of(Findings, IsCovered) &&
            any_of(Checks, [&](StringRef Name) { return matches(Glob, Name); }))
          Unused.push_back({.Where = Comment.Where,
                            .Check = UnusedNolintCheck.str(),
                            .Message = "this NOLINT for '" + Glob.str() +
                                       "' suppresses nothing",
                            .Level = Severity::Warning});
      }
    }
  return Unused;
}

std::vector<Finding> withNolintFixes(ArrayRef<Finding> Findings,
                                     Sources &Code) {
  std::map<std::pair<StringRef, unsigned>, std::vector<Finding>> ByLine;
  for (const Finding &Found : Findings)
    if (Found.Check != UnusedNolintCheck)
      ByLine[{Found.Where.File, Found.Where.Line}].push_back(Found);
  std::vector<Finding> Fixable;
  for (std::vector<Finding> &OnLine : make_second_range(ByLine)) {
    std::set<StringRef> Checks;
    for (const Finding &Found : OnLine)
      Checks.insert(Found.Check);
    Fix Comment = nolintAt(OnLine.front().Where, join(Checks, ","), Code);
    for (Finding &Found : OnLine)
      Found.Fixes = {Comment};
    append_range(Fixable, OnLine);
  }
  return Fixable;
}

} // namespace cublas_lint::report
