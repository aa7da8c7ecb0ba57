// Whether a stack passes through the place that a finding names. The program
// may have been built in another folder, or without debug information.

#ifndef CUBLAS_LINT_CONFIRM_PLACES_H
#define CUBLAS_LINT_CONFIRM_PLACES_H

#include "Confirm/Log.h"
#include "Report/Sources.h"

#include <map>
#include <set>

namespace cublas_lint::confirm {

/// Lines of one function.
struct Span {
  report::Location Start;
  unsigned LastLine;
  llvm::StringRef Function;
  /// They call cuBLAS themselves, not through other functions.
  bool IsInnermost = false;
};

enum class Match : uint8_t { None, ByFunction, ByLine };

class Places {
public:
  Places(const Run &Seen, report::Sources &Code);

  Match find(const Span &Wanted, const Stack &Frames);

private:
  bool isSameFile(const std::string &Linted, const std::string &Built);
  bool covers(const Span &Wanted, const report::Location &Built);

  report::Sources &Code;
  std::set<std::string> BuiltFiles;
  std::map<std::pair<std::string, std::string>, bool> SameFiles;
};

/// Whether a frame is in a header of cuBLAS, in the C or C++ library, or in an
/// installed Python package.
bool isInLibrary(const Frame &Each);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_PLACES_H
