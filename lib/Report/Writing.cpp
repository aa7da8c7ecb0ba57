#include "Report/Writing.h"

#include "Report/Sources.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace cublas_lint::report {

static Error cannotWrite(StringRef Path, const Twine &Reason) {
  return createStringError("cannot write '" + Path + "': " + Reason);
}

static std::error_code writeAll(raw_fd_ostream &OS, StringRef Text) {
  OS << Text;
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

/// Makes the open file Descriptor fit to take the place of Target.
static std::error_code fill(int Descriptor, StringRef Target, StringRef Text) {
  if (fs::file_status Old; !fs::status(Target, Old)) {
    if (std::error_code Failure = fs::access(Target, fs::AccessMode::Write))
      return Failure;
    // Only root can give a file away, and only root needs to.
    std::ignore =
        fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
    if (auto Failure = fs::setPermissions(Descriptor, Old.permissions()))
      return Failure;
  }
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/false);
  if (std::error_code Failure = writeAll(OS, Text))
    return Failure;
  // A network file system reports a full disk only now.
  return ::fsync(Descriptor) == 0 ? std::error_code() : errnoAsErrorCode();
}

Error replaceFiles(const std::map<std::string, std::string> &Texts) {
  std::map<std::string, SmallString<128>> Temporaries;
  scope_exit RemoveTheRest([&] {
    for (const auto &[Target, Temporary] : Temporaries)
      std::ignore = fs::remove(Temporary);
  });
  for (const auto &[Path, Text] : Texts) {
    std::string Target = realPath(Path);
    int Descriptor = -1;
    std::error_code Failure = fs::createUniqueFile(
        Target + ".%%%%%%.tmp", Descriptor, Temporaries[Target]);
    if (!Failure) {
      Failure = fill(Descriptor, Target, Text);
      ::close(Descriptor);
    }
    if (Failure)
      return cannotWrite(Path, Failure.message());
  }
  for (const auto &[Target, Temporary] : Temporaries)
    if (std::error_code Failure = fs::rename(Temporary, Target))
      return cannotWrite(Target, Failure.message());
  return Error::success();
}

static bool isStream(StringRef Path) {
  return Path == "-" ||
         is_contained({fs::file_type::fifo_file, fs::file_type::character_file},
                      fs::get_file_type(Path));
}

Error checkReplaceable(StringRef Path, StringRef Kind,
                       function_ref<bool(StringRef)> IsOfKind) {
  if (isStream(Path))
    return Error::success();
  if (!fs::exists(Path))
    return fs::is_symlink_file(Path)
               ? cannotWrite(Path, "it is a link to a file that does not exist")
               : Error::success();
  if (!fs::is_regular_file(Path))
    return cannotWrite(Path, "it is not a regular file");
  auto Old = MemoryBuffer::getFile(Path);
  if (!Old)
    return cannotWrite(Path, Old.getError().message());
  if (StringRef Text = (*Old)->getBuffer(); Text.empty() || IsOfKind(Text))
    return Error::success();
  return cannotWrite(Path, "it exists, and is not " + Kind +
                               " that cublas-lint wrote; name another place, "
                               "or delete it first");
}

std::error_code writeInto(StringRef Path, StringRef Text) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure);
  return Failure ? Failure : writeAll(OS, Text);
}

Error writeOutput(StringRef Path, StringRef Text) {
  if (!isStream(Path))
    return replaceFiles({{Path.str(), Text.str()}});
  std::error_code Failure = writeInto(Path, Text);
  return Failure ? cannotWrite(Path, Failure.message()) : Error::success();
}

} // namespace cublas_lint::report
