#include "Driver/Project/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <glob.h>

using namespace llvm;

namespace cublas_lint::driver {

std::string joinPath(StringRef Folder, const Twine &Name) {
  SmallString<256> Path(Folder);
  sys::path::append(Path, Name);
  return std::string(Path);
}

std::string canonicalFolder(StringRef Path, StringRef Base) {
  SmallString<256> Absolute(
      sys::path::is_absolute(Path) ? Path.str() : joinPath(Base, Path));
  if (sys::fs::make_absolute(Absolute))
    return Path.str();
  SmallString<256> Real;
  if (!sys::fs::real_path(Absolute, Real))
    return std::string(Real);
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return std::string(Absolute);
}

std::string canonicalFile(StringRef Path, StringRef Base) {
  return joinPath(canonicalFolder(sys::path::parent_path(Path), Base),
                  sys::path::filename(Path));
}

bool isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::vector<std::string> pathsMatching(StringRef Folder, StringRef Pattern) {
  std::string Escaped;
  for (char Letter : Folder) {
    if (StringRef("*?[\\").contains(Letter))
      Escaped += '\\';
    Escaped += Letter;
  }
  glob_t Matches{};
  glob(joinPath(Escaped, Pattern).c_str(), 0, nullptr, &Matches);
  std::vector<std::string> Paths(Matches.gl_pathv,
                                 Matches.gl_pathv + Matches.gl_pathc);
  globfree(&Matches);
  return Paths;
}

std::string prefixOf(StringRef Program) {
  const std::string Real = canonicalFolder(Program);
  return sys::path::parent_path(sys::path::parent_path(Real)).str();
}

} // namespace cublas_lint::driver
