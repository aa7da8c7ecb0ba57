// What holds of pointers on every path of the whole program. A field is one
// place, whichever object it is in. The interpreter asks where it knows
// nothing.

#ifndef CUBLAS_LINT_FLOW_LINK_FACTS_H
#define CUBLAS_LINT_FLOW_LINK_FACTS_H

#include "Flow/Link/StrayStores.h"

#include "llvm/ADT/DenseMap.h"

namespace cublas_lint::flow {

struct Fact {
  Space Where = Space::Unknown;
  Site Allocation = 0; ///< One of the places where the memory comes from.
  bool IsDeclared = false;
  /// A handle that the program created, and whose pointer mode it never sets.
  bool IsHostModeHandle = false;
};

class Facts {
public:
  explicit Facts(const Program &Code);

  /// Of the pointer that a load or a call gives, or the variable that a move
  /// sets.
  Fact ofResult(Site Where) const { return Results.lookup(Where); }
  Fact ofParameter(const LinkedFunction &Function, size_t Index) const {
    return Parameters.lookup({Function.First, Index});
  }

  std::vector<StrayStore> StrayStores;

private:
  llvm::DenseMap<Site, Fact> Results;
  llvm::DenseMap<std::pair<Site, size_t>, Fact> Parameters;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_FACTS_H
