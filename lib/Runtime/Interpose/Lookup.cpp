// Hands out the shim's wrappers for functions that are looked up by name.
#include "Api/Api.h"
#include "Runtime/Interpose/DriverHooks.h"
#include "Runtime/Interpose/PoolHooks.h"
#include "Runtime/Support/Library.h"

#include <cerrno>
#include <dlfcn.h>

namespace cublas_lint::runtime {

/// The shim's own function of this name, or else \p Real.
static void *exported(const char *Symbol, void *Real) {
  void *Wrapper = findSymbol(RTLD_DEFAULT, Symbol);
  return isInShim(Wrapper) ? Wrapper : Real;
}

static void *wrapperFor(const char *Symbol, void *Found, uintptr_t Caller) {
  if (isHooked(Symbol))
    return hookFor(Symbol, Found);
  return Found == findRealRoutine(Symbol, Caller) ? exported(Symbol, Found)
                                                  : Found;
}

[[gnu::noinline]] static void *lookUpWrapped(void *Library, const char *Symbol,
                                             void *Caller) {
  const int SavedErrno = errno;
  if (std::string_view(Symbol).starts_with("cuGetProcAddress"))
    attachToPyTorch();
  void *Found = findSymbol(Library, Symbol);
  if (Found && !isInShim(Found)) {
    Found = wrapperFor(Symbol, Found, uintptr_t(Caller));
  } else if (Found && !findInScope(Symbol, Caller)) {
    // A probe must still fail where the real library is not loaded.
    Library = RTLD_NEXT;
    Found = nullptr;
  }
  if (!Found) // Once more, to leave the reason for dlerror.
    Found = systemLookup()(Library, Symbol);
  errno = SavedErrno;
  return Found;
}

[[gnu::noinline]] static bool isWrapped(const char *Name) {
  // No library call for other names: a sanitizer may still be starting.
  return Name[0] == 'c' && Name[1] == 'u' &&
         (Name[2] == 'b' ? api::findRoutine(Name) != nullptr
                         : Name[2] >= 'A' && Name[2] <= 'Z' && isHooked(Name));
}

/// Python asks for PyInit_NAME to start the extension module that it has
/// loaded.
[[gnu::noinline]] static void watchPythonImports(void *Library,
                                                 const char *Name) {
  if (Name[0] != 'P' || !Library ||
      !std::string_view(Name).starts_with("PyInit_"))
    return;
  const int SavedErrno = errno;
  attachToPyTorch();
  attachToCuPy(Name);
  errno = SavedErrno;
}

/// For libcublas-shim-static.a: the function to call in place of \p Real.
/// Programs are linked against that library, so this signature never changes.
extern "C" [[gnu::visibility("default")]] void *
cublasShimAdopt(const char *Symbol, void *Real) {
  const int SavedErrno = errno;
  // With cuBLAS linked dynamically after all, Real is the wrapper already.
  if (!isInShim(Real)) {
    adoptRoutine(Symbol, Real);
    Real = exported(Symbol, Real);
  }
  errno = SavedErrno;
  return Real;
}

extern "C" [[gnu::visibility("default")]] void *
dlsym(void *Library, const char *Name) noexcept { // NOLINT(*-parameter-name)
  if (Library != RTLD_NEXT && isWrapped(Name))
    return lookUpWrapped(Library, Name, __builtin_return_address(0));
  watchPythonImports(Library, Name);
  // dlsym's answer depends on its return address, so this must be a tail call.
  return systemLookup()(Library, Name);
}

} // namespace cublas_lint::runtime
