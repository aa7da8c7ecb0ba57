// What a second parse of a file with errors adds, to get further than the
// first.

#ifndef CUBLAS_LINT_DRIVER_PARSING_REPAIRS_H
#define CUBLAS_LINT_DRIVER_PARSING_REPAIRS_H

#include "Driver/Cache/Records.h"
#include "Driver/Parsing/StandIns.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <set>
#include <string>

namespace cublas_lint::driver {

struct Repairs {
  /// Those that a missing header, or the includer of a header, would bring in.
  std::set<std::string> Headers;
  std::set<std::string> Macros; ///< As -D takes them.
  bool StandInsFromStart = false;

  bool operator==(const Repairs &) const = default;
};

/// Adds what the parse that found Unknown and Calls lacked. HasMacro tells what
/// was defined at its end.
Repairs extend(const Repairs &Tried, const UnknownNames &Unknown,
               llvm::ArrayRef<ParsedCall> Calls,
               llvm::function_ref<bool(llvm::StringRef)> HasMacro);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PARSING_REPAIRS_H
