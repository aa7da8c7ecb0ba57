#include "Driver/Project/IncludeGuess.h"

#include "Driver/Project/Paths.h"
#include "Driver/Project/Toolkit.h"
#include "Report/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace cublas_lint::driver {

static bool isOnSystem(StringRef Name, Files &Disk) {
  static const std::vector<std::string> Folders = [] {
    std::vector<std::string> All{"/usr/include", "/usr/local/include",
                                 "/usr/include/x86_64-linux-gnu",
                                 "/usr/include/aarch64-linux-gnu",
                                 joinPath(resourceFolder(), "include")};
    if (std::optional<Toolkit> Cuda = expectedToOptional(findToolkit({})))
      for (const std::string &Folder : Cuda->Folders)
        append_values(All, Folder, joinPath(Folder, "cccl"));
    return All;
  }();
  // The headers of C++ have no extension.
  return !sys::path::has_extension(Name) ||
         any_of(Folders, [&](StringRef Folder) {
           return Disk.isFile(joinPath(Folder, Name));
         });
}

/// For when there is no sign of where the project ends.
static std::vector<std::string> filesInUsualPlaces(StringRef Folder) {
  std::set<std::string> Found;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Found.insert(Entry->path());
  for (const char *Place : {"include", "src", "../include", "../src"})
    for (std::string &Path : filesBelow(canonicalFolder(Place, Folder)))
      Found.insert(std::move(Path));
  return {Found.begin(), Found.end()};
}

const IncludeGuess::Index &IncludeGuess::projectOf(StringRef File) {
  StringRef Folder = sys::path::parent_path(File);
  std::string Root = report::workTree(Folder).value_or("");
  for (const std::string &Named : Roots)
    if (Root.empty() && isUnder(File, Named))
      Root = Named;
  auto [Entry, IsNew] = Projects.try_emplace(Root.empty() ? Folder : Root);
  if (IsNew)
    for (const std::string &Path :
         Root.empty() ? filesInUsualPlaces(Folder) : filesBelow(Root))
      if (languageOf(Path) != Language::Other)
        Entry->second[sys::path::filename(Path)].push_back(Path);
  return Entry->second;
}

std::vector<std::string> IncludeGuess::sourcesAround(StringRef File) {
  std::vector<std::string> Sources;
  for (const auto &[Name, Paths] : projectOf(File))
    if (!isHeader(Name))
      append_range(Sources, Paths);
  sort(Sources);
  return Sources;
}

std::string IncludeGuess::guessFolder(const Include &Wanted, StringRef Includer,
                                      const Command &Compile) {
  if (isOnSystem(Wanted.Name, Disk) ||
      !Shapes.resolve(Wanted, Includer, Compile).empty())
    return "";
  if (StringRef Beside = sys::path::parent_path(Compile.File);
      Disk.isFile(joinPath(Beside, Wanted.Name)))
    return Beside.str();
  StringRef Best;
  ptrdiff_t BestNearness = 0;
  const Index &Headers = projectOf(Compile.File);
  auto Namesakes = Headers.find(sys::path::filename(Wanted.Name));
  if (Namesakes == Headers.end())
    return "";
  for (StringRef Folder : Namesakes->second) {
    if (!Folder.consume_back(Wanted.Name) || !Folder.consume_back("/"))
      continue;
    const char *Shared = std::mismatch(Folder.begin(), Folder.end(),
                                       Includer.begin(), Includer.end())
                             .first;
    if (Shared - Folder.begin() > BestNearness) {
      Best = Folder;
      BestNearness = Shared - Folder.begin();
    }
  }
  return Best.str();
}

void IncludeGuess::addFolders(Command &Compile) {
  auto AddsFolder = [&](StringRef File, const Outline &Shape) {
    for (const Include &Wanted : Shape.Includes)
      if (std::string Folder = guessFolder(Wanted, File, Compile);
          !Folder.empty() && !is_contained(Compile.Folders, Folder)) {
        Compile.Folders.push_back(Folder);
        return true;
      }
    return false;
  };
  // A new folder brings new headers into view.
  while (Shapes.anyFile(Compile, AddsFolder))
    ;
}

} // namespace cublas_lint::driver
