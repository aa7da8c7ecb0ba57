// Finds host memory that is put where otherwise device memory is kept.
//
// Such a field or global has no one space, so what is loaded from it is
// undecided. But if only the GPU ever uses what it holds, the store is wrong.

#ifndef CUBLAS_LINT_FLOW_LINK_STRAYSTORES_H
#define CUBLAS_LINT_FLOW_LINK_STRAYSTORES_H

#include "Flow/Link/Program.h"

namespace cublas_lint::flow {

class PointsTo;

struct StrayStore {
  Site Where = 0;
  Site Allocation = 0;  ///< Of the host memory.
  Site DeviceStore = 0; ///< One that puts device memory in the same place.
  llvm::StringRef Place;
  std::vector<Site> Readers; ///< Loads and calls that may give what it stored.
};

std::vector<StrayStore> findStrayStores(const Program &Code,
                                        const PointsTo &Solved);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_STRAYSTORES_H
