// Finds the real cuBLAS and driver behind the shim, however they were loaded.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_LIBRARY_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_LIBRARY_H

#include <cstdint>

namespace cublas_lint::runtime {

using Lookup = void *(*)(void *, const char *) noexcept;
/// The C library's dlsym, which the shim's own hides.
Lookup systemLookup();
/// Calls it, and leaves nothing for dlerror.
void *findSymbol(void *Library, const char *Name);

/// What the dynamic linker would bind for code at \p Caller, or null.
void *findInScope(const char *Symbol, const void *Caller);

/// What code at \p Caller would reach as \p Symbol without the shim, or null.
/// A process may hold two releases of cuBLAS.
void *findRealRoutine(const char *Symbol, uintptr_t Caller);

/// Loads nothing: a program that has not loaded the driver has no GPU memory.
void *findInDriver(const char *Symbol);
/// What code at \p Caller would reach if the shim did not export \p Symbol.
void *findHiddenDriverFunction(const char *Symbol, uintptr_t Caller);

/// An address in a loaded cuBLAS, or null.
void *findAnyCublas();

/// Whether \p Address lies in libcublas or libcublasLt.
bool isInCublas(uintptr_t Address);
bool isInShim(const void *Address);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_LIBRARY_H
