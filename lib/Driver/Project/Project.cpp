#include "Driver/Project/Project.h"

#include "Driver/Project/Database.h"
#include "Driver/Project/Flags.h"
#include "Driver/Project/IncludeGuess.h"
#include "Driver/Project/Paths.h"
#include "Driver/Project/StandardHeaders.h"
#include "Driver/Project/Toolkit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;

namespace cublas_lint::driver {
namespace {

class Loader {
public:
  Loader(const Request &Wanted, Files &Disk, Outlines &Shapes,
         Configurations &Configs)
      : Wanted(Wanted), Disk(Disk), Shapes(Shapes), Configs(Configs),
        Guess(Disk, Shapes) {}

  Expected<Project> load() {
    if (Error Failure = findFiles())
      return Failure;
    if (Error Failure = addUnits())
      return Failure;
    if (none_of(Result.Units,
                [](const Unit &Each) { return Each.Use != Role::Context; }) &&
        Result.Gaps.empty() && Found.empty())
      return createStringError(
          "there is no C, C++ or CUDA file in '" +
          (Wanted.Paths.empty() && !Wanted.DatabasePath.empty()
               ? Wanted.DatabasePath
               : Result.Paths.front()) +
          "'");
    bool UseContext =
        Wanted.UseContext && (Databases.empty() || !areStrangers());
    if (!UseContext)
      erase_if(Result.Units,
               [](const Unit &Each) { return Each.Use == Role::Context; });
    sort(Result.Units,
         [](const Unit &A, const Unit &B) { return A.Compile < B.Compile; });
    if (Error Failure = translate())
      return Failure;
    append_range(Result.Databases, make_first_range(Databases));
    Result.IsWhole |= !Databases.empty();
    Result.IsWhole &= UseContext;
    return std::move(Result);
  }

private:
  Error findFiles() {
    std::vector<std::string> Paths = Wanted.Paths;
    if (!Wanted.DatabasePath.empty()) {
      if (Error Failure = open(Wanted.DatabasePath).moveInto(Given))
        return Failure;
      if (Paths.empty())
        takeWholeDatabase();
    } else if (Paths.empty()) {
      Paths.emplace_back(".");
    }
    for (const std::string &Path : Paths)
      if (Error Failure = addPath(Path))
        return Failure;
    return Error::success();
  }

  void takeWholeDatabase() {
    Result.Paths.emplace_back("/");
    if (Given->Commands.empty() ||
        any_of(Given->Commands, [](const Command &Compile) {
          return Compile.Lang == Language::Cuda;
        }))
      return;
    // CMake's FindCUDA lists no .cu file.
    StringRef Top = sys::path::parent_path(Given->Commands.front().File);
    while (!isUnder(Given->Commands.back().File, Top))
      Top = sys::path::parent_path(Top);
    StringRef Build = sys::path::parent_path(Given->Path);
    for (StringRef Source : {Build, sys::path::parent_path(Build)})
      if (isUnder(Top, Source) &&
          Disk.isFile(joinPath(Source, "CMakeLists.txt")))
        Top = Source;
    if (Top != "/")
      for (const std::string &File : filesBelow(Top))
        if (sys::path::extension(File) == ".cu")
          Found.insert(File);
  }

  Error addPath(StringRef Path) {
    if (sys::fs::is_directory(Path)) {
      std::string Folder = canonicalFolder(Path);
      Result.Paths.push_back(Folder);
      Result.IsWhole = true;
      Guess.addRoot(Folder);
      for (const std::string &File : filesBelow(Folder))
        if (languageOf(File) != Language::Other)
          Found.insert(File);
      return Error::success();
    }
    std::string File = canonicalFile(Path);
    ErrorOr<StringRef> Text = Disk.contents(File);
    if (!Text)
      return createStringError("cannot read '" + Path +
                               "': " + Text.getError().message());
    if (std::optional<std::string> Why = whyNotSource(File))
      return createStringError("cannot lint '" + Path + "': " + *Why);
    Result.Paths.push_back(File);
    Named.insert(File);
    return Error::success();
  }

  std::optional<std::string> whyNotSource(StringRef File) {
    ErrorOr<StringRef> Text = Disk.contents(File);
    if (!Text)
      return Text.getError().message();
    if (Text->starts_with("\xFF\xFE") || Text->starts_with("\xFE\xFF"))
      return "it is in UTF-16, which Clang does not read; save it as UTF-8";
    if (Text->take_front(8000).contains('\0'))
      return "it is a binary file";
    return std::nullopt;
  }

  /// For a file that cannot be lexed.
  bool mayHoldCublas(StringRef File) {
    ErrorOr<StringRef> Text = Disk.contents(File);
    return !Text || Text->contains("cublas") ||
           Text->contains(StringLiteral::withInnerNUL("c\0u\0b\0l\0a\0s"));
  }

