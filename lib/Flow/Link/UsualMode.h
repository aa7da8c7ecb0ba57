// Finds the cuBLAS calls whose handle is in the program's usual pointer mode,
// even where the engine has lost track of it, as in a table of handles by
// device or thread.
//
// The usual mode is device mode if the program sets that on each handle as it
// creates it, and otherwise host mode. A call is in it if the program has
// created the handle itself, and leaves that mode only for a few calls at a
// time:
//
//   cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
//   cublasSdot(handle, n, x, 1, y, 1, result);
//   cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);

#ifndef CUBLAS_LINT_FLOW_LINK_USUALMODE_H
#define CUBLAS_LINT_FLOW_LINK_USUALMODE_H

#include "Flow/Link/PointsTo.h"

namespace cublas_lint::flow {

struct UsualMode {
  /// A call that gives a new handle device mode; 0 if host mode is the usual.
  Site DeviceModeSet = 0;
  std::vector<Site> Calls;
};

/// It has no calls unless the whole program is seen.
UsualMode findUsualMode(const Program &Code, const PointsTo &Solved);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_USUALMODE_H
