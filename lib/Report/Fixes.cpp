#include "Report/Fixes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <map>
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

Error checkUnchanged(StringRef Path, const Rewrite &File) {
  if (Sources().text(Path) != File.Old)
    return createStringError("it changed while it was being linted");
  return errorCodeToError(sys::fs::access(Path, sys::fs::AccessMode::Write));
}

Error replaceFile(StringRef Path, StringRef Text) {
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(Path, Status))
    return errorCodeToError(Failure);
  auto Temporary = sys::fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Temporary)
    return Temporary.takeError();
  raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false);
  OS << Text;
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  // Only root can give a file away, and only root needs to.
  std::ignore = sys::fs::changeFileOwnership(Temporary->FD, Status.getUser(),
                                             Status.getGroup());
  if (!Failure)
    Failure = sys::fs::setPermissions(Temporary->FD, Status.permissions());
  if (Failure)
    return joinErrors(errorCodeToError(Failure), Temporary->discard());
  return Temporary->keep(Path);
}

} // namespace

Expected<unsigned> applyFixes(std::vector<Finding> &Findings, Sources &Code) {
  Plan Files;
  std::vector<Finding> Remaining;
  for (const Finding &Found : Findings)
    if (!addFixes(Found, Code, Files))
      Remaining.push_back(Found);
  std::erase_if(Files,
                [](const auto &File) { return File.second.Edits.empty(); });

  auto CannotFix = [](StringRef Path, Error Reason) {
    return createStringError("cannot fix '" + Path +
                             "': " + toString(std::move(Reason)));
  };
  for (const auto &[Path, File] : Files)
    if (Error Failure = checkUnchanged(Path, File))
      return CannotFix(Path, std::move(Failure));
  for (const auto &[Path, File] : Files)
    if (Error Failure = replaceFile(Path, File.result()))
      return CannotFix(Path, std::move(Failure));

  unsigned Fixed = Findings.size() - Remaining.size();
  Findings = std::move(Remaining);
  return Fixed;
}

} // namespace cublas_lint::report
