#include "Driver/Project/Files.h"

#include "Driver/Project/Respelling.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cublas_lint::driver {

using sys::fs::file_type;

Files::Files(IntrusiveRefCntPtr<vfs::FileSystem> Stored)
    : Stored(Stored), All(std::move(Stored)) {}

static ErrorOr<std::unique_ptr<MemoryBuffer>>
readRegularFile(vfs::FileSystem &System, StringRef Path) {
  ErrorOr<vfs::Status> Status = System.status(Path);
  if (!Status)
    return Status.getError();
  if (!Status->isRegularFile())
    return std::make_error_code(Status->isDirectory()
                                    ? std::errc::is_a_directory
                                    : std::errc::not_supported);
  // Read, not mapped, since an editor may save it during the run.
  return System.getBufferForFile(Path, /*FileSize=*/-1,
                                 /*RequiresNullTerminator=*/true,
                                 /*IsVolatile=*/true, /*IsText=*/false);
}

ErrorOr<StringRef> Files::contents(StringRef Path) {
  auto Entry = Buffers.find(Path);
  if (Entry == Buffers.end())
    Entry = Buffers.try_emplace(Path, readRegularFile(*All, Path)).first;
  if (!Entry->second)
    return Entry->second.getError();
  return (*Entry->second)->getBuffer();
}

ErrorOr<StringRef> Files::source(StringRef Path) {
  ErrorOr<StringRef> Text = contents(Path);
  if (!Text)
    return Text;
  auto [Entry, IsNew] = Respelled.try_emplace(Path);
  if (IsNew)
    Entry->second = respell(*Text);
  return Entry->second ? *Entry->second : *Text;
}

bool Files::isFile(StringRef Path) {
  return answer(Path, Question::Kind) ==
         static_cast<uint64_t>(file_type::regular_file);
}

bool Files::isFolder(StringRef Path) {
  return answer(Path, Question::Kind) ==
         static_cast<uint64_t>(file_type::directory_file);
}

void Files::invent(StringRef Path, StringRef Text) {
  if (!Invented) {
    Invented = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    if (ErrorOr<std::string> Here = Stored->getCurrentWorkingDirectory())
      std::ignore = Invented->setCurrentWorkingDirectory(*Here);
    auto Layers = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Invented);
    Layers->pushOverlay(Stored);
    All = Layers;
  }
  Invented->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text));
  // It, or a folder above it, may have been asked for by any spelling.
  Answers[static_cast<size_t>(Question::Kind)].clear();
}

bool Files::isInvented(StringRef Path) const {
  return Invented && Invented->exists(Path) && !Stored->exists(Path);
}

uint64_t Files::ask(StringRef Path, Question Asked) {
  switch (Asked) {
  case Question::Kind: {
    ErrorOr<vfs::Status> Status = All->status(Path);
    return static_cast<uint64_t>(Status ? Status->getType()
                                        : file_type::file_not_found);
  }
  case Question::Contents: {
    ErrorOr<StringRef> Text = contents(Path);
    return Text ? xxh3_64bits(*Text) : 0;
  }
  case Question::Listing: {
    uint64_t Sum = 0;
    std::error_code Failure;
    for (vfs::directory_iterator Entry = Stored->dir_begin(Path, Failure), End;
         !Failure && Entry != End; Entry.increment(Failure))
      Sum += xxh3_64bits(Entry->path());
    return Sum;
  }
  }
  llvm_unreachable("every question is answered");
}

uint64_t Files::answer(StringRef Path, Question Asked) {
  auto [Entry, IsNew] = Answers[static_cast<size_t>(Asked)].try_emplace(Path);
  if (IsNew)
    Entry->second = ask(Path, Asked);
  return Entry->second;
}

bool Files::areUnchanged(ArrayRef<Dependency> Dependencies) {
  return all_of(Dependencies, [&](const Dependency &On) {
    return answer(On.Path, On.Asked) == On.Answer;
  });
}

/// A Python or conda environment, a copy of the toolkit, or a build tree.
static bool isForeign(vfs::FileSystem &System, StringRef Folder) {
  auto Has = [&](StringRef Name) { return System.exists(Folder + "/" + Name); };
  return Has("pyvenv.cfg") || Has("conda-meta") || Has("cublas_api.h") ||
         (Has("CMakeCache.txt") && !Has("CMakeLists.txt"));
}

void Files::walk(StringRef Folder, Listing &Found) {
  std::error_code Failure;
  for (vfs::directory_iterator Entry = Stored->dir_begin(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure)) {
    StringRef Path = Entry->path(), Name = sys::path::filename(Path);
    if (Name.starts_with(".") || Name == "CMakeFiles")
      continue;
    ErrorOr<vfs::Status> Status = Stored->status(Path);
    if (Status && Status->isRegularFile())
      Found.Files.emplace_back(Path);
    else if (!Status || !Status->isDirectory() || isForeign(*Stored, Path))
      continue;
    else if (sys::fs::is_symlink_file(Path))
      Found.LinkedFolders.emplace_back(Path);
    else
      walk(Path, Found);
  }
}

const Listing &Files::below(StringRef Folder) {
  auto [Entry, IsNew] = Listings.try_emplace(Folder);
  if (IsNew) {
    walk(Folder, Entry->second);
    sort(Entry->second.Files);
    sort(Entry->second.LinkedFolders);
  }
  return Entry->second;
}

} // namespace cublas_lint::driver
