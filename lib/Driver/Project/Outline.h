// What the tokens of a file show without preprocessing. Every branch of a
// conditional counts, so "may" is certain where it is false.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_OUTLINE_H
#define CUBLAS_LINT_DRIVER_PROJECT_OUTLINE_H

#include "Driver/Project/Command.h"
#include "Driver/Project/Files.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace clang {
class LangOptions;
} // namespace clang

namespace cublas_lint::driver {

/// For lexing C, C++ or CUDA without knowing which it is.
const clang::LangOptions &rawDialect();

struct Include {
  llvm::StringRef Name;
  bool IsAngled = false;
};

/// An #include, #define, #undef or conditional that comes before any code.
struct LeadingDirective {
  llvm::StringRef Text;
  std::optional<Include> Includes;
  /// False inside a conditional.
  bool EndsAtTopLevel = true;
};

struct Outline {
  std::vector<Include> Includes;
  /// In a header, those after its guard or #pragma once.
  std::vector<LeadingDirective> Leading;
  llvm::StringRef Guard;
  /// It names a routine or header of cuBLAS, or a header through a macro.
  bool MayCallCublas = false;
  bool NamesCublasRoutine = false, NamesCublasType = false;
  /// Outside every conditional.
  bool DefinesMain = false;
  bool HasCudaSyntax = false;
};

class Outlines {
public:
  explicit Outlines(Files &Disk) : Disk(Disk) {}

  /// Empty for a file that cannot be read.
  const Outline &of(llvm::StringRef File);

  /// The header of the project that Wanted names in Includer, or "".
  std::string resolve(const Include &Wanted, llvm::StringRef Includer,
                      const Command &Compile);

  /// Visits the file of Compile and the project's headers that it may include,
  /// until Visit returns true. Returns whether it did.
  bool
  anyFile(const Command &Compile,
          llvm::function_ref<bool(llvm::StringRef, const Outline &)> Visit);

  bool mayUseCublas(const Command &Compile);

private:
  bool isToolkitOrSystem(llvm::StringRef Folder);

  Files &Disk;
  llvm::StringMap<Outline> ByFile;
  llvm::StringMap<std::string> Canonical;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_OUTLINE_H
