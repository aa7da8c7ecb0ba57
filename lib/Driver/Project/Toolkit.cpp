#include "Driver/Project/Toolkit.h"

#include "Driver/Project/Paths.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>

using namespace llvm;

namespace cublas_lint::driver {
namespace {

std::string prefixOf(StringRef Program) {
  std::string Real = canonicalFolder(Program);
  return sys::path::parent_path(sys::path::parent_path(Real)).str();
}

/// The folders of a command that may be a toolkit or its include folder.
std::vector<std::string> namedFolders(const Command &Compile) {
  std::vector<std::string> Roots;
  if (!Compile.CudaPath.empty())
    Roots.push_back(Compile.CudaPath);
  append_range(Roots, Compile.Folders);
  append_range(Roots, Compile.SystemFolders);
  return Roots;
}

/// Those, and where else a toolkit may be, best first.
std::vector<std::string> candidates(const Command &Compile) {
  std::vector<std::string> Roots = namedFolders(Compile);
  if (isNvcc(Compile.Compiler) && sys::path::is_absolute(Compile.Compiler))
    Roots.push_back(prefixOf(Compile.Compiler));
  for (const char *Name : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"})
    if (std::optional<std::string> Value = sys::Process::GetEnv(Name))
      Roots.push_back(*Value);
  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    Roots.push_back(prefixOf(*Nvcc));
  if (std::optional<std::string> Value = sys::Process::GetEnv("CONDA_PREFIX"))
    Roots.push_back(*Value);
  append_values(Roots, "/usr/local/cuda", "/opt/cuda", "/usr",
                prefixOf(executablePath()), CUBLAS_LINT_CUDA_INCLUDE_DIR);
  return Roots;
}

/// The first include folder of Roots that holds Header.
std::optional<std::string> folderWith(StringRef Header,
                                      ArrayRef<std::string> Roots) {
  for (const std::string &Root : Roots)
    for (const char *Below : {"include", "targets/x86_64-linux/include",
                              "targets/sbsa-linux/include", "."})
      if (std::string Folder = joinPath(Root, Below);
          !Root.empty() && sys::fs::exists(joinPath(Folder, Header)))
        return canonicalFolder(Folder);
  return std::nullopt;
}

/// CUDART_VERSION, or 0.
unsigned runtimeVersion(StringRef Folder) {
  unsigned Version = 0;
  if (auto Text =
          MemoryBuffer::getFile(joinPath(Folder, "cuda_runtime_api.h"))) {
    StringRef Value =
        (*Text)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
    Value.consumeInteger(10, Version);
  }
  return Version;
}

} // namespace

Expected<Toolkit> findToolkit(const Command &Compile, StringRef CudaPath) {
  std::vector<std::string> Roots =
      CudaPath.empty() ? candidates(Compile) : std::vector{CudaPath.str()};
  std::optional<std::string> Runtime = folderWith("cuda_runtime_api.h", Roots);
  // A command may take cuBLAS from a package of its own, as pip installs it.
  const size_t Named = CudaPath.empty() ? namedFolders(Compile).size() : 0;
  if (Runtime)
    Roots.insert(Roots.begin() + static_cast<ptrdiff_t>(Named), *Runtime);
  std::optional<std::string> Blas = folderWith("cublas_api.h", Roots);
  if (!Runtime || !Blas) {
    std::string Missing =
        Runtime ? "no cuBLAS headers (cublas_api.h)"
                : "no CUDA headers (cuda_runtime_api.h, cublas_api.h)";
    return createStringError(
        CudaPath.empty()
            ? "found " + Missing +
                  "; install the CUDA toolkit, or name it with --cuda-path"
            : "there are " + Missing + " in '" + CudaPath.str() + "'");
  }
  unsigned Version = runtimeVersion(*Runtime);
  if (Version == 0)
    return createStringError("the CUDA headers in '" + *Runtime +
                             "' do not define CUDART_VERSION");
  Toolkit Found{*Runtime, {*Runtime}, Version / 1000, Version % 1000 / 10};
  if (*Blas != *Runtime)
    Found.Folders.insert(sys::fs::exists(joinPath(*Blas, "cuda_runtime_api.h"))
                             ? Found.Folders.end()
                             : Found.Folders.begin(),
                         *Blas);
  return Found;
}

const std::string &executablePath() {
  static const std::string Path = sys::fs::getMainExecutable("", nullptr);
  return Path;
}

const std::string &resourceFolder() {
  static const std::string Folder = []() -> std::string {
    Dl_info Library;
    if (dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion),
               &Library)) {
      std::string Beside = joinPath(prefixOf(Library.dli_fname),
                                    "lib/clang/" CLANG_VERSION_MAJOR_STRING);
      if (sys::fs::exists(joinPath(Beside, "include/stddef.h")))
        return Beside;
    }
    return CUBLAS_LINT_RESOURCE_DIR;
  }();
  return Folder;
}

const std::string &compatibilityFolder() {
  static const std::string Folder =
      joinPath(prefixOf(executablePath()), "share/cublas-lint/include");
  return Folder;
}

} // namespace cublas_lint::driver
