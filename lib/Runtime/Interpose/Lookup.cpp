// Hands out the shim's wrappers for functions that are looked up by name.
#include "Api/Api.h"
#include "Runtime/Interpose/DriverHooks.h"
#include "Runtime/Support/Library.h"

#include <cerrno>
#include <dlfcn.h>

namespace cublas_lint::runtime {

static void *wrapperFor(const char *Symbol, void *Found, uintptr_t Caller) {
  if (isHooked(Symbol))
    return hookFor(Symbol, Found);
  if (Found != findRealRoutine(Symbol, Caller))
    return Found;
  void *Wrapper = findSymbol(RTLD_DEFAULT, Symbol);
  return isInShim(Wrapper) ? Wrapper : Found;
}

[[gnu::noinline]] static void *lookUpWrapped(void *Library, const char *Symbol,
                                             void *Caller) {
  const int SavedErrno = errno;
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

extern "C" [[gnu::visibility("default")]] void *
dlsym(void *Library, const char *Name) noexcept { // NOLINT(*-parameter-name)
  if (Library != RTLD_NEXT && isWrapped(Name))
    return lookUpWrapped(Library, Name, __builtin_return_address(0));
  // dlsym's answer depends on its return address, so this must be a tail call.
  return systemLookup()(Library, Name);
}

} // namespace cublas_lint::runtime
