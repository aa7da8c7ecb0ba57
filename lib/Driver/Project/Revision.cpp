// Only git's plumbing is asked, whose answers no setting or attribute changes.
#include "Driver/Project/Revision.h"

#include "Report/Sources.h"
#include "Report/Writing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace cublas_lint::driver {
namespace {

/// A hook is given these for the outer repository, and they would mislead git
/// in any other.
std::vector<StringRef> environmentForGit() {
  std::vector<StringRef> Variables;
  for (char **Each = environ; *Each; ++Each)
    if (!is_contained({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"},
                      StringRef(*Each).split('=').first))
      Variables.emplace_back(*Each);
  return Variables;
}

/// What git prints, or the first line of its complaint.
Expected<std::string> git(StringRef Folder, std::vector<StringRef> Arguments,
                          StringRef Input = "") {
  ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("--diff needs git, which is not on PATH");
  SmallString<128> Paths[3];
  FileRemover Removers[3];
  for (auto [Path, Remover, Text] :
       zip(Paths, Removers, std::array<StringRef, 3>{Input})) {
    std::error_code Failure = sys::fs::createTemporaryFile("git", "", Path);
    Remover.setFile(Path);
    if (Failure || (Failure = report::writeInto(Path, Text)))
      return createFileError(Path, Failure);
  }
  Arguments.insert(Arguments.begin(), {*Program, "-C", Folder});
  int Status =
      sys::ExecuteAndWait(*Program, Arguments, environmentForGit(),
                          {Paths[0].str(), Paths[1].str(), Paths[2].str()});
  report::Sources Printed;
  if (Status == 0)
    return Printed.text(Paths[1]).value_or("").str();
  return createStringError(
      "git: " + Printed.text(Paths[2]).value_or("").split('\n').first);
}

Expected<std::string> forkPoint(StringRef Root, StringRef Name) {
  Expected<std::string> Commit =
      git(Root, {"rev-parse", "--verify", "--end-of-options",
                 Name.str() + "^{commit}"});
  if (!Commit)
    return createStringError("--diff cannot find the commit '" + Name +
                             "' in '" + Root + "' (" +
                             toString(Commit.takeError()) + ")");
  // A shallow clone may lack the history that joins the two.
  std::string Base =
      expectedToOptional(
          git(Root, {"merge-base", StringRef(*Commit).trim(), "HEAD"}))
          .value_or(*Commit);
  return StringRef(Base).trim().str();
}

SmallVector<StringRef, 0> records(StringRef Output) {
  SmallVector<StringRef, 0> Records;
  Output.split(Records, '\0', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return Records;
}

/// A file is known by its identity, so that a path through a link finds the old
/// text too.
class EarlierFiles : public vfs::ProxyFileSystem {
public:
  EarlierFiles(IntrusiveRefCntPtr<vfs::FileSystem> Now,
               IntrusiveRefCntPtr<vfs::FileSystem> Old)
      : ProxyFileSystem(std::move(Now)), Old(std::move(Old)) {}

  /// From now on Path is what Old has there, which may be nothing.
  void undo(const std::string &Path) {
    if (sys::fs::UniqueID File; !sys::fs::getUniqueID(Path, File))
      Undone[File] = Path;
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    const std::string *Earlier = undone(Path);
    if (!Earlier)
      return ProxyFileSystem::status(Path);
    ErrorOr<vfs::Status> Found = Old->status(*Earlier);
    return Found ? vfs::Status::copyWithNewName(*Found, Path) : Found;
  }
  bool exists(const Twine &Path) override { return bool(status(Path)); }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const std::string *Earlier = undone(Path);
    return Earlier
               ? vfs::File::getWithPath(Old->openFileForRead(*Earlier), Path)
               : ProxyFileSystem::openFileForRead(Path);
  }

private:
  const std::string *undone(const Twine &Path) {
    ErrorOr<vfs::Status> Now = ProxyFileSystem::status(Path);
    auto Entry = Now ? Undone.find(Now->getUniqueID()) : Undone.end();
    return Entry == Undone.end() ? nullptr : &Entry->second;
  }

  IntrusiveRefCntPtr<vfs::FileSystem> Old;
  std::map<sys::fs::UniqueID, std::string> Undone;
};

} // namespace

Error Revision::readTexts(StringRef Root,
                          const std::map<std::string, StringRef> &Blobs) {
  std::string Wanted;
  for (StringRef Blob : make_second_range(Blobs))
    Wanted += Blob.str() + '\n';
  Expected<std::string> Output = git(Root, {"cat-file", "--batch"}, Wanted);
  if (!Output)
    return Output.takeError();
  // For each: "<hash> blob <size>\n<text>\n".
  StringRef Rest = *Output;
  for (const std::string &File : make_first_range(Blobs)) {
    auto [Heading, Text] = Rest.split('\n');
    size_t Size = 0;
    if (Heading.rsplit(' ').second.getAsInteger(10, Size))
      return createStringError("git lacks the earlier text of '" + File + "'");
    Texts[File] = Text.take_front(Size);
    Rest = Text.substr(Size + 1);
  }
  return Error::success();
}

Error Revision::addTree(StringRef Root, StringRef Commit) {
  Trees.insert(Root.str());
  std::string Then, Changed, Now;
  if (Error Failure =
          joinErrors(git(Root, {"ls-tree", "-r", "-z", Commit}).moveInto(Then),
                     git(Root, {"ls-files", "-z", "-v", "--cached", "--others",
                                "--exclude-per-directory=.gitignore"})
                         .moveInto(Now)))
    return Failure;
  if (Error Failure = git(Root, {"diff-index", "-z", "--name-only",
                                 "--no-renames", Commit, "--"})
                          .moveInto(Changed))
    return Failure;
  auto Whole = [&](StringRef Name) {
    return (Root + "/" + Name.rtrim('/')).str();
  };

  // Each is "<tag> <name>". Other tags than these mark a file that git was told
  // not to look at.
  std::set<StringRef> Suspects;
  std::map<StringRef, bool> IsTracked;
  for (StringRef Name : records(Changed))
    Suspects.insert(Name);
  for (StringRef Record : records(Now)) {
    StringRef Name = Record.drop_front(2).rtrim('/');
    IsTracked[Name] = Record[0] != '?';
    if (Record[0] != 'H' && sys::fs::exists(Whole(Name)))
      Suspects.insert(Name);
  }

  // Each is "<mode> <type> <hash>\t<name>".
  std::map<std::string, StringRef> Blobs;
  for (StringRef Record : records(Then)) {
    auto [Fields, Name] = Record.split('\t');
    StringRef Hash = Fields.rsplit(' ').second;
    if (Fields.starts_with("100") && Suspects.contains(Name))
      Blobs[Whole(Name)] = Hash;
    // All of a submodule that lacks its earlier commit counts as new.
    if (!Fields.starts_with("160000") ||
        !sys::fs::exists(Whole(Name) + "/.git") ||
        !errorToBool(addTree(Whole(Name), Hash)))
      IsTracked.erase(Name);
  }
  for (auto [Name, Tracked] : IsTracked)
    (Tracked ? Added : Untracked).insert(Whole(Name));
  return readTexts(Root, Blobs);
}

Expected<Revision> Revision::read(StringRef Name,
                                  ArrayRef<std::string> Places) {
  std::set<std::string> Roots;
  for (const std::string &Place : Places) {
    std::optional<std::string> Root = report::workTree(Place);
    if (!Root)
      return createStringError("--diff needs a git work tree, and '" +
                               report::realPath(Place) + "' is in none");
    Roots.insert(*Root);
  }
  Revision Result;
  for (const std::string &Root : Roots) {
    // An outer work tree sorts first, and has read its submodules.
    if (Result.Trees.contains(Root))
      continue;
    Expected<std::string> Commit = forkPoint(Root, Name);
    if (!Commit)
      return Commit.takeError();
    Result.Untracked.erase(Root);
    if (Error Failure = Result.addTree(Root, *Commit))
      return Failure;
  }
  return Result;
}

IntrusiveRefCntPtr<vfs::FileSystem> Revision::files() const {
  auto Old = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto &[File, Text] : Texts)
    Old->addFile(File, /*ModificationTime=*/0,
                 MemoryBuffer::getMemBufferCopy(Text, File));
  // The deleted files show through where the disk has none.
  auto Both = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Old);
  Both->pushOverlay(vfs::getRealFileSystem());
  auto Earlier = makeIntrusiveRefCnt<EarlierFiles>(Both, Old);
  for (const std::string &File : Added)
    if (sys::fs::get_file_type(File, /*Follow=*/false) ==
        sys::fs::file_type::regular_file)
      Earlier->undo(File);
  for (const std::string &File : make_first_range(Texts))
    Earlier->undo(File);
  return Earlier;
}

bool Revision::lacks(StringRef File) const {
  for (; !File.empty(); File = sys::path::parent_path(File))
    if (Added.contains(File) || Untracked.contains(File))
      return true;
  return false;
}

std::vector<std::string> Revision::deletedFiles() const {
  std::vector<std::string> Deleted;
  for (const std::string &File : make_first_range(Texts))
    if (!sys::fs::exists(File))
      Deleted.push_back(File);
  return Deleted;
}

} // namespace cublas_lint::driver
