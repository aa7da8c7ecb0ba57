// Caches stat and read results for one run, and adds the headers that the run
// makes up. A cache entry is valid while the results that it used are
// unchanged.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_FILES_H
#define CUBLAS_LINT_DRIVER_PROJECT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorOr.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cublas_lint::driver {

enum class Question : uint8_t {
  Kind,     ///< Missing, a file or a folder?
  Contents, ///< Of a file.
  Listing,  ///< Of a folder.
};

struct Dependency {
  std::string Path;
  Question Asked = Question::Kind;
  uint64_t Answer = 0;
};

/// What lies below a folder, without what is hidden, installed or built.
struct Listing {
  std::vector<std::string> Files; ///< Sorted.
  std::vector<std::string> LinkedFolders;
};

class Files {
public:
  explicit Files(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Stored =
                     llvm::vfs::getRealFileSystem());

  /// Fails for anything but a regular file: a pipe might never end.
  llvm::ErrorOr<llvm::StringRef> contents(llvm::StringRef Path);
  /// The contents as Clang is given them: see Respelling.h.
  llvm::ErrorOr<llvm::StringRef> source(llvm::StringRef Path);
  bool isFile(llvm::StringRef Path);
  bool isFolder(llvm::StringRef Path);
  const Listing &below(llvm::StringRef Folder);

  /// Makes up a header where there is no file. It exists in memory only.
  void invent(llvm::StringRef Path, llvm::StringRef Text);
  bool isInvented(llvm::StringRef Path) const;
  /// The stored files and the invented ones.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> system() const { return All; }

  /// A hash of the answer.
  uint64_t answer(llvm::StringRef Path, Question Asked);
  bool areUnchanged(llvm::ArrayRef<Dependency> Dependencies);

private:
  uint64_t ask(llvm::StringRef Path, Question Asked);
  void walk(llvm::StringRef Folder, Listing &Found);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Stored, All;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Invented;
  llvm::StringMap<llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>> Buffers;
  llvm::StringMap<std::optional<std::string>> Respelled;
  llvm::StringMap<Listing> Listings;
  std::array<llvm::StringMap<uint64_t>, 3> Answers;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_FILES_H
