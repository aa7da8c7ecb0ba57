#include "Driver/Project/Version.h"

#include "Api/Api.h"
#include "Driver/Project/StandardHeaders.h"
#include "Driver/Project/Toolkit.h"

#include "clang/Basic/Version.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cublas_lint::driver {

void printVersion(raw_ostream &OS, StringRef Release) {
  OS << "cublas-lint " << Release << '\n'
     << "LLVM: " << clang::getClangFullVersion() << '\n'
     << "API table: cuBLAS " << api::DescribedRelease << '\n';

  OS << "CUDA headers: ";
  if (Expected<Toolkit> Cuda = findToolkit({}))
    OS << formatv("{0}.{1} in {2}\n", Cuda->Major, Cuda->Minor,
                  Cuda->RuntimeFolder)
       << "cuBLAS headers: " << describeCublas(*Cuda) << '\n';
  else
    OS << "none: " << toString(Cuda.takeError()) << '\n';

  OS << "C++ headers: ";
  if (Expected<std::string> Folder = findCxxHeaders())
    OS << *Folder << '\n';
  else
    OS << "none: " << toString(Folder.takeError()) << '\n';
  OS << "Clang's headers: " << resourceFolder() << "/include\n";
}

} // namespace cublas_lint::driver
