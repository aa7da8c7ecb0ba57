// Recognises a matrix whose class pads its rows: `stride` is `width` rounded
// up, or the pitch that cudaMallocPitch gave for it.

#ifndef CUBLAS_LINT_FLOW_ENGINE_PADDEDROWS_H
#define CUBLAS_LINT_FLOW_ENGINE_PADDEDROWS_H

#include "Flow/Domains/Memory.h"
#include "Flow/Link/Classes.h"

namespace cublas_lint::flow {

struct PaddedRows {
  Member Height, Width, Stride; ///< In elements.
  int64_t ElementBytes = 0;

  bool operator==(const PaddedRows &) const = default;
};

/// Empty unless Rows is Height rows that are Stride apart, a caller chooses
/// Height and Width, and some Width leaves a gap. Values has the object's
/// integer fields.
std::optional<PaddedRows>
findPaddedRows(Memory &Heap, const State &S, Value Rows,
               const std::map<Member, Polynomial> &Values);

/// Marks the memory of an unknown object as padded. Fields are its height,
/// width and stride, each empty if it has changed since the method began.
void assumePadded(Memory &Heap, State &S, RegionId Rows,
                  std::array<std::optional<Polynomial>, 3> Fields,
                  int64_t ElementBytes);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_PADDEDROWS_H
