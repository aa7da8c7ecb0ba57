#include "Confirm/Places.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace cublas_lint::confirm {

Places::Places(const Run &Seen, report::Sources &Code) : Code(Code) {
  for (const Event &Each : Seen.Events)
    for (const Stack *Frames : {&Each.Call, &Each.Access})
      for (const Frame &Caller : *Frames)
        BuiltFiles.insert(Caller.Where.File);
}

bool isInLibrary(const Frame &Each) {
  const StringRef File = Each.Where.File,
                  Module = sys::path::filename(Each.Module);
  // "<frozen runpy>" and "<eval_with_key>" are no files.
  if (Each.IsPython &&
      (File.starts_with("<") || File.contains("/lib/python3") ||
       File.contains("/lib64/python3")))
    return true;
  // A Python package may ship with the lines of its compiled modules.
  if (StringRef(Each.Module).contains("-packages/cupy") ||
      StringRef(Each.Module).contains("-packages/torch/") ||
      File.contains("-packages/"))
    return true;
  return Module.starts_with("libc.so") || Module.starts_with("libstdc++.so") ||
         Module.starts_with("ld-linux") || File.starts_with("/usr/include/") ||
         is_contained({"cublas_api.h", "cublasLt.h"},
                      sys::path::filename(File));
}

static size_t sharedEnding(StringRef First, StringRef Second) {
  auto Start = sys::path::rbegin(First);
  auto Stop = std::mismatch(Start, sys::path::rend(First),
                            sys::path::rbegin(Second), sys::path::rend(Second));
  return std::distance(Start, Stop.first);
}

bool Places::isSameFile(const std::string &Linted, const std::string &Built) {
  if (Linted == Built)
    return true;
  auto [Entry, IsNew] = SameFiles.try_emplace({Linted, Built}, false);
  const size_t Shared = IsNew ? sharedEnding(Linted, Built) : 0;
  if (Shared == 0)
    return Entry->second;
  const std::optional<StringRef> Here = Code.text(Linted);
  if (const std::optional<StringRef> There = Code.text(Built); Here && There)
    return Entry->second = *Here == *There;
  return Entry->second = none_of(BuiltFiles, [&](const std::string &Rival) {
           return sharedEnding(Linted, Rival) > Shared;
         });
}

/// Compilers give a call in a macro's argument the first or the last line of
/// the whole macro.
bool Places::covers(const Span &Wanted, const report::Location &Built) {
  const unsigned Line = Built.Line;
  report::Location Start = Wanted.Start;
  const unsigned Last = std::max(Wanted.LastLine, Start.Line);
  if (Line >= Start.Line && Line <= Last)
    return true;
  if (!Code.text(Start.File))
    Start.File = Built.File;
  constexpr unsigned LongestMacro = 8;
  const unsigned From = std::min(Line, Last), To = std::max(Line, Start.Line);
  if (To - From > LongestMacro || !Code.text(Start.File))
    return false;
  std::string Between;
  for (unsigned Each = From; Each < To; ++Each)
    Between += Code.line({Start.File, Each, 1}).split("//").first;
  if (Line < Start.Line)
    Between += Code.line(Start).take_front(Start.Column - 1);
  const StringRef Text = Between;
  return Text.find_first_of(";{}") == StringRef::npos &&
         (Line > Last || Text.count('(') > Text.count(')'));
}

/// The demangler and Clang spell template arguments, tags and unnamed
/// namespaces differently.
static std::string plainName(StringRef Function) {
  std::string Name;
  int Depth = 0;
  for (char Letter : Function.take_front(Function.find("operator"))) {
    Depth += StringRef("<([").contains(Letter);
    if (Depth == 0 && !(Letter == ':' && (Name.empty() || Name.back() == ':')))
      Name += Letter;
    Depth -= StringRef(">)]").contains(Letter);
  }
  return Name;
}

Match Places::find(const Span &Wanted, const Stack &Frames) {
  for (const Frame &Each : Frames)
    if (Each.Where.Line && isSameFile(Wanted.Start.File, Each.Where.File) &&
        covers(Wanted, Each.Where))
      return Match::ByLine;
  const std::string Name = plainName(Wanted.Function);
  for (const Frame &Each :
       ArrayRef(Frames).take_front(Wanted.IsInnermost ? 1 : Frames.size()))
    if (!Each.Where.Line && !Name.empty() && plainName(Each.Function) == Name)
      return Match::ByFunction;
  return Match::None;
}

} // namespace cublas_lint::confirm
