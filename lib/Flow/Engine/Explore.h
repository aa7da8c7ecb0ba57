// Chooses the roots from which the interpreter reaches every cuBLAS call.

#ifndef CUBLAS_LINT_FLOW_ENGINE_EXPLORE_H
#define CUBLAS_LINT_FLOW_ENGINE_EXPLORE_H

#include "Flow/Engine/Observer.h"

namespace cublas_lint::flow {

struct Exploration {
  Suspicions Findings; ///< In the order in which they were made.
  Suspicions Withheld; ///< Each has its Doubt.
  std::vector<report::Gap> Gaps;
};

Exploration explore(const Program &Code, const Facts &Known, Observer &Checks);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_EXPLORE_H
