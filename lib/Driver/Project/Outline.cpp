#include "Driver/Project/Outline.h"

#include "Driver/Project/Paths.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::Token;
namespace tok = clang::tok;

namespace cublas_lint::driver {
const clang::LangOptions &rawDialect() {
  static const clang::LangOptions Options = [] {
    clang::LangOptions Cxx;
    Cxx.LineComment = Cxx.CPlusPlus = Cxx.CPlusPlus11 = Cxx.CPlusPlus14 = true;
    Cxx.RawStringLiterals = Cxx.CUDA = true;
    return Cxx;
  }();
  return Options;
}

namespace {

class Scanner {
public:
  Scanner(StringRef Text, bool MayHaveGuard)
      : Lexer({}, rawDialect(), Text.begin(), Text.begin(), Text.end()),
        MayHaveGuard(MayHaveGuard) {}

  Outline scan() {
    for (next(); Current.isNot(tok::eof);)
      if (Current.is(tok::hash) && Current.isAtStartOfLine())
        directive();
      else
        code();
    while (!Result.Leading.empty() && !Result.Leading.back().EndsAtTopLevel)
      Result.Leading.pop_back();
    return std::move(Result);
  }

private:
  void next() {
    PreviousEnd = Lexer.getBufferLocation();
    Lexer.LexFromRawLexer(Current);
    StringRef Name = word();
    if (!Name.consume_front("cublas"))
      return;
    if (Name.ends_with("_t")) {
      Result.NamesCublasType = true;
      return;
    }
    Result.MayCallCublas = true;
    Result.NamesCublasRoutine |= !Name.empty() && isUpper(Name.front()) &&
                                 *Lexer.getBufferLocation() != '.';
  }
  StringRef word() const {
    return Current.is(tok::raw_identifier) ? Current.getRawIdentifier() : "";
  }
  const char *start() const {
    return Lexer.getBufferLocation() - Current.getLength();
  }
  bool isInLine() const {
    return Current.isNot(tok::eof) && !Current.isAtStartOfLine();
  }

  void code() {
    IsLeading = false;
    Result.HasCudaSyntax |=
        Current.is(tok::lesslessless) || word() == "__global__";

    bool IsMain = word() == "main" && Conditionals == 0 && FollowsType;
    FollowsType = word() == "int" || word() == "void";
    next();
    Result.DefinesMain |= IsMain && Current.is(tok::l_paren);
  }

  std::optional<Include> headerName(StringRef Text) {
    bool IsAngled = Text.starts_with("<");
    if (!IsAngled && !Text.starts_with("\"")) {
      Result.MayCallCublas = true;
      return std::nullopt;
    }
    StringRef Name = Text.drop_front().split(IsAngled ? '>' : '"').first;
    Result.MayCallCublas |= sys::path::filename(Name).starts_with("cublas");
    return Result.Includes.emplace_back(Name, IsAngled);
  }

  void directive() {
    const char *Hash = start();
    next();
    if (!isInLine())
      return;
    StringRef Name = word();
    next();
    const char *Operand = isInLine() ? start() : PreviousEnd;
    while (isInLine())
      next();

    LeadingDirective Line{StringRef(Hash, PreviousEnd - Hash)};
    if (Name == "include" || Name == "include_next")
      Line.Includes = headerName(StringRef(Operand, PreviousEnd - Operand));
    else if (Name.starts_with("if"))
      ++Conditionals;
    else if (Name == "endif" && Conditionals > 0)
      --Conditionals;
    if (IsLeading &&
        !takeGuard(Name, StringRef(Operand, PreviousEnd - Operand)))
      takeLeading(Name, Line);
  }

  bool takeGuard(StringRef Name, StringRef Operand) {
    if (Name == "pragma")
      return Operand == "once" && Result.Leading.empty();
    if (!MayHaveGuard || Name != "define" || Result.Leading.size() != 1)
      return false;
    StringRef Test = Result.Leading.front().Text.drop_front().ltrim();
    if (!Test.consume_front("ifndef") || Test.ltrim() != Operand)
      return false;
    Result.Guard = Operand;
    Result.Leading.clear();
    MayHaveGuard = false;
    return true;
  }

