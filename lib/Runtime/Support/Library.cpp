#include "Runtime/Support/Library.h"

#include "Runtime/Support/ForkBarrier.h"
#include "Runtime/Support/Registry.h"

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <string_view>

namespace cublas_lint::runtime {

Lookup systemLookup() {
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

bool isInShim(const void *Address) {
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
    if (const ForkBarrier Barrier; !dl_iterate_phdr(Visit, &Wanted))
      return nullptr;
    if (void *Found = findThrough(Wanted.Path, Symbol))
      return Found;
  }
}

void *findAnyCublas() { return findInAnyCublas("cublasLtGetVersion"); }

void *findInScope(const char *Symbol, const void *Caller) {
  void *Found = findThrough(moduleAt(Caller).dli_fname, Symbol);
  return Found ? Found : findSymbol(RTLD_NEXT, Symbol);
}

/// The address will be remembered, so its library must stay loaded.
static void *keepLoaded(void *Function) {
  if (Function &&
      !dlopen(moduleAt(Function).dli_fname, RTLD_LAZY | RTLD_NOLOAD))
    dlerror();
  return Function;
}

/// By symbol and by the module that holds them. The first of each symbol is
/// also under no module, for a caller that got there by a tail call.
static constinit Registry<void *> Adopted;

static uint64_t keyOfAdopted(const char *Symbol, const void *InModule) {
  return mixText(reinterpret_cast<uintptr_t>(moduleAt(InModule).dli_fbase),
                 Symbol);
}

void adoptRoutine(const char *Symbol, void *Real) {
  keepLoaded(Real);
  for (const void *InModule : {Real, static_cast<void *>(nullptr)})
    Adopted.insert(keyOfAdopted(Symbol, InModule),
                   [&](void *&New) { New = Real; });
}

void *findRealRoutine(const char *Symbol, uintptr_t Caller) {
  const auto *From = reinterpret_cast<void *>(Caller);
  if (void **Own = Adopted.find(keyOfAdopted(Symbol, From)))
    return *Own;
  void *Found = findInScope(Symbol, From);
  if (Found || (Found = findInAnyCublas(Symbol)))
    return keepLoaded(Found);
  void **Any = Adopted.find(keyOfAdopted(Symbol, nullptr));
  return Any ? *Any : nullptr;
}

void *findInLibrary(const char *Library, const char *Symbol) {
  return keepLoaded(findThrough(Library, Symbol));
}

void *findHidden(const char *Symbol, const char *Library, void *Caller) {
  static constinit Registry<void *> Bindings;
  const uint64_t Key = mix(mix(0, reinterpret_cast<uintptr_t>(Symbol)),
                           reinterpret_cast<uintptr_t>(Caller));
  if (void **Known = Bindings.find(Key)) [[likely]]
    return *Known;
  const int SavedErrno = errno;
  void *Found = findSymbol(RTLD_NEXT, Symbol);
  if (!Found)
    Found = findThrough(moduleAt(Caller).dli_fname, Symbol);
  Found = Found ? keepLoaded(Found) : findInLibrary(Library, Symbol);
  if (Found)
    Bindings.insert(Key, [&](void *&New) { New = Found; });
  errno = SavedErrno;
  return Found;
}

} // namespace cublas_lint::runtime
