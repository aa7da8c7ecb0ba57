// Finds the real cuBLAS behind the shim, however the program loaded it.

#ifndef CUBLAS_LINT_RUNTIME_LIBRARY_H
#define CUBLAS_LINT_RUNTIME_LIBRARY_H

#include <cstdint>

namespace cublas_lint::runtime {

/// The C library's dlsym, which the shim's own hides.
void *findSymbol(void *Library, const char *Name);

/// What code at \p Caller would reach as \p Symbol without the shim, or null.
/// A process may hold two releases of cuBLAS.
void *findRealRoutine(const char *Symbol, uintptr_t Caller);

/// An address in a loaded cuBLAS, or null.
void *findAnyCublas();

/// Whether \p Address lies in libcublas or libcublasLt.
bool isInCublas(uintptr_t Address);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_LIBRARY_H
