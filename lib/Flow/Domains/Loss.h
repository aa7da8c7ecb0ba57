// Why the analysis does not know something. Every value that it cannot follow
// carries a Loss, and so does every suspicion that it does not report.
#ifndef CUBLAS_LINT_FLOW_DOMAINS_LOSS_H
#define CUBLAS_LINT_FLOW_DOMAINS_LOSS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace cublas_lint::flow {

enum class LossKind : uint8_t {
  /// Nothing is lost: the value comes from whoever runs the program.
  Nothing,
  // Code that is not followed.
  NoDefinition,
  SeveralDefinitions,
  CompileError,
  Assembly,
  Pragma,
  Unsupported,
  IndirectCall,
  LibraryCall,
  UnseenCaller,
  Budget,
  // Values that are not kept.
  Join,
  Loop,
  UncertainIndex,
  Untracked,
  // Paths that the program may never take.
  HelperTest,
  RelatedConditions,
  MayNotReturn,
  SkippedLoop,
  SomePathsOnly,
  RunTimeType,
};

struct Loss {
  LossKind Why = LossKind::Nothing;
  uint32_t Where = 0; ///< A Site, or 0.

  explicit operator bool() const { return Why != LossKind::Nothing; }
  bool operator==(const Loss &) const = default;
};

/// A noun phrase, for --stats and --trace: "a function with no definition".
llvm::StringRef describe(LossKind Why);

} // namespace cublas_lint::flow

#endif
