#include "Driver/Project/Outline.h"

#include "Api/Api.h"
#include "Driver/Project/InstalledLibraries.h"
#include "Driver/Project/Paths.h"
#include "Driver/Project/RawTokens.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::Token;
namespace tok = clang::tok;

namespace cublas_lint::driver {

bool isRoutineName(StringRef Name) {
  static const StringSet<> Names = [] {
    StringSet<> All;
    for (const api::Routine &Routine : api::routines())
      All.insert_range(std::array{Routine.Name, Routine.Symbol});
    return All;
  }();
  return Name.starts_with("cublas") && Names.contains(Name);
}

namespace {

class Scanner {
public:
  Scanner(StringRef Text, bool MayHaveGuard)
      : Lexer({}, rawDialect(), Text.begin(), Text.begin(), Text.end()),
        LineStart(Text.begin()), Counted(Text.begin()),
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
    Before = {text(), Before[0]};
    bool FollowsRoutine = std::exchange(IsRoutine, false);
    Lexer.LexFromRawLexer(Current);
    if (IsInDirective && !isInLine()) {
      IsInDirective = false;
      Before = {};
    } else if (FollowsRoutine && Current.is(tok::l_paren)) {
      Result.Calls.back().IsCall = true;
    }
  }

  /// Notes what the current token says, once its branch is known.
  void read() {
    StringRef Name = word();
    if (Name.starts_with("cudaMalloc") && Name != "cudaMallocHost" &&
        !is_contained(Result.DeviceAllocations, Inside))
      Result.DeviceAllocations.push_back(Inside);
    if (!Name.starts_with("cublas"))
      return;
    (Name.ends_with("_t") ? Result.NamesCublasType : Result.MayCallCublas) =
        true;
    IsRoutine = isRoutineName(Name) && !isDeclaredOrMember();
    if (IsRoutine) {
      countLines();
      Result.Calls.push_back({Name, Line, unsigned(start() - LineStart + 1),
                              Inside, IsInDirective});
    }
  }

  bool isDeclaredOrMember() const {
    if (Before[1] == "define" ||
        is_contained({"return", "else", "do"}, Before[0]))
      return false;
    return Before[0] == "." || Before[0] == "->" ||
           (Before[0] == "*" && Before[1] == "char") ||
           (!Before[0].empty() &&
            (isAlpha(Before[0].front()) || Before[0].front() == '_'));
  }

  void countLines() {
    for (; Counted < start(); ++Counted)
      if (*Counted == '\n' || (*Counted == '\r' && Counted[1] != '\n')) {
        ++Line;
        LineStart = Counted + 1;
      }
  }

  StringRef text() const { return {start(), Current.getLength()}; }
  StringRef word() const {
    return Current.is(tok::raw_identifier) ? Current.getRawIdentifier() : "";
  }
  const char *start() const {
    return Lexer.getBufferLocation() - Current.getLength();
  }
  bool isInLine() const {
    return Current.isNot(tok::eof) && !Current.isAtStartOfLine();
  }

  /// A name and its parameters, followed by something that can start a body.
  void noteFunction() {
    if (Before[0] == ")" && !Closed.empty() &&
        (Current.isOneOf(tok::l_brace, tok::colon, tok::arrow) ||
         !word().empty()))
      Result.DefinedFunctions.push_back(Closed);
    if (Current.is(tok::l_paren))
      Opened.push_back(Before[0]);
    else if (Current.is(tok::r_paren))
      Closed = Opened.empty() ? "" : Opened.pop_back_val();
  }

  void code() {
    IsLeading = false;
    read();
    noteFunction();
    if (Result.ConflictLine == 0 && Current.isAtStartOfLine() &&
        Current.is(tok::lesslessless) && strncmp(start(), "<<<<<<<", 7) == 0) {
      countLines();
      Result.ConflictLine = Line;
    }
    Result.HasCudaSyntax |=
        (Current.is(tok::lesslessless) && Result.ConflictLine == 0) ||
        word() == "__global__";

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
    Result.MayCallCublas |= Name.contains_insensitive("cublas");
    return Result.Includes.emplace_back(Name, IsAngled, Inside);
  }

  void directive() {
    const char *Hash = start();
    next();
    if (!isInLine())
      return;
    IsInDirective = true;
    StringRef Name = word();
    next();
    const char *Operand = isInLine() ? start() : PreviousEnd;
    std::vector<StringRef> Words;
    for (; isInLine(); next()) {
      Words.push_back(text());
      if (Name == "define")
        read();
    }
    takeBranch(Name, Words);
    if (Name == "define" && !Words.empty())
      Result.Definitions.push_back(
          {Words.front(),
           StringRef(Words.front().end(), PreviousEnd - Words.front().end())
               .ltrim(),
           Inside});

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

  void takeBranch(StringRef Directive, std::vector<StringRef> Condition) {
    if (Directive.ends_with("def"))
      Condition.insert(Condition.begin(), "defined");
    if (Directive.ends_with("ndef"))
      Condition.insert(Condition.begin(), "!");
    if (Directive == "else")
      Condition.clear();
    int Parent = Inside == NoBranch ? Inside : Result.Branches[Inside].Parent;
    if (Directive.starts_with("if"))
      Result.Branches.push_back({Inside, NoBranch, std::move(Condition)});
    else if (Directive.starts_with("el"))
      Result.Branches.push_back({Parent, Inside, std::move(Condition)});
    else if (Directive != "endif")
      return;
    Inside = Directive == "endif" ? Parent : Result.Branches.size() - 1;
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
  Token Current{};
  const char *PreviousEnd = nullptr;
  Outline Result;
  unsigned Conditionals = 0;
  int Inside = NoBranch;
  /// The two tokens before Current, the latest first.
  std::array<StringRef, 2> Before;
  /// The tokens before the open parentheses, and before the last closed one.
  SmallVector<StringRef> Opened;
  StringRef Closed;
  unsigned Line = 1;
  const char *LineStart, *Counted;
  bool IsInDirective = false, IsRoutine = false;

  bool MayHaveGuard, IsLeading = true, FollowsType = false;
};

} // namespace

const Outline &Outlines::of(StringRef File) {
  auto [Entry, IsNew] = ByFile.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  if (ErrorOr<StringRef> Text = Disk.source(File))
    Entry->second = Scanner(*Text, isHeader(File)).scan();
  if (Disk.isInvented(File))
    Entry->second.Leading.clear();
  return Entry->second;
}

bool Outlines::isToolkitOrSystem(StringRef Folder) {
  return Folder == "/usr/include" || isInstalledLibrary(Folder) ||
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
    if (File.empty() || !Seen.insert(File).second)
      return;
    of(File);
    Pending.push_back(ByFile.find(File)->first());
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