  Expected<const Database *> open(StringRef Place) {
    Expected<Database> Read = Database::read(Place);
    if (!Read)
      return Read.takeError();
    std::string Path = Read->Path;
    return &Databases.try_emplace(Path, std::move(*Read)).first->second;
  }

  /// Null if there is none.
  Expected<const Database *> databaseFor(StringRef Folder) {
    if (Given || Wanted.Flags || Folder.empty())
      return Given;
    if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
      return Known->second;
    const Database *Nearest = nullptr;
    StringRef Parent = sys::path::parent_path(Folder);
    if (std::string Path = databaseIn(Folder); !Path.empty()) {
      if (Error Failure = open(Path).moveInto(Nearest))
        return Failure;
    } else if (!sys::fs::exists(joinPath(Folder, ".git")) &&
               !isShared(Parent)) {
      if (Error Failure = databaseFor(Parent).moveInto(Nearest))
        return Failure;
    }
    return ByFolder[Folder] = Nearest;
  }

  /// Like /tmp, whose database is another project's.
  static bool isShared(StringRef Folder) {
    ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Folder);
    return Mode && (*Mode & sys::fs::sticky_bit);
  }

  Error addUnits() {
    Found.insert(Named.begin(), Named.end());
    for (const std::string &File : Found)
      if (Error Failure = databaseFor(sys::path::parent_path(File)).takeError())
        return Failure;
    if (Error Failure = addDatabases())
      return Failure;
    for (const std::string &File : Found)
      if (!isHeader(File) && !Listed.contains(File))
        if (Error Failure = addUnlisted(File, Role::Linted))
          return Failure;
    if (Databases.empty())
      if (Error Failure = findIncluders())
        return Failure;
    return addHeaders();
  }

  /// With no database to list them, the files that include a named header.
  Error findIncluders() {
    std::set<std::string> Candidates;
    for (const std::string &File : Named)
      if (isHeader(File))
        for (std::string &Source : Guess.sourcesAround(File))
          if (!Found.contains(Source))
            Candidates.insert(std::move(Source));
    for (const std::string &Source : Candidates) {
      Command Compile = readCommand({}, "", Source);
      Guess.addFolders(Compile);
      if (Shapes.anyFile(Compile, [&](StringRef File, const Outline &) {
            return isHeader(File) && Named.contains(File.str());
          }))
        if (Error Failure = addUnlisted(Source, Role::Includer))
          return Failure;
    }
    return Error::success();
  }

  /// Of several that list a file, the one in the deepest folder counts.
  Error addDatabases() {
    auto Order = to_vector(make_pointer_range(make_second_range(Databases)));
    sort(Order, [](const Database *A, const Database *B) {
      return std::pair(-count(A->Path, '/'), A->Path) <
             std::pair(-count(B->Path, '/'), B->Path);
    });
    for (const Database *Each : Order) {
      for (const Command &Compile : Each->Commands)
        if (!Listed.contains(Compile.File))
          if (Error Failure = addListed(Compile))
            return Failure;
      for (const Command &Compile : Each->Commands)
        Listed.insert(Compile.File);
    }
    return Error::success();
  }

  /// A file that merely lies below a project is not part of it.
  bool areStrangers() {
    return all_of(Result.Units, [&](const Unit &Each) {
      const std::string &File = Each.Compile.File;
      auto IsNear = [&](StringRef Other) {
        return isUnder(Other, sys::path::parent_path(File));
      };
      return Each.Use == Role::Context ||
             (Each.IsInferred && none_of(Listed.keys(), IsNear) &&
              !Shapes.anyFile(Each.Compile,
                              [&](StringRef Header, const Outline &) {
                                return Header != File;
                              }));
    });
  }

  Error addListed(const Command &Compile) {
    bool IsRequested = Result.isRequested(Compile.File);
    if (!Disk.isFile(Compile.File)) {
      if (IsRequested)
        Result.Gaps.push_back({{Compile.File},
                               "",
                               "the compile database lists it, but it does not "
                               "exist",
                               /*IsFailure=*/true});
      return Error::success();
    }
    return add({Compile, {}, targetOf(Compile)},
               IsRequested ? Role::Linted : Role::Context);
  }

  Error addUnlisted(StringRef File, Role Use) {
    const Database *Near =
        Databases.empty() ? nullptr
                          : cantFail(databaseFor(sys::path::parent_path(File)));
    Unit New{Near ? Near->inferCommand(File) : readCommand({}, "", File)};
    New.IsInferred = true;
    if (Error Failure = add(std::move(New), Use))
      return Failure;
    if (Result.Units.empty() || Result.Units.back().Compile.File != File)
      return Error::success();

    Command &Compile = Result.Units.back().Compile;
    if (Compile.Lang == Language::Other)
      return createStringError("cannot lint '" + File +
                               "': its name is not that of a C, C++ or CUDA "
                               "file; give its language, as in '-- -x cuda'");
    Guess.addFolders(Compile);
    if (Compile.Lang != Language::Cuda && Shapes.of(File).HasCudaSyntax)
      Compile.Lang = Language::Cuda;
    // What a build leaves out is mostly for other platforms.
    if (Near && !Named.contains(File.str()) &&
        sys::path::extension(File) != ".cu" && !Shapes.mayUseCublas(Compile))
      Result.Units.pop_back();
    return Error::success();
  }

