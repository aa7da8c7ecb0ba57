// The disk as Clang sees it. It notes every question, those about files that do
// not exist too: a new header can hide the one that was found.

#ifndef CUBLAS_LINT_DRIVER_CACHE_RECORDINGFILESYSTEM_H
#define CUBLAS_LINT_DRIVER_CACHE_RECORDINGFILESYSTEM_H

#include "Driver/Project/Files.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace cublas_lint::driver {

class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit RecordingFileSystem(Files &Disk);

  /// Makes up a file. A null character must follow source text.
  void add(llvm::StringRef Path, llvm::StringRef Text);
  /// The file at Path, by whatever name, holds Text, of the same size.
  void replace(llvm::StringRef Path, llvm::StringRef Text);
  std::vector<Dependency> dependencies();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Name) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Name) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Failure) override;

private:
  void record(const llvm::Twine &Path, Question Asked);

  Files &Disk;
  llvm::StringMap<llvm::StringRef> Added;
  std::map<llvm::sys::fs::UniqueID, llvm::StringRef> Replaced;
  std::set<std::pair<std::string, Question>> Questions;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_CACHE_RECORDINGFILESYSTEM_H
