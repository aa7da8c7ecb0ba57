#include "Runtime/Support/Module.h"

#include "Runtime/Support/ForkBarrier.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <link.h>

namespace cublas_lint::runtime {

using Segment = ElfW(Phdr);

static std::span<const uint8_t> buildIdIn(const Segment &Notes,
                                          uintptr_t Bias) {
  auto Padded = [](size_t Size) { return (Size + 3) & ~size_t(3); };
  const auto *Next = reinterpret_cast<const uint8_t *>(Bias + Notes.p_vaddr);
  const uint8_t *End = Next + Notes.p_memsz;
  while (Next + sizeof(ElfW(Nhdr)) <= End) {
    const auto &Note = *reinterpret_cast<const ElfW(Nhdr) *>(Next);
    const uint8_t *Owner = Next + sizeof Note;
    const uint8_t *Contents = Owner + Padded(Note.n_namesz);
    Next = Contents + Padded(Note.n_descsz);
    if (Note.n_type == NT_GNU_BUILD_ID && Next <= End &&
        memcmp(Owner, "GNU", sizeof "GNU") == 0)
      return {Contents, Note.n_descsz};
  }
  return {};
}

static int fillIfAround(dl_phdr_info *Loaded, size_t, void *State) {
  Module &Found = *static_cast<Module *>(State);
  const std::span Segments(Loaded->dlpi_phdr, Loaded->dlpi_phnum);
  const uintptr_t Offset = Found.Offset - Loaded->dlpi_addr;
  if (std::ranges::none_of(Segments, [&](const Segment &Each) {
        return Each.p_type == PT_LOAD && Offset - Each.p_vaddr < Each.p_memsz;
      }))
    return 0;
  Found.Offset = Offset;
  const char *Name = *Loaded->dlpi_name ? Loaded->dlpi_name : "/proc/self/exe";
  if (!realpath(Name, Found.Path))
    snprintf(Found.Path, PATH_MAX, "%s", Name);
  for (const Segment &Each : Segments)
    if (Each.p_type == PT_NOTE && Found.BuildId.empty())
      Found.BuildId = buildIdIn(Each, Loaded->dlpi_addr);
  return 1;
}

Module::Module(uintptr_t Address) : Offset(Address) {
  const ForkBarrier Barrier;
  dl_iterate_phdr(fillIfAround, this);
}

} // namespace cublas_lint::runtime
