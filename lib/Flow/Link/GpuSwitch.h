// A library that also works with no GPU makes one test wherever the two differ:
//
//   if (gpu().enabled()) cublasSgemm(..., data, ...); else cblas_sgemm(...);
//
// Its fields hold host memory in some runs and device memory in others. The
// runs that get to cuBLAS are those in which the test is true, and they never
// execute the other arms. The test is taken to keep its result through a run.

#ifndef CUBLAS_LINT_FLOW_LINK_GPUSWITCH_H
#define CUBLAS_LINT_FLOW_LINK_GPUSWITCH_H

#include "Flow/Link/Program.h"

#include "llvm/ADT/BitVector.h"

namespace cublas_lint::flow {

/// By site, the instructions that only run with one result of the test.
struct GpuSwitch {
  llvm::BitVector WithGpu, WithoutGpu;
};

/// Empty unless the whole program is seen, and one test of its global state
/// guards cuBLAS in several places.
std::optional<GpuSwitch> findGpuSwitch(const Program &Code);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_GPUSWITCH_H
