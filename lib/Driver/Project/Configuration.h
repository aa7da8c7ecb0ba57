// Settings from .clang-tidy. Keys that mean nothing here are passed over, so
// that a file written for any version of clang-tidy is read.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_CONFIGURATION_H
#define CUBLAS_LINT_DRIVER_PROJECT_CONFIGURATION_H

#include "Checks/Analysis.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cublas_lint::driver {

struct Configuration {
  std::vector<std::string> Checks; ///< Globs; the last that matches decides.
  std::map<std::string, std::string> Options; ///< Those of these checks.
  std::optional<std::string> HeaderFilter, ExcludeHeaderFilter;
  std::vector<std::string> ExtraArgsBefore, ExtraArgs;

  /// Derived from the above and the command line.
  std::vector<llvm::StringRef> Enabled;
  checks::Settings Settings;

  bool enablesAny(llvm::StringRef Glob) const;
  bool showsHeader(llvm::StringRef Header) const;
};

class Configurations {
public:
  /// Checks is the value of --checks. File, if given, serves every folder.
  static llvm::Expected<Configurations> create(llvm::StringRef Checks,
                                               llvm::StringRef File);

  /// From the nearest .clang-tidy above Source, and those that it inherits.
  llvm::Expected<const Configuration &> of(llvm::StringRef Source);

private:
  llvm::Expected<const Configuration &> ofFolder(llvm::StringRef Folder);
  llvm::Error read(llvm::StringRef Path, Configuration &Result);
  void enableChecks(Configuration &Result) const;

  std::vector<std::string> CommandLineChecks;
  std::string OnlyFile;
  llvm::StringMap<Configuration> ByFolder;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_CONFIGURATION_H
