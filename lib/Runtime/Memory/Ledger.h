// The device allocations that the shim has seen being made, and has not seen
// end. It only saves questions to the driver, which are slow: what is missing
// here may be alive all the same.

#ifndef CUBLAS_LINT_RUNTIME_MEMORY_LEDGER_H
#define CUBLAS_LINT_RUNTIME_MEMORY_LEDGER_H

#include "Runtime/Support/Driver.h"

namespace cublas_lint::runtime {

void noteAllocation(uint64_t Base, uint64_t Size);
void forgetAllocation(uint64_t Base);
void forgetAllAllocations();
/// For good, once the program has a way to free memory unseen.
void closeLedger();

/// Grows whenever memory leaves the ledger.
uint64_t countOfEndings();

/// Empty unless \p Address is in the ledger, and was lately asked about.
Allocation recallBounds(uint64_t Address);
/// As findBounds, and prepares recallBounds for the next time.
Allocation askBounds(uint64_t Address);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_MEMORY_LEDGER_H