  void takeLeading(StringRef Name, LeadingDirective Line) {
    unsigned TopLevel = Result.Guard.empty() ? 0 : 1;
    Line.EndsAtTopLevel = Conditionals == TopLevel;
    IsLeading = Conditionals >= TopLevel &&
                !(Line.EndsAtTopLevel && Name.starts_with("el"));

    // Only what means the same at the start of another file.
    if (Name == "include")
      IsLeading &= Line.Includes.has_value();
    else if (Name != "define")
      IsLeading &= is_contained({"undef", "if", "ifdef", "ifndef", "elif",
                                 "else", "endif", "error"},
                                Name) &&
                   !Line.Text.contains("__LINE__") &&
                   !(Line.Text.contains("__has_") && Line.Text.contains('"'));
    if (IsLeading)
      Result.Leading.push_back(Line);
  }

  clang::Lexer Lexer;
  Token Current;
  const char *PreviousEnd = nullptr;
  Outline Result;
  unsigned Conditionals = 0;

  bool MayHaveGuard, IsLeading = true, FollowsType = false;
};

} // namespace

const Outline &Outlines::of(StringRef File) {
  auto [Entry, IsNew] = ByFile.try_emplace(File);
  if (IsNew)
    if (ErrorOr<StringRef> Text = Disk.contents(File))
      Entry->second = Scanner(*Text, isHeader(File)).scan();
  return Entry->second;
}

bool Outlines::isToolkitOrSystem(StringRef Folder) {
  return Folder == "/usr/include" ||
         Disk.isFile(joinPath(Folder, "cublas_api.h")) ||
         Disk.isFile(joinPath(Folder, "cuda_runtime_api.h")) ||
         (Folder.ends_with("/cccl") &&
          isToolkitOrSystem(sys::path::parent_path(Folder)));
}

std::string Outlines::resolve(const Include &Wanted, StringRef Includer,
                              const Command &Compile) {
  std::string Path;
  auto Holds = [&](StringRef Folder) {
    Path = sys::path::is_absolute(Wanted.Name) ? Wanted.Name.str()
                                               : joinPath(Folder, Wanted.Name);
    return Disk.isFile(Path);
  };
  auto ProjectHolds = [&](StringRef Folder) {
    return Holds(Folder) && !isToolkitOrSystem(Folder);
  };
  if (!(!Wanted.IsAngled && (Holds(sys::path::parent_path(Includer)) ||
                             any_of(Compile.QuoteFolders, ProjectHolds))) &&
      none_of(Compile.Folders, ProjectHolds) &&
      none_of(Compile.SystemFolders, ProjectHolds))
    return "";
  auto [Entry, IsNew] = Canonical.try_emplace(Path);
  if (IsNew)
    Entry->second = canonicalFile(Path);
  return Entry->second;
}

bool Outlines::anyFile(const Command &Compile,
                       function_ref<bool(StringRef, const Outline &)> Visit) {
  StringSet<> Seen;
  std::vector<StringRef> Pending;
  auto Add = [&](StringRef File) {
    if (auto [Entry, IsNew] = Seen.insert(File); IsNew && !File.empty())
      Pending.push_back(Entry->first());
  };
  for (const std::string &Header : Compile.ForcedIncludes)
    Add(resolve({Header}, Compile.File, Compile));
  for (Add(Compile.File); !Pending.empty();) {
    StringRef File = Pending.back();
    Pending.pop_back();
    const Outline &Shape = of(File);
    if (Visit(File, Shape))
      return true;
    for (const Include &Wanted : Shape.Includes)
      Add(resolve(Wanted, File, Compile));
  }
  return false;
}

bool Outlines::mayUseCublas(const Command &Compile) {
  auto Mentions = [](StringRef Text) { return Text.contains("cublas"); };
  return of(Compile.File).NamesCublasType || any_of(Compile.Flags, Mentions) ||
         any_of(Compile.ForcedIncludes, Mentions) ||
         anyFile(Compile, [](StringRef, const Outline &Shape) {
           return Shape.MayCallCublas;
         });
}

} // namespace cublas_lint::driver
