// The file system as one run sees it: each question is asked of the disk once.
// A cached result holds for as long as its questions get the same answers.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_FILES_H
#define CUBLAS_LINT_DRIVER_PROJECT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorOr.h"
#include "llvm/Support/MemoryBuffer.h"

#include <array>
#include <cstdint>
#include <memory>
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

class Files {
public:
  /// Fails for anything but a regular file: a pipe might never end.
  llvm::ErrorOr<llvm::StringRef> contents(llvm::StringRef Path);
  bool isFile(llvm::StringRef Path);

  /// A hash of the answer.
  uint64_t answer(llvm::StringRef Path, Question Asked);
  bool areUnchanged(llvm::ArrayRef<Dependency> Dependencies);

private:
  uint64_t ask(llvm::StringRef Path, Question Asked);

  llvm::StringMap<llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>> Buffers;
  std::array<llvm::StringMap<uint64_t>, 3> Answers;
};

/// The files below Folder, sorted, without those that are hidden, installed or
/// generated.
std::vector<std::string> filesBelow(llvm::StringRef Folder);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_FILES_H
