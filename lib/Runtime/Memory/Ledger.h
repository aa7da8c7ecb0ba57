// A cache of the driver's bounds, for the allocations whose making and freeing
// the shim sees. Asking the driver is slow. An address that is missing here may
// be allocated all the same.

#ifndef CUBLAS_LINT_RUNTIME_MEMORY_LEDGER_H
#define CUBLAS_LINT_RUNTIME_MEMORY_LEDGER_H

#include "Runtime/Support/Driver.h"

namespace cublas_lint::runtime {

void noteAllocation(uint64_t Base, uint64_t Size);
void forgetAllocation(uint64_t Base);
void forgetAllAllocations();
/// Stops caching, because the program has a way to free memory unseen.
void closeLedger();

/// Grows whenever the bounds of some address may have shrunk.
uint64_t boundsVersion();
void noteBoundsChanged();

/// Empty unless \p Address is in the ledger, and was lately asked about.
Allocation recallBounds(uint64_t Address);
/// As findBounds, and prepares recallBounds for the next time.
Allocation askBounds(uint64_t Address);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_MEMORY_LEDGER_H
