// Which macros must be defined for the preprocessor to reach a place. This is
// worked out from outlines, so it is a guess; the parse that follows shows
// whether it was right.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_CONDITIONS_H
#define CUBLAS_LINT_DRIVER_PROJECT_CONDITIONS_H

#include "Driver/Project/Outline.h"
#include "Report/Coverage.h"

#include "llvm/ADT/StringSet.h"

#include <map>
#include <optional>
#include <set>

namespace cublas_lint::driver {

using Macros = std::map<std::string, std::string>;

/// What it takes to reach a place.
struct Way {
  /// Set if no macro of the project's can.
  std::optional<report::Fate> Obstacle;
  Macros Defined;
  std::set<std::string> Undefined;
  /// It also depends on the compiler or on the version of CUDA.
  bool TestsPlatform = false;

  bool isFree() const { return !Obstacle && Defined.empty(); }
  bool isEasierThan(const Way &Other) const;
  /// To reach both places.
  Way operator&(const Way &Other) const;
};

/// "-DGPU -DLEVEL=2".
std::string asFlags(const Macros &Defined);

/// The conditionals of one file and of the project's headers that it includes.
class Conditions {
public:
  Conditions(const Command &Compile, Outlines &Shapes);

  /// Branch is an index into the Branches of File's outline, or NoBranch.
  Way wayTo(llvm::StringRef File, int Branch);
  bool isTested(llvm::StringRef Macro) const { return Tested.contains(Macro); }

  std::vector<llvm::StringRef> Included; ///< With the file itself.

private:
  using Words = llvm::ArrayRef<llvm::StringRef>;
  /// Is given nothing for an undefined macro.
  using Test = llvm::function_ref<bool(std::optional<int64_t>)>;
  using Place = std::pair<llvm::StringRef, int>;

  /// Of a number, or of a macro that the project defines as one.
  std::optional<int64_t> valueOf(llvm::StringRef Text) const;
  Way enter(llvm::StringRef File, int Branch);
  Way make(Words Condition, bool Truth);
  Way compare(Words Condition, bool Truth);
  Way choose(llvm::StringRef Macro, Test Accepts, int64_t Near);

  const Command &Compile;
  Outlines &Shapes;
  llvm::StringMap<std::vector<Place>> Includers;
  llvm::StringMap<
      std::vector<std::pair<llvm::StringRef, const MacroDefinition *>>>
      Definitions;
  llvm::StringSet<> Tested;
  std::map<Place, Way> Known;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_CONDITIONS_H
