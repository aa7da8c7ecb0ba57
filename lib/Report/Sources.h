// The text of the files that findings point into, read once and on demand.
#ifndef CUBLAS_LINT_REPORT_SOURCES_H
#define CUBLAS_LINT_REPORT_SOURCES_H

#include "Report/Finding.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MemoryBuffer.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cublas_lint::report {

/// Counts lines and columns as Clang does. For one thread.
class Sources {
public:
  using Reader = std::function<llvm::ErrorOr<llvm::StringRef>(llvm::StringRef)>;

  /// Without Read, files come from the disk.
  explicit Sources(Reader Read = nullptr) : Read(std::move(Read)) {}

  /// Uses Text for File, in place of what is on disk.
  void add(llvm::StringRef File, llvm::StringRef Text);

  /// Nothing if File cannot be read.
  std::optional<llvm::StringRef> text(llvm::StringRef File);
  /// The line of Where without its end; empty if there is no such line.
  llvm::StringRef line(const Location &Where);
  std::optional<size_t> offset(const Location &Where);
  /// The column of Where in code points, as editors and CI services count.
  unsigned characterColumn(const Location &Where);
  /// Offset must lie in File, or at its end.
  Location location(llvm::StringRef File, size_t Offset);

private:
  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    std::vector<size_t> LineStarts;

    explicit Entry(std::unique_ptr<llvm::MemoryBuffer> Contents);
  };
  const Entry &get(llvm::StringRef File);

  Reader Read;
  llvm::StringMap<Entry> Files;
};

/// Equal for lines that differ only in spacing or in a trailing comment.
std::string withoutLayout(llvm::StringRef Line);

/// File relative to Root if it lies under it, and otherwise unchanged.
std::string relativePath(llvm::StringRef File, llvm::StringRef Root);

/// Path, absolute and with its symbolic links resolved if it exists.
std::string realPath(llvm::StringRef Path);

/// The top of the git work tree around Folder.
std::optional<std::string> workTree(llvm::StringRef Folder);

/// The top of the git work tree around Folder, or Folder if there is none.
std::string projectRoot(llvm::StringRef Folder);

} // namespace cublas_lint::report

#endif
