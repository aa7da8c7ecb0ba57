#include "Driver/Project/Database.h"

#include "Driver/Project/Paths.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cublas_lint::driver {

constexpr StringLiteral DatabaseName = "compile_commands.json";

using clang::tooling::CompileCommand;

static void rewrite(CompileCommand &Entry, StringRef From, StringRef To) {
  auto Replace = [&](std::string &Text) {
    SmallVector<StringRef> Parts;
    StringRef(Text).split(Parts, From);
    Text = join(Parts, To);
  };
  for (std::string *Text : {&Entry.Directory, &Entry.Filename, &Entry.Output})
    Replace(*Text);
  for_each(Entry.CommandLine, Replace);
}

/// Finds the folder that the entries mean, if the database no longer lies in
/// it: that in which the longest ending of their paths names a file.
static void findMove(ArrayRef<CompileCommand> Entries, Database &Result) {
  StringRef Home = sys::path::parent_path(Result.Path);
  if (any_of(Entries, [&](const CompileCommand &Entry) {
        return !sys::path::is_absolute_gnu(Entry.Directory,
                                           sys::path::Style::windows) ||
               (sys::path::is_absolute(Entry.Directory) &&
                isUnder(canonicalFolder(Entry.Directory), Home));
      }))
    return;
  for (const CompileCommand &Entry : Entries) {
    std::string File =
        sys::path::is_absolute_gnu(Entry.Filename, sys::path::Style::windows)
            ? Entry.Filename
            : joinPath(Entry.Directory, Entry.Filename);
    for (size_t At = File.find('/', 1); At != std::string::npos;
         At = File.find('/', At + 1))
      for (StringRef Top : {Home, sys::path::parent_path(Home)}) {
        std::string Here = canonicalFile(Top.str() + File.substr(At));
        if (!sys::fs::is_regular_file(Here))
          continue;
        if (Here != canonicalFile(File)) {
          Result.MovedFrom = File.substr(0, At);
          Result.MovedTo = Top;
        }
        return;
      }
  }
}

Expected<Database> Database::read(StringRef Place) {
  Database Result;
  Result.Path = canonicalFolder(
      sys::fs::is_directory(Place) ? joinPath(Place, DatabaseName) : Place);
  auto Refuse = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" +
                             Result.Path + "': " + Why);
  };
  auto File = MemoryBuffer::getFile(Result.Path);
  if (!File)
    return Refuse(File.getError().message());
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  // Clang reads it as YAML, and takes the first half of a file cut short.
  if (Expected<json::Value> Syntax = json::parse(Text); !Syntax)
    return Refuse("it is not JSON: " + toString(Syntax.takeError()));
  std::string Problem;
  bool IsFromWindows = Regex(R"("directory" *: *"[A-Za-z]:)").match(Text);
  using Syntax = clang::tooling::JSONCommandLineSyntax;
  auto Loaded = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      Text, Problem, IsFromWindows ? Syntax::Windows : Syntax::Gnu);
  if (!Loaded)
    return Refuse(Problem);
  std::vector<CompileCommand> Entries = Loaded->getAllCompileCommands();
  if (IsFromWindows)
    for (CompileCommand &Entry : Entries)
      rewrite(Entry, "\\", "/");
  findMove(Entries, Result);

  for (CompileCommand &Entry : Entries) {
    if (!Result.MovedFrom.empty()) {
      Entry.Directory += '/';
      rewrite(Entry, Result.MovedFrom + '/', Result.MovedTo + '/');
      for (std::string &Word : Entry.CommandLine)
        if (StringRef Option = Word; Option.consume_back(Result.MovedFrom))
          Word = Option.str() + Result.MovedTo;
    }
    std::string Directory =
        canonicalFolder(Entry.Directory, sys::path::parent_path(Result.Path));
    Command Compile = readCommand(Entry.CommandLine, Directory, Entry.Filename);
    if (Compile.Output.empty() && !Entry.Output.empty())
      Compile.Output = canonicalFile(Entry.Output, Directory);
    // CMake lists the sources of its precompiled headers too.
    if (Compile.Lang != Language::Other &&
        !sys::path::filename(Compile.File).starts_with("cmake_pch."))
      Result.Commands.push_back(std::move(Compile));
  }
  sort(Result.Commands,
       [](const Command &A, const Command &B) { return A < B; });
  return Result;
}

Command Database::inferCommand(StringRef File) const {
  Language Lang = languageOf(File);
  auto Likeness = [&](const Command &Other) {
    auto [Mine, Theirs] = std::mismatch(File.begin(), File.end(),
                                        Other.File.begin(), Other.File.end());
    return std::tuple(std::count(File.begin(), Mine, '/'), Other.Lang == Lang,
                      Other.Lang != Language::C, Mine - File.begin());
  };
  auto Nearest = max_element(Commands, [&](const Command &A, const Command &B) {
    return Likeness(A) < Likeness(B);
  });
  Command Result = Nearest == Commands.end() ? Command() : *Nearest;
  Result.File = File;
  if (sys::path::extension(File) != ".h" || Result.Lang == Language::Other)
    Result.Lang = Lang;
  Result.Output.clear();
  return Result;
}

std::string databaseIn(StringRef Folder) {
  std::vector<std::string> Places;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (StringRef Name = sys::path::filename(Entry->path());
        Name.starts_with("build") || Name.starts_with("cmake-build"))
      Places.push_back(Entry->path());
  sort(Places);
  Places.insert(Places.begin(), Folder.str());
  for (const std::string &Place : Places)
    if (std::string Path = joinPath(Place, DatabaseName); sys::fs::exists(Path))
      return Path;
  return "";
}

std::optional<Command> commandFromFlagsFile(StringRef File, StringRef Root,
                                            Files &Disk) {
  for (StringRef Folder = sys::path::parent_path(File); !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    if (ErrorOr<StringRef> Text =
            Disk.source(joinPath(Folder, "compile_flags.txt"))) {
      Text->consume_front("\xEF\xBB\xBF");
      std::vector<std::string> Words{"cc"};
      for (StringRef Line : split(*Text, '\n'))
        if (!Line.trim().empty())
          Words.emplace_back(Line.trim());
      return readCommand(Words, Folder, File);
    }
    if (Folder == Root && sys::fs::exists(joinPath(Root, ".git")))
      break;
  }
  return std::nullopt;
}

std::string targetOf(const Command &Compile) {
  StringRef Output = Compile.Output;
  // As CMake and Meson name the folders of their object files.
  for (StringRef Suffix : {".dir/", ".p/"})
    if (Output.contains(Suffix))
      return Output.rsplit(Suffix).first.str();
  return Compile.Links && !Output.ends_with(".o") ? Output.str() : "";
}

} // namespace cublas_lint::driver
