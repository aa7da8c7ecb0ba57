// A compile_commands.json, read as data.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_DATABASE_H
#define CUBLAS_LINT_DRIVER_PROJECT_DATABASE_H

#include "Driver/Project/Command.h"
#include "Driver/Project/Files.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

struct Database {
  std::string Path;
  /// Those for C, C++ and CUDA files, sorted by file.
  std::vector<Command> Commands;
  /// Set if it was copied with its checkout, and still names the old folder.
  std::string MovedFrom, MovedTo;

  /// Place is the file or its folder.
  static llvm::Expected<Database> read(llvm::StringRef Place);

  /// For a file that is not listed: that of the listed file most like it.
  Command inferCommand(llvm::StringRef File) const;
};

/// The database in Folder or in a build folder directly below it, or "".
std::string databaseIn(llvm::StringRef Folder);

/// From the nearest compile_flags.txt above File, up to Root if that is given.
std::optional<Command> commandFromFlagsFile(llvm::StringRef File,
                                            llvm::StringRef Root, Files &Disk);

/// What the output of Compile is built into, where its path shows that.
std::string targetOf(const Command &Compile);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_DATABASE_H
