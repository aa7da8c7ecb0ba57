#include "Report/Fixes.h"

#include "Report/Writing.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace cublas_lint::report {
namespace {

struct Edit {
  size_t Begin, End;
  std::string Text;

  auto operator<=>(const Edit &) const = default;

  /// Two findings may share an edit, which is then made once.
  bool conflictsWith(const Edit &Other) const {
    return *this != Other &&
           (Begin == Other.Begin || (Begin < Other.End && Other.Begin < End));
  }
};

struct Rewrite {
  StringRef Old;
  std::set<Edit> Edits;

  std::string result() const {
    StringRef LineEnd = Old.detectEOL();
    std::string New;
    size_t Done = 0;
    for (const Edit &Change : Edits) {
      New += Old.slice(Done, Change.Begin);
      for (char C : Change.Text)
        if (C == '\n')
          New += LineEnd;
        else if (C != '\r')
          New += C;
      Done = Change.End;
    }
    return New + Old.substr(Done).str();
  }
};

/// By real path, so that a symbolic link stays one.
using Plan = std::map<std::string, Rewrite>;

bool addFixes(const Finding &Found, Sources &Code, Plan &Files) {
  std::vector<std::pair<Rewrite *, Edit>> Accepted;
  for (const Fix &Repair : Found.Fixes) {
    std::optional<size_t> Begin = Code.offset(Repair.Where);
    if (!Begin)
      return false;
    Rewrite &File = Files[realPath(Repair.Where.File)];
    File.Old = *Code.text(Repair.Where.File);
    Edit Change{*Begin, *Begin + Repair.Length, Repair.Replacement};
    if (Change.End > File.Old.size() ||
        any_of(File.Edits,
               [&](const Edit &Other) { return Change.conflictsWith(Other); }))
      return false;
    Accepted.emplace_back(&File, Change);
  }
  for (auto &[File, Change] : Accepted)
    File->Edits.insert(Change);
  return !Accepted.empty();
}

} // namespace

Expected<Edited> applyFixes(ArrayRef<Finding> Findings, Sources &Code) {
  Plan Files;
  Edited Done;
  for (const Finding &Found : Findings)
    Done.Findings += addFixes(Found, Code, Files);

  std::map<std::string, std::string> Texts;
  for (const auto &[Path, File] : Files) {
    if (File.Edits.empty())
      continue;
    if (Sources().text(Path) != File.Old)
      return createStringError("cannot edit '" + Path +
                               "': it changed while it was being linted");
    Done.Originals[Path] = File.Old;
    Texts[Path] = File.result();
  }
  if (Error Failure = replaceFiles(Texts))
    return Failure;
  return Done;
}

} // namespace cublas_lint::report
