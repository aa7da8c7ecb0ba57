#include "Flow/Domains/PathNotes.h"

#include "llvm/ADT/STLExtras.h"

namespace cublas_lint::flow {

std::vector<PathNotes::Note> &PathNotes::own() {
  if (Shared.use_count() != 1)
    Shared = std::make_shared<std::vector<Note>>(notes().vec());
  return *Shared;
}

std::optional<int64_t> PathNotes::get(const NoteKind &Kind,
                                      uint32_t Key) const {
  const Note *At = llvm::lower_bound(notes(), Note{&Kind, Key, 0});
  return At != notes().end() && At->Kind == &Kind && At->Key == Key
             ? std::optional(At->Value)
             : std::nullopt;
}

void PathNotes::set(const NoteKind &Kind, uint32_t Key, int64_t Value) {
  const std::optional<int64_t> Old = get(Kind, Key);
  if (Old == Value)
    return;
  const Note New{&Kind, Key, Value};
  std::vector<Note> &All = own();
  if (const auto At = llvm::lower_bound(All, New); Old)
    *At = New;
  else
    All.insert(At, New);
}

void PathNotes::erase(const NoteKind &Kind, uint32_t Key) {
  if (const std::optional<int64_t> Old = get(Kind, Key))
    llvm::erase(own(), Note{&Kind, Key, *Old});
}

void PathNotes::eraseAll(const NoteKind &Kind) {
  const auto Matches = [&](const Note &Each) { return Each.Kind == &Kind; };
  if (llvm::any_of(notes(), Matches))
    llvm::erase_if(own(), Matches);
}

void PathNotes::join(const PathNotes &Other) {
  using enum NoteKind::Join;
  if (Shared == Other.Shared)
    return;
  for (const Note &Mine : notes().vec()) {
    const std::optional<int64_t> Theirs = Other.get(*Mine.Kind, Mine.Key);
    if (Mine.Kind->Joined == LeastIfBoth && Theirs)
      set(*Mine.Kind, Mine.Key, std::min(Mine.Value, *Theirs));
    else if (Mine.Kind->Joined != GreatestOfEither && Theirs != Mine.Value)
      erase(*Mine.Kind, Mine.Key);
  }
  for (const Note &Theirs : Other.notes())
    if (Theirs.Kind->Joined == GreatestOfEither &&
        get(*Theirs.Kind, Theirs.Key) < Theirs.Value)
      set(*Theirs.Kind, Theirs.Key, Theirs.Value);
}

bool PathNotes::differsFrom(const PathNotes &Other) const {
  const auto Separating = [](const PathNotes &Of) {
    return llvm::make_filter_range(Of.notes(), [](const Note &Each) {
      return Each.Kind->KeepsPathsApart;
    });
  };
  return Shared != Other.Shared &&
         !llvm::equal(Separating(*this), Separating(Other));
}

} // namespace cublas_lint::flow
