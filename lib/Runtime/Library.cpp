#include "Runtime/Library.h"

#include "Api/Api.h"

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace cublas_lint::runtime {

using Lookup = void *(*)(void *, const char *);

static Lookup systemLookup() {
  static std::atomic<Lookup> Known;
  // glibc's version since libdl was merged into it, then x86-64's and Arm's.
  for (const char *Version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"})
    if (!Known)
      Known = reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", Version));
  return Known;
}

void *findSymbol(void *Library, const char *Name) {
  void *Found = systemLookup()(Library, Name);
  if (!Found)
    dlerror();
  return Found;
}

static Dl_info moduleAt(const void *Address) {
  Dl_info Module;
  return dladdr(Address, &Module) ? Module : Dl_info{.dli_fname = ""};
}

static bool isInShim(const void *Address) {
  return moduleAt(Address).dli_fbase ==
         moduleAt(reinterpret_cast<void *>(&isInCublas)).dli_fbase;
}

static bool isCublas(std::string_view Path) {
  Path.remove_prefix(Path.rfind('/') + 1);
  return Path.starts_with("libcublas") && !Path.starts_with("libcublas-shim");
}

bool isInCublas(uintptr_t Address) {
  return isCublas(moduleAt(reinterpret_cast<void *>(Address)).dli_fname);
}

/// Searches a loaded library and those that it needs.
static void *findThrough(const char *Path, const char *Symbol) {
  void *Library = *Path ? dlopen(Path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!Library) {
    dlerror();
    return nullptr;
  }
  void *Found = findSymbol(Library, Symbol);
  dlclose(Library);
  return Found && !isInShim(Found) ? Found : nullptr;
}

static void *findInAnyCublas(const char *Symbol) {
  // dlopen must not be called from within dl_iterate_phdr.
  struct Search {
    int ToSkip;
    char Path[PATH_MAX];
  };
  auto Visit = [](dl_phdr_info *Module, size_t, void *State) {
    auto &Wanted = *static_cast<Search *>(State);
    if (!isCublas(Module->dlpi_name) || Wanted.ToSkip-- > 0)
      return 0;
    return snprintf(Wanted.Path, PATH_MAX, "%s", Module->dlpi_name);
  };
  for (int Tried = 0;; ++Tried) {
    Search Wanted{Tried, ""};
    if (!dl_iterate_phdr(Visit, &Wanted))
      return nullptr;
    if (void *Found = findThrough(Wanted.Path, Symbol))
      return Found;
  }
}

void *findAnyCublas() { return findInAnyCublas("cublasLtGetVersion"); }

/// What the dynamic linker would bind for code at \p Caller.
static void *findInScope(const char *Symbol, const void *Caller) {
  void *Found = findThrough(moduleAt(Caller).dli_fname, Symbol);
  return Found ? Found : findSymbol(RTLD_NEXT, Symbol);
}

void *findRealRoutine(const char *Symbol, uintptr_t Caller) {
  void *Found = findInScope(Symbol, reinterpret_cast<void *>(Caller));
  if (!Found)
    Found = findInAnyCublas(Symbol);
  // The address is remembered, so its library must stay loaded.
  if (Found)
    dlopen(moduleAt(Found).dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  return Found;
}

[[gnu::noinline]] static void *lookUpRoutine(void *Library, const char *Symbol,
                                             void *Caller) {
  const int SavedErrno = errno;
  void *Found = findSymbol(Library, Symbol);
  if (Found && isInShim(Found)) {
    // A probe for cuBLAS must still fail where cuBLAS is not loaded.
    if (!findInScope(Symbol, Caller)) {
      Library = RTLD_NEXT;
      Found = nullptr;
    }
  } else if (Found && Found == findRealRoutine(Symbol, uintptr_t(Caller))) {
    void *Wrapper = findSymbol(RTLD_DEFAULT, Symbol);
    Found = isInShim(Wrapper) ? Wrapper : Found;
  }
  if (!Found) // Once more, to leave the reason for dlerror.
    Found = systemLookup()(Library, Symbol);
  errno = SavedErrno;
  return Found;
}

[[gnu::noinline]] static bool isDescribed(const char *Name) {
  // No library call for other names: a sanitizer may still be starting.
  const char *Rest = Name;
  for (const char *Prefix = "cublas"; *Prefix;)
    if (*Rest++ != *Prefix++)
      return false;
  return api::findRoutine(Name);
}

/// Hands out the shim's wrapper for a routine that is looked up by name.
extern "C" [[gnu::visibility("default")]] void *
dlsym(void *Library, const char *Name) noexcept { // NOLINT(*-parameter-name)
  if (Library != RTLD_NEXT && isDescribed(Name))
    return lookUpRoutine(Library, Name, __builtin_return_address(0));
  // dlsym's answer depends on its return address, so this must be a tail call.
  return reinterpret_cast<void *(*)(void *, const char *) noexcept>(
      systemLookup())(Library, Name);
}

} // namespace cublas_lint::runtime
