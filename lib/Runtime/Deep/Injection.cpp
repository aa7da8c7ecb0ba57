// Starts the deep checks when the driver starts.
#include "Runtime/Deep/Deep.h"
#include "Runtime/Deep/DriverCalls.h"
#include "Runtime/Deep/HostAccess.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Library.h"
#include "Runtime/Support/Module.h"

#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>

namespace cublas_lint::runtime::deep {

static void *openCupti() {
  if (const char *Given = secure_getenv(CuptiVariable))
    return dlopen(Given, RTLD_NOW);
  // The program's own copy comes first, then the one that goes with its cuBLAS
  // in a toolkit or among Python's packages, then the system's.
  Module Cublas(reinterpret_cast<uintptr_t>(findAnyCublas()));
  if (char *Slash = strrchr(Cublas.Path, '/'))
    *Slash = '\0';
  struct Place {
    const char *Root, *Folder;
    int Flags;
  };
  for (const Place &Each : {Place{"", "", RTLD_NOLOAD},
                            {Cublas.Path, "/", 0},
                            {Cublas.Path, "/../../../extras/CUPTI/lib64/", 0},
                            {Cublas.Path, "/../../cuda_cupti/lib/", 0},
                            {"", "", 0}})
    for (const char *Name : {"libcupti.so.13", "libcupti.so.12"}) {
      char Path[2 * PATH_MAX];
      snprintf(Path, sizeof Path, "%s%s%s", Each.Root, Each.Folder, Name);
      if (void *Library = dlopen(Path, RTLD_NOW | Each.Flags))
        return Library;
    }
  return nullptr;
}

/// Returns why it failed, or nothing.
static const char *subscribe() {
  void *Cupti = openCupti();
  dlerror();
  if (!Cupti)
    return "libcupti was not found; set CUBLAS_SHIM_CUPTI to its path";
  auto *Subscribe =
      reinterpret_cast<cupti::Subscribe *>(findSymbol(Cupti, "cuptiSubscribe"));
  auto *Enable = reinterpret_cast<cupti::EnableDomain *>(
      findSymbol(Cupti, "cuptiEnableDomain"));
  void *Subscriber = nullptr;
  if (!Subscribe || !Enable || Subscribe(&Subscriber, onDriverCall, nullptr) ||
      Enable(1, Subscriber, cupti::DriverDomain))
    return "CUPTI refused; it serves one tool at a time";
  return "";
}

/// The driver calls this in the library that CUDA_INJECTION64_PATH names.
extern "C" [[gnu::visibility("default")]] int
InitializeInjection() { // NOLINT(readability-identifier-naming)
  static Relaxed<unsigned> Starts;
  if (Starts.add(1) > 0)
    return 1;
  const char *Failure = subscribe();
  logDeepMode(Failure);
  if (!*Failure) {
    // A child cannot use CUDA, and may inherit the lock while it is held.
    pthread_atfork(nullptr, nullptr, [] { setMode(Mode::Deep, false); });
    watchHostAccesses();
    setMode(Mode::Deep, true);
  }
  return 1;
}

} // namespace cublas_lint::runtime::deep
