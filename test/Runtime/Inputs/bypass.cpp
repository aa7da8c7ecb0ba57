// Lets a process that runs under the shim call cuBLAS and PyTorch's allocator
// directly for a while, by rebinding all that leads to the shim. Two processes
// differ by as much as the shim costs; one process and itself do not.
#include <dlfcn.h>
#include <err.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>
#include <stdio.h>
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
      const bool isRoutine = !strncmp(name, "cublas", 6) && strncmp(name, "cublasShim", 10);
      if (!(isPoolHook || isRoutine) || !isInShim(*slot))
        continue;
      // The shim answers dlsym for cuBLAS, but not dlvsym.
      void *library = dlopen(isPoolHook ? "libc10.so" : "libcublas.so.13", RTLD_LAZY | RTLD_NOLOAD);
      void *real = isPoolHook ? dlsym(library, name) : dlvsym(library, name, "libcublas.so.13");
      if (!real)
        real = dlvsym(library, name, "libcublasLt.so.13");
      if (!real || mprotect((void *)((size_t)slot & -getpagesize()), 1, PROT_READ | PROT_WRITE))
        errx(1, "cannot bypass %s", name);
      found.push_back({slot, *slot, real});
    }
}

/// The shim gives PyTorch's allocator a copy of its virtual table. The original
/// has the same header and destructors.
static void addAllocator(std::vector<Binding> &found) {
  void *library = dlopen("libc10_cuda.so", RTLD_LAZY | RTLD_NOLOAD);
  if (!library)
    return;
  void **slot = *(void ***)dlsym(library, "_ZN3c104cuda20CUDACachingAllocator9allocatorE");
  if (!isInShim(*slot))
    return;
  Binding table{slot, *slot, nullptr};
  dl_iterate_phdr(
      [](dl_phdr_info *module, size_t, void *state) {
        Binding &table = *(Binding *)state;
        for (const ElfW(Phdr) &each : std::span(module->dlpi_phdr, module->dlpi_phnum))
          if (each.p_type == PT_GNU_RELRO && strstr(module->dlpi_name, "libc10_cuda"))
            if (void *start = memmem((void *)(module->dlpi_addr + each.p_vaddr), each.p_memsz, (void **)table.shim - 2, 4 * sizeof(void *)))
              table.real = (void **)start + 2;
        return 0;
      },
      &table);
  if (!table.real)
    errx(1, "cannot bypass PyTorch's allocator");
  found.push_back(table);
}

extern "C" [[gnu::weak]] void cublasShimDisableShortcuts(unsigned);

/// Acts on "bypass", and on "check SET", which disables that set of shortcuts.
/// They must wait until every routine is bound.
extern "C" void obey(const char *line) {
  const bool bypass = !strcmp(line, "bypass\n");
  if (unsigned disabled; sscanf(line, "check %u", &disabled) == 1)
    cublasShimDisableShortcuts(disabled);
  else if (!bypass)
    return;
  static const std::vector<Binding> bindings = [] {
    std::vector<Binding> found;
    for (auto *module = (link_map *)dlopen(nullptr, RTLD_LAZY); module; module = module->l_next)
      addBindings(*module, found);
    addAllocator(found);
    return found;
  }();
  if (bindings.empty())
    errx(1, "nothing is bound to the shim");
  for (const Binding &each : bindings)
    *each.slot = bypass ? each.real : each.shim;
}
