// Lets a process that runs under the shim call cuBLAS and PyTorch's profiler
// directly for a while, by rebinding what the dynamic linker has bound to the
// shim. Two processes differ by more than the shim costs; one process and itself do not.
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>
#include <stdlib.h>
#include <string.h>
#include <vector>

struct Binding {
  void **slot, *shim, *real;
};

static bool isInShim(void *address) {
  Dl_info module;
  return dladdr(address, &module) && strstr(module.dli_fname, "libcublas-shim");
}

static void addBindings(const link_map &module, std::vector<Binding> &found) {
  ElfW(Xword) entries[DT_NUM] = {};
  for (const ElfW(Dyn) *each = module.l_ld; each->d_tag != DT_NULL; ++each)
    if (each->d_tag < DT_NUM)
      entries[each->d_tag] = each->d_un.d_val;
  for (auto [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}})
    for (const ElfW(Rela) &each : std::span((ElfW(Rela) *)entries[table], entries[bytes] / sizeof(ElfW(Rela)))) {
      const ElfW(Sym) &symbol = ((ElfW(Sym) *)entries[DT_SYMTAB])[ELF64_R_SYM(each.r_info)];
      const char *name = (char *)entries[DT_STRTAB] + symbol.st_name;
      void **slot = (void **)(module.l_addr + each.r_offset);
      const bool isPoolHook = strstr(name, "reportMemoryUsageToProfiler");
      if ((!isPoolHook && strncmp(name, "cublas", 6)) || !isInShim(*slot))
        continue;
      // The shim answers dlsym for cuBLAS, but not dlvsym.
      void *library = dlopen(isPoolHook ? "libc10.so" : "libcublas.so.13", RTLD_LAZY | RTLD_NOLOAD);
      void *real = isPoolHook ? dlsym(library, name) : dlvsym(library, name, "libcublas.so.13");
      if (!real)
        real = dlvsym(library, name, "libcublasLt.so.13");
      if (!real || mprotect((void *)((size_t)slot & -getpagesize()), 1, PROT_READ | PROT_WRITE))
        abort();
      found.push_back({slot, *slot, real});
    }
}

/// Acts on "bypass" and "check", which must wait until every routine is bound.
extern "C" void obey(const char *line) {
  const bool bypass = !strcmp(line, "bypass\n");
  if (!bypass && strcmp(line, "check\n"))
    return;
  static const std::vector<Binding> bindings = [] {
    std::vector<Binding> found;
    for (auto *module = (link_map *)dlopen(nullptr, RTLD_LAZY); module; module = module->l_next)
      addBindings(*module, found);
    return found;
  }();
  if (bindings.empty())
    abort();
  for (const Binding &each : bindings)
    *each.slot = bypass ? each.real : each.shim;
}