  Error add(Unit New, Role Use) {
    const std::string &File = New.Compile.File;
    if (Use != Role::Context)
      if (std::optional<std::string> Why = whyNotSource(File)) {
        if (mayHoldCublas(File))
          Result.Gaps.push_back({{File}, "", *Why});
        return Error::success();
      }
    Expected<const Configuration &> Config = Configs.of(File);
    if (!Config)
      return Config.takeError();
    New.Config = &*Config;
    New.Use = Use;

    Command Before;
    Before.append(Config->ExtraArgsBefore, "");
    prepend(New.Compile.Flags, Before.Flags);
    prepend(New.Compile.Folders, Before.Folders);
    prepend(New.Compile.SystemFolders, Before.SystemFolders);
    prepend(New.Compile.ForcedIncludes, Before.ForcedIncludes);
    New.Compile.append(Config->ExtraArgs, "");
    New.Compile.append(Wanted.ExtraFlags, "");
    if (Wanted.Flags)
      New.Compile.append(*Wanted.Flags, "");
    Result.Units.push_back(std::move(New));
    return Error::success();
  }

  static void prepend(std::vector<std::string> &To,
                      ArrayRef<std::string> Items) {
    To.insert(To.begin(), Items.begin(), Items.end());
  }

  /// Any file that another includes is linted through it, whatever its name.
  Error addHeaders() {
    StringSet<> Unlisted, Included;
    for (const std::string &File : Found)
      if (!Listed.contains(File))
        Unlisted.insert(File);
    if (Unlisted.empty())
      return Error::success();
    for (Unit &Each : Result.Units)
      Shapes.anyFile(Each.Compile, [&](StringRef File, const Outline &) {
        if (File != Each.Compile.File && Unlisted.contains(File)) {
          Included.insert(File);
          Each.Use = std::max(Each.Use, Role::Includer);
        }
        return false;
      });
    for (Unit &Each : Result.Units)
      if (Each.IsInferred && Included.contains(Each.Compile.File) &&
          !Shapes.of(Each.Compile.File).DefinesMain)
        Each.Use = Role::Standby;
    for (const std::string &File : Found)
      if (isHeader(File) && !Listed.contains(File) &&
          (Named.contains(File) ||
           (!Included.contains(File) && Shapes.of(File).MayCallCublas)))
        if (Error Failure = addUnlisted(
                File, Included.contains(File) ? Role::Standby : Role::Linted))
          return Failure;
    return Error::success();
  }

  Error translate() {
    std::map<std::vector<std::string>, Toolkit> Toolkits;
    for (Unit &Each : Result.Units) {
      const Command &Compile = Each.Compile;
      std::vector<std::string> Hints{Compile.Compiler, Compile.CudaPath};
      append_range(Hints, Compile.Folders);
      append_range(Hints, Compile.SystemFolders);
      auto [Entry, IsNew] = Toolkits.try_emplace(std::move(Hints));
      if (IsNew)
        if (Error Failure =
                findToolkit(Compile, Wanted.CudaPath).moveInto(Entry->second))
          return Failure;
      if (Error Failure = checkStandardHeaders(Compile))
        return Failure;
      Each.Arguments = clangArguments(Compile, Entry->second);
      if (Each.Use != Role::Context)
        for (const std::string &Path : Compile.UnreadOptionFiles)
          Result.Gaps.push_back({{Compile.File},
                                 "",
                                 "its option file '" + Path + "' is missing",
                                 /*IsFailure=*/false});
    }
    return Error::success();
  }

  const Request &Wanted;
  Files &Disk;
  Outlines &Shapes;
  Configurations &Configs;
  IncludeGuess Guess;

  Project Result;
  std::set<std::string> Named, Found;
  StringSet<> Listed;
  std::map<std::string, Database> Databases;
  StringMap<const Database *> ByFolder;
  const Database *Given = nullptr;
};

} // namespace

bool Project::isRequested(StringRef File) const {
  return any_of(Paths, [&](StringRef Path) { return isUnder(File, Path); });
}

unsigned Project::countLinted() const {
  StringSet<> Linted;
  for (const Unit &Each : Units)
    if (Each.Use == Role::Linted || Each.Use == Role::Standby)
      Linted.insert(Each.Compile.File);
  return Linted.size();
}

Expected<Project> loadProject(const Request &Wanted, Files &Disk,
                              Outlines &Shapes, Configurations &Configs) {
  return Loader(Wanted, Disk, Shapes, Configs).load();
}

} // namespace cublas_lint::driver
