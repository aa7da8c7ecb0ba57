// What a database would have said about a file that none lists.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_INCLUDEGUESS_H
#define CUBLAS_LINT_DRIVER_PROJECT_INCLUDEGUESS_H

#include "Driver/Project/Outline.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

class IncludeGuess {
public:
  IncludeGuess(Files &Disk, Outlines &Shapes) : Disk(Disk), Shapes(Shapes) {}

  /// A folder that the user named, which holds a project.
  void addRoot(llvm::StringRef Folder) { Roots.push_back(Folder.str()); }

  /// For each header that neither Compile nor the system finds, adds the folder
  /// of the nearest one of that name in the project.
  void addFolders(Command &Compile);

  /// The files of the project around File that are not headers.
  std::vector<std::string> sourcesAround(llvm::StringRef File);

private:
  /// Paths by file name.
  using Index = llvm::StringMap<std::vector<std::string>>;

  std::string guessFolder(const Include &Wanted, llvm::StringRef Includer,
                          const Command &Compile);
  const Index &projectOf(llvm::StringRef File);

  Files &Disk;
  Outlines &Shapes;
  std::vector<std::string> Roots;
  llvm::StringMap<Index> Projects;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_INCLUDEGUESS_H
