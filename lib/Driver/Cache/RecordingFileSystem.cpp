#include "Driver/Cache/RecordingFileSystem.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cublas_lint::driver {
namespace {

class OpenFile : public vfs::File {
public:
  OpenFile(const vfs::Status &Found, StringRef Text)
      : Found(vfs::Status::copyWithNewSize(Found, Text.size())), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Found; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBuffer(Text, Name.str(),
                                      /*RequiresNullTerminator=*/false);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Found;
  StringRef Text;
};

vfs::Status madeUp(StringRef Path, sys::fs::file_type Kind, uint64_t Size) {
  return {Path, {~uint64_t{0}, xxh3_64bits(Path)},
          {},   0,
          0,    Size,
          Kind, sys::fs::all_read};
}

} // namespace

RecordingFileSystem::RecordingFileSystem(Files &Disk)
    : ProxyFileSystem(Disk.system()), Disk(Disk) {}

void RecordingFileSystem::add(StringRef Path, StringRef Text) {
  Added[Path] = Text;
}

void RecordingFileSystem::replace(StringRef Path, StringRef Text) {
  record(Path, Question::Contents);
  if (ErrorOr<vfs::Status> Found = ProxyFileSystem::status(Path))
    Replaced[Found->getUniqueID()] = Text;
}

void RecordingFileSystem::record(const Twine &Path, Question Asked) {
  // Answered now, so that a later change is not taken for what was parsed.
  Disk.answer(Questions.emplace(Path.str(), Asked).first->first, Asked);
}

std::vector<Dependency> RecordingFileSystem::dependencies() {
  std::vector<Dependency> All;
  for (const auto &[Path, Asked] : Questions)
    if (Asked != Question::Kind ||
        !Questions.contains({Path, Question::Contents}))
      All.push_back({Path, Asked, Disk.answer(Path, Asked)});
  return All;
}

ErrorOr<vfs::Status> RecordingFileSystem::status(const Twine &Name) {
  std::string Path = Name.str();
  for (const auto &[File, Text] : Added) {
    if (File == Path)
      return madeUp(Path, sys::fs::file_type::regular_file, Text.size());
    if (sys::path::parent_path(File) == Path)
      return madeUp(Path, sys::fs::file_type::directory_file, 0);
  }
  record(Path, Question::Kind);
  return ProxyFileSystem::status(Path);
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFileSystem::openFileForRead(const Twine &Name) {
  std::string Path = Name.str();
  ErrorOr<vfs::Status> Found = status(Path);
  if (!Found)
    return Found.getError();
  if (auto Entry = Added.find(Path); Entry != Added.end())
    return std::make_unique<OpenFile>(*Found, Entry->second);
  record(Path, Question::Contents);
  if (auto Entry = Replaced.find(Found->getUniqueID()); Entry != Replaced.end())
    return std::make_unique<OpenFile>(*Found, Entry->second);
  ErrorOr<StringRef> Text = Disk.source(Path);
  if (!Text)
    return Text.getError();
  return std::make_unique<OpenFile>(*Found, *Text);
}

vfs::directory_iterator
RecordingFileSystem::dir_begin(const Twine &Folder, std::error_code &Failure) {
  record(Folder, Question::Listing);
  return ProxyFileSystem::dir_begin(Folder, Failure);
}

} // namespace cublas_lint::driver
