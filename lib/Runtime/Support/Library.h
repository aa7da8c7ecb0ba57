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

/// Searches a library, named by its soname, only if the program has loaded it.
void *findInLibrary(const char *Library, const char *Symbol);

inline constexpr const char *DriverLibrary = "libcuda.so.1";
inline void *findInDriver(const char *Symbol) {
  return findInLibrary(DriverLibrary, Symbol);
}

/// What code at \p Caller would reach if the shim did not export \p Symbol,
/// which must be a string literal. That is the next preloaded tool's function,
/// or else one in the caller's own libraries, or else the one in \p Library.
void *findHidden(const char *Symbol, const char *Library, void *Caller);

/// Makes \p Real, in a statically linked cuBLAS, known to findRealRoutine.
void adoptRoutine(const char *Symbol, void *Real);

/// An address in a loaded cuBLAS, or null.
void *findAnyCublas();

/// Whether \p Address lies in libcublas or libcublasLt.
bool isInCublas(uintptr_t Address);
bool isInShim(const void *Address);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_LIBRARY_H
