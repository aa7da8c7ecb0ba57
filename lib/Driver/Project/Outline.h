// An outline is what the tokens of a file show without preprocessing: its
// includes, conditionals and cuBLAS calls. Every branch of a conditional
// counts, so a file whose outline says that it cannot use cuBLAS need not be
// parsed.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_OUTLINE_H
#define CUBLAS_LINT_DRIVER_PROJECT_OUTLINE_H

#include "Driver/Project/Command.h"
#include "Driver/Project/Files.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

/// As the manual or the library spells it.
bool isRoutineName(llvm::StringRef Name);

/// Outside every conditional.
inline constexpr int NoBranch = -1;

/// The code from an #if, #elif or #else to the next of its conditional.
struct Branch {
  /// The branch around it, and the one before it in its conditional.
  int Parent = NoBranch, Earlier = NoBranch;
  /// Tokens, as in an #if. None for #else.
  std::vector<llvm::StringRef> Condition;
};

struct Include {
  llvm::StringRef Name;
  bool IsAngled = false;
  int Branch = NoBranch;
};

struct MacroDefinition {
  llvm::StringRef Name, Value;
  int Branch = NoBranch;
};

/// The name of a cuBLAS routine, other than in its declaration.
struct WrittenCall {
  llvm::StringRef Name;
  unsigned Line = 0, Column = 0;
  int Branch = NoBranch;
  bool IsInMacro = false;
  bool IsCall = false; ///< False in "#define GEMM cublasSgemm".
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
  bool NamesCublasType = false;
  std::vector<Branch> Branches;
  std::vector<MacroDefinition> Definitions;
  std::vector<WrittenCall> Calls;
  /// The branches that name cudaMalloc or its like.
  std::vector<int> DeviceAllocations;
  /// Unqualified, and with some names that only look like a function's.
  std::vector<llvm::StringRef> DefinedFunctions;
  /// Of the first marker of a merge conflict, or 0.
  unsigned ConflictLine = 0;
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
  /// until Visit returns true. Returns whether it did. The paths stay valid.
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
