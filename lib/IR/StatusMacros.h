// How a file writes its calls that give a cuBLAS status: inside a macro, as in
// `CHECK(cublasCreate(&h));`, or bare. From this a dropped status gets a fix
// that uses the project's own checking macro.
#ifndef CUBLAS_LINT_IR_STATUSMACROS_H
#define CUBLAS_LINT_IR_STATUSMACROS_H

#include "Report/Finding.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cublas_lint::flow {

/// A hash of a macro's name and the place of its definition, which is the same
/// in every file.
using MacroKey = uint64_t;

/// A call that is the one argument of a project's macro, which tests its value
/// or passes it on.
struct WrappedCall {
  report::Location Where;
  std::string Name; ///< Of the macro.
  MacroKey Macro = 0;
  /// False if the macro could break elsewhere, as one that names a local does.
  bool IsReusable = true;
  /// It expands to more than `do ... while (0)` or an expression.
  bool NeedsBlock = false;
  /// The function's result type if the macro returns from it, or empty.
  std::string Returns;
};

/// A call that is a whole statement, outside macros.
struct BareCall {
  report::Location Where;       ///< As the call's instruction has it.
  report::Location Begin, End;  ///< End is just past the last character.
  bool IsInBlock = false;       ///< Not the unbraced body of an `if` or a loop.
  std::string Returns;          ///< The result type of its function.
  std::vector<MacroKey> Macros; ///< Those of one argument defined there.
};

struct StatusMacros {
  std::vector<WrappedCall> Wrapped;
  std::vector<BareCall> Bare;
};

} // namespace cublas_lint::flow

#endif
