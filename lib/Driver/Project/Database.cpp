#include "Driver/Project/Database.h"

#include "Driver/Project/Paths.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cublas_lint::driver {

constexpr StringLiteral DatabaseName = "compile_commands.json";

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
  auto Entries = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      Text, Problem, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Entries)
    return Refuse(Problem);

  for (const auto &Entry : Entries->getAllCompileCommands()) {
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

std::string targetOf(const Command &Compile) {
  StringRef Output = Compile.Output;
  // As CMake and Meson name the folders of their object files.
  for (StringRef Suffix : {".dir/", ".p/"})
    if (Output.contains(Suffix))
      return Output.rsplit(Suffix).first.str();
  return Compile.Links && !Output.ends_with(".o") ? Output.str() : "";
}

} // namespace cublas_lint::driver
