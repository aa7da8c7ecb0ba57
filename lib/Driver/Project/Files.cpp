#include "Driver/Project/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cublas_lint::driver {

static ErrorOr<std::unique_ptr<MemoryBuffer>> readRegularFile(StringRef Path) {
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(Path, Status))
    return Failure;
  if (!sys::fs::is_regular_file(Status))
    return std::make_error_code(sys::fs::is_directory(Status)
                                    ? std::errc::is_a_directory
                                    : std::errc::not_supported);
  // Read, not mapped, since an editor may save it during the run.
  return MemoryBuffer::getFile(Path, /*IsText=*/false,
                               /*RequiresNullTerminator=*/true,
                               /*IsVolatile=*/true);
}

ErrorOr<StringRef> Files::contents(StringRef Path) {
  auto Entry = Buffers.find(Path);
  if (Entry == Buffers.end())
    Entry = Buffers.try_emplace(Path, readRegularFile(Path)).first;
  if (!Entry->second)
    return Entry->second.getError();
  return (*Entry->second)->getBuffer();
}

bool Files::isFile(StringRef Path) {
  return answer(Path, Question::Kind) ==
         static_cast<uint64_t>(sys::fs::file_type::regular_file);
}

uint64_t Files::ask(StringRef Path, Question Asked) {
  switch (Asked) {
  case Question::Kind:
    return static_cast<uint64_t>(sys::fs::get_file_type(Path));
  case Question::Contents: {
    ErrorOr<StringRef> Text = contents(Path);
    return Text ? xxh3_64bits(*Text) : 0;
  }
  case Question::Listing: {
    uint64_t Sum = 0;
    std::error_code Failure;
    for (sys::fs::directory_iterator Entry(Path, Failure), End;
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
static bool isForeign(StringRef Folder) {
  auto Has = [&](StringRef Name) {
    return sys::fs::exists(Folder + "/" + Name);
  };
  return Has("pyvenv.cfg") || Has("conda-meta") || Has("cublas_api.h") ||
         (Has("CMakeCache.txt") && !Has("CMakeLists.txt"));
}

static void addFilesBelow(StringRef Folder, std::vector<std::string> &Found) {
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure, false), End;
       !Failure && Entry != End; Entry.increment(Failure)) {
    StringRef Name = sys::path::filename(Entry->path());
    if (Name.starts_with(".") || Name == "CMakeFiles")
      continue;
    if (sys::fs::is_regular_file(Entry->path()))
      Found.push_back(Entry->path());
    else if (!sys::fs::is_symlink_file(Entry->path()) &&
             !isForeign(Entry->path()))
      addFilesBelow(Entry->path(), Found);
  }
}

std::vector<std::string> filesBelow(StringRef Folder) {
  std::vector<std::string> Found;
  addFilesBelow(Folder, Found);
  sort(Found);
  return Found;
}

} // namespace cublas_lint::driver
