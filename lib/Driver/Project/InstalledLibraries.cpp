#include "Driver/Project/InstalledLibraries.h"

#include "Driver/Project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cublas_lint::driver {

using Folders = std::vector<std::string>;

/// The entries of Parent whose names start with "python3", newest first.
static Folders pythonFoldersIn(const std::string &Parent) {
  Folders Found;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Parent, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (sys::path::filename(Entry->path()).starts_with("python3"))
      Found.push_back(Entry->path());
  sort(Found,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });
  return Found;
}

/// The installation that `python3` on the PATH belongs to. Where that is
/// pyenv's script, it is pyenv's default.
static std::optional<std::string> prefixOnPath(Files &Disk) {
  const ErrorOr<std::string> Program = sys::findProgramByName("python3");
  if (!Program)
    return std::nullopt;
  const StringRef Folder = sys::path::parent_path(*Program);
  const StringRef Prefix = sys::path::parent_path(Folder);
  if (const ErrorOr<StringRef> Version =
          Disk.contents(joinPath(Prefix, "version"));
      Version && Folder.ends_with("/shims"))
    return joinPath(Prefix, "versions/" + Version->split('\n').first.trim());
  return Prefix.str();
}

/// The active environment, the project's own, and then the machine's.
static Folders prefixesFor(StringRef File, Files &Disk) {
  Folders Prefixes;
  const auto Add = [&](const std::optional<std::string> &Prefix) {
    if (!Prefix || Prefix->empty())
      return;
    Prefixes.push_back(canonicalFolder(*Prefix));
    // A virtual environment has no headers of Python's own.
    if (const ErrorOr<StringRef> Settings =
            Disk.contents(joinPath(Prefixes.back(), "pyvenv.cfg")))
      for (const StringRef Line : split(*Settings, '\n'))
        if (const auto [Key, Value] = Line.split('='); Key.trim() == "home")
          Prefixes.emplace_back(sys::path::parent_path(Value.trim()));
  };
  Add(sys::Process::GetEnv("VIRTUAL_ENV"));
  for (StringRef Folder = sys::path::parent_path(File); !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (const char *Name : {".venv", "venv", ".env", "env"})
      if (Disk.isFile(joinPath(Folder, Twine(Name) + "/pyvenv.cfg")))
        Add(joinPath(Folder, Name));
  Add(sys::Process::GetEnv("CONDA_PREFIX"));
  Add(prefixOnPath(Disk));
  if (const std::optional<std::string> Home = sys::Process::GetEnv("HOME"))
    Add(*Home + "/.local");
  append_values(Prefixes, "/usr/local", "/usr");
  return Prefixes;
}

static Folders packageFolders(const Folders &Prefixes) {
  Folders Found;
  const std::string Listed = sys::Process::GetEnv("PYTHONPATH").value_or("");
  for (const StringRef Folder : split(Listed, ':'))
    if (!Folder.empty())
      Found.push_back(canonicalFolder(Folder));
  for (const std::string &Prefix : Prefixes)
    for (const std::string &Version : pythonFoldersIn(Prefix + "/lib"))
      append_values(Found, Version + "/site-packages",
                    Version + "/dist-packages");
  return Found;
}

bool addInstalledLibrary(StringRef Header, Command &Compile, Files &Disk) {
  const StringRef Library = Header.split('/').first;
  const bool IsTorch = is_contained({"torch", "ATen", "c10", "THC"}, Library);
  if (!IsTorch && !is_contained({"pybind11", "Python.h", "Eigen"}, Library))
    return false;
  const auto IsFound = [&] {
    return any_of(concat<std::string>(Compile.Folders, Compile.SystemFolders),
                  [&](StringRef Folder) {
                    return Disk.isFile(joinPath(Folder, Header));
                  });
  };
  if (IsFound())
    return true;
  // Of the first of Bases that has Wanted below it.
  const auto AddFolder = [&](const Folders &Bases, StringRef Below,
                             StringRef Wanted) {
    for (const std::string &Base : Bases)
      if (const std::string Folder = Base + Below.str();
          Disk.isFile(joinPath(Folder, Wanted))) {
        if (!is_contained(Compile.SystemFolders, Folder))
          Compile.SystemFolders.push_back(Folder);
        return true;
      }
    return false;
  };
  const Folders Prefixes = prefixesFor(Compile.File, Disk);
  if (Library == "Eigen")
    return AddFolder(Prefixes, "/include/eigen3", Header);
  const Folders Packages = packageFolders(Prefixes);
  if (IsTorch) {
    if (!AddFolder(Packages, "/torch/include", "ATen/ATen.h"))
      return false;
    AddFolder(Packages, "/torch/include/torch/csrc/api/include", "torch/all.h");
    // Recent releases need it, and older ones accept it.
    if (Compile.Standard.empty())
      Compile.Standard = "c++20";
  } else if (Library == "pybind11" &&
             !AddFolder(Packages, "/pybind11/include", Header)) {
    AddFolder(Packages, "/torch/include", Header);
  }
  Folders Versions;
  for (const std::string &Prefix : Prefixes)
    append_range(Versions, pythonFoldersIn(Prefix + "/include"));
  AddFolder(Versions, "", "Python.h");
  return IsFound();
}

bool isInstalledLibrary(StringRef Folder) {
  return Folder.contains("/torch/include") ||
         Folder.contains("/include/python3") ||
         Folder.ends_with("-packages/pybind11/include") ||
         Folder.ends_with("/include/eigen3");
}

} // namespace cublas_lint::driver
