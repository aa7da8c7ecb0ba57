// The checks that need to see all of the program's driver calls, through CUPTI:
// inputs never written, ignored pitches, stream order, and host accesses. They
// wait for streams, so they run only when asked for.

#ifndef CUBLAS_LINT_RUNTIME_DEEP_DEEP_H
#define CUBLAS_LINT_RUNTIME_DEEP_DEEP_H

#include "Runtime/Checks/Call.h"
#include "Runtime/Support/Modes.h"

namespace cublas_lint::runtime::deep {

[[gnu::cold]] void checkInputs(Call &Now);
[[gnu::cold]] void noteOutputs(Call &Now);

/// Marks new device memory as unwritten: at once, or in stream order.
void poison(uint64_t Address, uint64_t Bytes, std::optional<uint64_t> Stream);

} // namespace cublas_lint::runtime::deep

#endif // CUBLAS_LINT_RUNTIME_DEEP_DEEP_H
