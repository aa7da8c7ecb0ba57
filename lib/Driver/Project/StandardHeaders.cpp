#include "Driver/Project/StandardHeaders.h"

#include "Driver/Project/Paths.h"
#include "Driver/Project/Toolkit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace cublas_lint::driver {
namespace {

struct Gcc {
  std::string Folder; ///< PREFIX/lib/gcc/TARGET/VERSION
  std::string CxxHeaders;
  std::string Sysroot; ///< conda's has a C library of its own.
};

/// The GCC in Folder, if it is for this machine and has its C++ headers.
std::optional<Gcc> readGcc(StringRef Prefix, StringRef Folder) {
  const std::string Version = filename(Folder).str();
  const std::string Target = filename(parent_path(Folder)).str();
  const Triple For(Triple::normalize(Target));
  if (For.getArch() != Triple(sys::getProcessTriple()).getArch() ||
      !For.isOSLinux())
    return std::nullopt;

  std::vector<std::string> Places = pathsMatching(Folder, "include/[cg]++*");
  append_values(Places, joinPath(Prefix, "include/c++/" + Version),
                joinPath(Prefix, Target + "/include/c++/" + Version));
  const std::string Sysroot = joinPath(Prefix, Target + "/sysroot");
  for (const std::string &Headers : Places)
    if (sys::fs::exists(joinPath(Headers, "cstddef")))
      return Gcc{Folder.str(), Headers,
                 sys::fs::exists(Sysroot) ? Sysroot : ""};
  return std::nullopt;
}

/// Where a GCC may be, best first. nvcc uses the g++ on PATH.
std::vector<std::string> prefixes() {
  std::vector<std::string> All;
  if (ErrorOr<std::string> Compiler = sys::findProgramByName("g++"))
    if (std::string Prefix = prefixOf(*Compiler); Prefix != "/usr")
      All.push_back(std::move(Prefix));
  append_range(All,
               reverse(pathsMatching("/opt/rh", "gcc-toolset-*/root/usr")));
  append_values(All, "/usr", sys::Process::GetEnv("CONDA_PREFIX").value_or(""),
                canonicalFolder("../../..", resourceFolder()));
  erase(All, "");
  return All;
}

const std::optional<Gcc> &chosenGcc() {
  static const std::optional<Gcc> Chosen = [] {
    std::optional<Gcc> Newest;
    for (const std::string &Prefix : prefixes()) {
      for (StringRef Mark : pathsMatching(Prefix, "lib*/gcc/*/*/crtbegin.o"))
        if (std::optional<Gcc> Found = readGcc(Prefix, parent_path(Mark)))
          if (!Newest || filename(Found->Folder)
                                 .compare_numeric(filename(Newest->Folder)) > 0)
            Newest = std::move(Found);
      if (Newest)
        break;
    }
    return Newest;
  }();
  return Chosen;
}

bool choosesItsOwn(const Command &Compile) {
  return any_of(Compile.Flags, [](StringRef Flag) {
    return Flag.starts_with("--sysroot") || Flag.starts_with("--gcc-") ||
           Flag.starts_with("-nostdinc") || Flag.starts_with("-stdlib=");
  });
}

Error missing(StringRef Language) {
  StringRef Install = "conda install -c conda-forge gxx";
  std::string Text = ("found no " + Language + " standard headers; ").str();
  // A user of conda has chosen the way that needs no root.
  if (!sys::Process::GetEnv("CONDA_PREFIX"))
    for (auto [Program, Line] : {std::pair{"apt-get", "apt-get install g++"},
                                 {"dnf", "dnf install gcc-c++"},
                                 {"zypper", "zypper install gcc-c++"}})
      if (sys::findProgramByName(Program))
        return createStringError(Text + "get them with: sudo " + Line +
                                 " (or without root: " + Install + ")");
  return createStringError(Text + "get them with: " + Install);
}

} // namespace

Expected<std::string> findCxxHeaders() {
  if (const std::optional<Gcc> &Chosen = chosenGcc())
    return Chosen->CxxHeaders;
  return missing("C++");
}

std::vector<std::string> standardHeaderOptions(const Command &Compile) {
  const std::optional<Gcc> &Chosen = chosenGcc();
  if (!Chosen || choosesItsOwn(Compile))
    return {};
  // The configuration of a conda's Clang names another C library.
  std::vector<std::string> Options{"--no-default-config",
                                   "--gcc-install-dir=" + Chosen->Folder};
  if (!Chosen->Sysroot.empty())
    append_values(Options, "--sysroot=" + Chosen->Sysroot,
                  "-idirafter/usr/include");
  return Options;
}

Error checkStandardHeaders(const Command &Compile) {
  if (chosenGcc() || choosesItsOwn(Compile))
    return Error::success();
  const bool IsC = Compile.Lang == Language::C;
  auto HasThem = [&](StringRef Folder) {
    return sys::fs::exists(joinPath(Folder, IsC ? "stdio.h" : "cstddef"));
  };
  if (HasThem("/usr/include") || any_of(Compile.Folders, HasThem) ||
      any_of(Compile.SystemFolders, HasThem) ||
      sys::Process::GetEnv(IsC ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH"))
    return Error::success();
  return missing(IsC ? "C" : "C++");
}

} // namespace cublas_lint::driver
