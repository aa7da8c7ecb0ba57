#include "Driver/Project/Toolkit.h"

#include "Driver/Project/NvidiaWheels.h"
#include "Driver/Project/Paths.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <cerrno>
#include <dlfcn.h>

using namespace llvm;

namespace cublas_lint::driver {
namespace {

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
  append_values(Roots, "/usr/local/cuda", "/opt/cuda", "/usr", installPrefix());
  static const std::string Wheel = findRuntimeWheel().value_or("");
  append_values(Roots, Wheel, CUBLAS_LINT_CUDA_INCLUDE_DIR);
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

/// The number that a header defines a macro as, or 0.
unsigned definedNumber(StringRef Folder, StringRef Header, StringRef Macro) {
  unsigned Number = 0;
  if (auto Text = MemoryBuffer::getFile(joinPath(Folder, Header))) {
    StringRef Value =
        (*Text)->getBuffer().split(("#define " + Macro).str()).second.ltrim();
    Value.consumeInteger(10, Number);
  }
  return Number;
}

Error missingHeaders(StringRef What, StringRef CudaPath) {
  if (!CudaPath.empty())
    return createStringError("there are no " + What + " in '" + CudaPath + "'");
  return createStringError("found no " + What +
                           "; name a toolkit with --cuda-path, or get them "
                           "with: " +
                           commandToGetHeaders());
}

} // namespace

Expected<Toolkit> findToolkit(const Command &Compile, StringRef CudaPath) {
  std::vector<std::string> Roots =
      CudaPath.empty() ? candidates(Compile)
                       : std::vector{CudaPath.str(),
                                     findRuntimeWheel(CudaPath).value_or("")};
  const std::optional<std::string> Runtime =
      folderWith("cuda_runtime_api.h", Roots);
  if (!Runtime)
    return missingHeaders("CUDA headers (cuda_runtime_api.h, cublas_api.h)",
                          CudaPath);
  const unsigned Version =
      definedNumber(*Runtime, "cuda_runtime_api.h", "CUDART_VERSION");
  if (Version == 0)
    return createStringError("the CUDA headers in '" + *Runtime +
                             "' do not define CUDART_VERSION");
  Toolkit Found{*Runtime, {*Runtime}, Version / 1000, Version % 1000 / 10};

  // A command may take cuBLAS from a package of its own, as pip installs it.
  const std::vector<std::string> Named =
      CudaPath.empty() ? namedFolders(Compile) : std::vector<std::string>();
  if (std::optional<std::string> Blas = folderWith("cublas_api.h", Named);
      Blas && *Blas != *Runtime)
    Found.Folders.insert(sys::fs::exists(joinPath(*Blas, "cuda_runtime_api.h"))
                             ? Found.Folders.end()
                             : Found.Folders.begin(),
                         *Blas);

  if (isInWheel(*Runtime)) {
    std::vector<std::string> Spare;
    for (const char *Header : {"cublas_api.h", "crt/host_defines.h"})
      if (std::optional<std::string> Folder = folderWith(Header, Roots))
        Spare.push_back(*Folder);
    if (Error Incomplete = addOtherWheels(Found, Spare))
      return Incomplete;
  } else if (!folderWith("cublas_api.h", Found.Folders)) {
    std::optional<std::string> Blas = folderWith("cublas_api.h", Roots);
    if (Blas)
      Found.Folders.push_back(*Blas);
    else if (std::optional<std::string> Wheel = findRuntimeWheel();
             Wheel && CudaPath.empty())
      return findToolkit(Compile, *Wheel);
    else
      return missingHeaders("cuBLAS headers (cublas_api.h)", CudaPath);
  }
  return Found;
}

std::string describeCublas(const Toolkit &Cuda) {
  const std::string Folder =
      folderWith("cublas_api.h", Cuda.Folders).value_or("");
  return formatv("{0}.{1} in {2}",
                 definedNumber(Folder, "cublas_api.h", "CUBLAS_VER_MAJOR"),
                 definedNumber(Folder, "cublas_api.h", "CUBLAS_VER_MINOR"),
                 Folder);
}

const std::string &executablePath() {
  // The name serves where /proc is not mounted.
  static const std::string Path =
      sys::fs::getMainExecutable(program_invocation_name, nullptr);
  return Path;
}

const std::string &installPrefix() {
  static const std::string Prefix = prefixOf(executablePath());
  return Prefix;
}

const std::string &resourceFolder() {
  static const std::string Folder = []() -> std::string {
    // A program that has Clang linked in is installed with Clang's headers.
    if (std::string Own = joinPath(installPrefix(), "share/cublas-lint/clang");
        sys::fs::exists(Own))
      return Own;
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
      joinPath(installPrefix(), "share/cublas-lint/include");
  return Folder;
}

} // namespace cublas_lint::driver
