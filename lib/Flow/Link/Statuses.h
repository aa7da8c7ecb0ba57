// What becomes of each cuBLAS status. This follows the value along every path
// of the code as written, whatever the interpreter assumes of the call's
// success.

#ifndef CUBLAS_LINT_FLOW_LINK_STATUSES_H
#define CUBLAS_LINT_FLOW_LINK_STATUSES_H

#include "Flow/Link/Program.h"

#include "llvm/ADT/DenseMap.h"

namespace cublas_lint::flow {

enum class Fate : uint8_t {
  Read,
  Dropped,
  Unread, ///< Kept in a variable that no path reads.
  Overwritten,
  OverwrittenInLoop,
  Unfetched, ///< A legacy call that no cublasGetError follows.
};

struct StatusSource {
  Site Call = 0;   ///< Of a routine, or of a wrapper that returns its status.
  Site Origin = 0; ///< Of the routine.
  bool IsCleanup = false;
  bool IsRaw = true; ///< The status itself, and not a truth value made from it.
  Fate End = Fate::Read;
  Site OverwrittenAt = 0;
  llvm::SmallVector<Site, 0> Conversions; ///< To cudaError_t.
};

class Statuses {
public:
  explicit Statuses(const Program &Code);
  /// Those in linted files.
  llvm::ArrayRef<StatusSource> sources() const { return Sources; }

private:
  std::optional<StatusSource> sourceAt(const LinkedFunction &In,
                                       size_t Index) const;
  bool treatsAsCudaError(FunctionId Callee, size_t Parameter);
  void follow(FunctionId Id);
  void findUnfetched();

  const Program &Code;
  bool HasIndirectCleanup;
  std::vector<StatusSource> Sources;
  llvm::DenseMap<FunctionId, StatusSource> Wrappers;
  llvm::DenseMap<std::pair<FunctionId, size_t>, bool> Misreaders;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_STATUSES_H
