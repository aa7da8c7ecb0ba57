#include "Driver/Project/NvidiaWheels.h"

#include "Driver/Project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using sys::path::parent_path;

namespace cublas_lint::driver {
namespace {

using Folders = std::vector<std::string>;

/// A wheel without which cublas_v2.h does not parse.
struct Part {
  StringLiteral Header;
  StringLiteral Package12; ///< Without its suffix, "-cu12".
  StringLiteral Package13;
};

constexpr Part Parts[] = {
    {"cuda_runtime_api.h", "nvidia-cuda-runtime", "nvidia-cuda-runtime"},
    {"cublas_api.h", "nvidia-cublas", "nvidia-cublas"},
    {"crt/host_defines.h", "nvidia-cuda-nvcc", "nvidia-cuda-crt"},
    {"nv/target", "nvidia-cuda-cccl", "nvidia-cuda-cccl"},
};

/// Below the home folder. Unlike an environment, it can always be installed to.
constexpr StringLiteral OwnSite = ".local/share/cublas-lint/headers";

std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// A site is a folder that pip installs packages into. Prefix is one too, after
/// `pip install --target`.
Folders sitesOf(StringRef Prefix) {
  Folders Sites = pathsMatching(Prefix, "lib*/python3*/*-packages");
  Sites.push_back(Prefix.str());
  return Sites;
}

const Folders &sitesInUse() {
  static const Folders Sites = [] {
    Folders Prefixes{installPrefix(), variable("VIRTUAL_ENV"),
                     variable("CONDA_PREFIX")};
    // Not its real path: that of a virtual environment leads out of it.
    if (ErrorOr<std::string> Python = sys::findProgramByName("python3"))
      Prefixes.push_back(parent_path(parent_path(*Python)).str());
    const std::string PythonPath = variable("PYTHONPATH");
    for (StringRef Entry : split(PythonPath, ':'))
      Prefixes.push_back(Entry.str());
    if (SmallString<128> Home; sys::path::home_directory(Home))
      append_values(Prefixes, joinPath(Home, ".local"),
                    joinPath(Home, OwnSite));
    Prefixes.emplace_back("/usr/local");

    Folders All;
    for (const std::string &Prefix : Prefixes)
      if (!Prefix.empty())
        append_range(All, sitesOf(canonicalFolder(Prefix)));
    return All;
  }();
  return Sites;
}

StringRef partName(StringRef IncludeFolder) {
  return sys::path::filename(parent_path(IncludeFolder));
}

StringRef siteOf(StringRef IncludeFolder) {
  return parent_path(parent_path(parent_path(IncludeFolder)));
}

/// The include folders in Site that go with Runtime. One environment may hold
/// the wheels of both releases.
Folders wheelsFor(StringRef Runtime, StringRef Site) {
  Folders Wheels = pathsMatching(Site, "nvidia/*/include");
  const bool Is13 = partName(Runtime) == "cu13";
  erase_if(Wheels, [&](StringRef Folder) {
    StringRef Name = partName(Folder);
    const bool IsOfEither = Name == "cudnn" || Name == "nccl";
    return !IsOfEither && (Name == "cu13") != Is13;
  });
  return Wheels;
}

/// Adds to Found the folders that a parse with Runtime needs, and returns the
/// parts that are nowhere.
std::vector<Part> gather(StringRef Runtime, ArrayRef<std::string> Spare,
                         Folders &Found) {
  for (std::string &Folder : wheelsFor(Runtime, siteOf(Runtime)))
    if (!is_contained(Found, Folder))
      Found.push_back(std::move(Folder));
  Folders Others;
  for (const std::string &Site : sitesInUse())
    append_range(Others, wheelsFor(Runtime, Site));
  append_range(Others, Spare);

  std::vector<Part> Missing;
  for (const Part &Needed : Parts) {
    auto HasIt = [&](StringRef Folder) {
      return sys::fs::exists(joinPath(Folder, Needed.Header));
    };
    if (any_of(Found, HasIt))
      continue;
    if (auto Other = find_if(Others, HasIt); Other != Others.end())
      Found.push_back(*Other);
    else
      Missing.push_back(Needed);
  }
  return Missing;
}

/// The packages are no newer than the given release of CUDA.
std::string commandToGet(ArrayRef<Part> Wanted, unsigned Major,
                         unsigned Minor) {
  std::string Text =
      ("python3 -m pip install --no-deps --upgrade --target ~/" + OwnSite)
          .str();
  for (const Part &Each : Wanted) {
    const std::string Package =
        Major >= 13 ? Each.Package13.str()
                    : formatv("{0}-cu{1}", Each.Package12, Major).str();
    Text += formatv(" '{0}<{1}.{2}'", Package, Major, Minor + 1);
  }
  return Text;
}

} // namespace

std::optional<std::string> findRuntimeWheel(StringRef Place) {
  std::string Named = canonicalFolder(Place);
  if (sys::path::filename(Named) == "nvidia")
    Named = parent_path(Named).str();
  std::optional<std::string> Incomplete;
  for (const std::string &Site : Place.empty() ? sitesInUse() : sitesOf(Named))
    for (StringRef Header :
         pathsMatching(Site, "nvidia/*/include/cuda_runtime_api.h")) {
      std::string Runtime = canonicalFolder(parent_path(Header));
      if (Folders Found; gather(Runtime, {}, Found).empty())
        return Runtime;
      if (!Incomplete)
        Incomplete = Runtime;
    }
  return Incomplete;
}

bool isInWheel(StringRef IncludeFolder) {
  return sys::path::filename(parent_path(parent_path(IncludeFolder))) ==
             "nvidia" &&
         is_contained({"cuda_runtime", "cu13"}, partName(IncludeFolder));
}

Error addOtherWheels(Toolkit &Cuda, ArrayRef<std::string> Spare) {
  const std::vector<Part> Missing =
      gather(Cuda.RuntimeFolder, Spare, Cuda.Folders);
  if (Missing.empty())
    return Error::success();
  SmallVector<StringRef> Headers;
  for (const Part &Each : Missing)
    Headers.push_back(Each.Header);
  return createStringError(
      "the CUDA headers in '" + siteOf(Cuda.RuntimeFolder) + "' lack " +
      join(Headers, ", ") +
      "; get the rest with: " + commandToGet(Missing, Cuda.Major, Cuda.Minor));
}

// CUDA 13 has dropped functions that much code still calls.
std::string commandToGetHeaders() { return commandToGet(Parts, 12, 9); }

} // namespace cublas_lint::driver
