// File names as the driver compares them.
#ifndef CUBLAS_LINT_DRIVER_PROJECT_PATHS_H
#define CUBLAS_LINT_DRIVER_PROJECT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

std::string joinPath(llvm::StringRef Folder, const llvm::Twine &Name);

/// Path made absolute against Base, or the working directory, with no links or
/// dots as far as it exists.
std::string canonicalFolder(llvm::StringRef Path, llvm::StringRef Base = "");

/// The same, but a link keeps its own name: its includes are found beside it.
std::string canonicalFile(llvm::StringRef Path, llvm::StringRef Base = "");

/// Whether Path is Folder or lies below it.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

/// What exists below Folder and matches a shell's Pattern, sorted by name.
std::vector<std::string> pathsMatching(llvm::StringRef Folder,
                                       llvm::StringRef Pattern);

/// "/usr" for "/usr/bin/g++", after following links.
std::string prefixOf(llvm::StringRef Program);

} // namespace cublas_lint::driver

#endif
