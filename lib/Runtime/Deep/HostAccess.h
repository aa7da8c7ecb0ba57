// Catches the host touching a result too early, or on the device, by the
// segmentation fault. The pages of a pinned result are protected until the
// program has waited for it.

#ifndef CUBLAS_LINT_RUNTIME_DEEP_HOSTACCESS_H
#define CUBLAS_LINT_RUNTIME_DEEP_HOSTACCESS_H

#include "Runtime/Deep/History.h"

namespace cublas_lint::runtime::deep {

void watchHostAccesses();

/// Protects the whole pages in a run of pinned memory that \p Result fills.
void guard(const Write &Result);
void releaseAwaitedGuards();

/// The driver may copy from pinned memory with the CPU, in stream order.
extern constinit thread_local bool IsInsideDriver;

} // namespace cublas_lint::runtime::deep

#endif // CUBLAS_LINT_RUNTIME_DEEP_HOSTACCESS_H
