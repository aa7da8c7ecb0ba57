// Keeps a parse going where names are undeclared. Clang would drop each
// statement or declaration that uses one, so this binds the name to a stand-in
// from include/__cublas_lint_stand_ins.h: an opaque type, value or function.
//
// It starts after the first error, and so never changes code that compiles.

#ifndef CUBLAS_LINT_DRIVER_PARSING_STANDINS_H
#define CUBLAS_LINT_DRIVER_PARSING_STANDINS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/StringSet.h"

#include <set>
#include <string>
#include <vector>

namespace clang {
class Sema;
class Token;
} // namespace clang

namespace cublas_lint::driver {

/// What one parse found to be undeclared.
struct UnknownNames {
  llvm::StringSet<> Names;
  std::vector<clang::SourceLocation> Uses;
  /// For those that only a macro can stand for: definitions, as -D takes them,
  /// with which another parse would get further.
  std::set<std::string> Macros;
};

using TokenWatcher = llvm::unique_function<void(const clang::Token &)>;

/// The result must be given each token that the parser gets. FromStart is for a
/// file that is already known to have errors.
TokenWatcher addStandIns(clang::Sema &Actions, bool FromStart,
                         UnknownNames &Found);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PARSING_STANDINS_H
