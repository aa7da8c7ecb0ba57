// The files of git work trees as an earlier commit had them, for --diff. They
// keep their paths, so the same flags and cache entries serve both revisions.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_REVISION_H
#define CUBLAS_LINT_DRIVER_PROJECT_REVISION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <set>
#include <string>

namespace cublas_lint::driver {

class Revision {
public:
  /// The commit where Name and HEAD parted, in the work tree around each of
  /// Places and in its submodules.
  static llvm::Expected<Revision> read(llvm::StringRef Name,
                                       llvm::ArrayRef<std::string> Places);

  /// The disk with the change undone. Untracked files stay, since the build may
  /// have made them for both revisions.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files() const;
  /// Whether File came later, and git does not ignore it.
  bool lacks(llvm::StringRef File) const;
  std::vector<std::string> deletedFiles() const;

private:
  llvm::Error addTree(llvm::StringRef Root, llvm::StringRef Commit);
  llvm::Error readTexts(llvm::StringRef Root,
                        const std::map<std::string, llvm::StringRef> &Blobs);

  std::set<std::string> Trees; ///< The roots of those that were read.
  /// Of the files that were changed or deleted since.
  std::map<std::string, std::string> Texts;
  /// Files, and the folders of whole repositories.
  std::set<std::string, std::less<>> Added, Untracked;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_REVISION_H
