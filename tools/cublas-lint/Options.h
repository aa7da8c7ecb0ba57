// The command line. An option is defined in the file that acts on it, in one of
// the groups below; those that several files need are here.
#ifndef CUBLAS_LINT_TOOLS_CUBLAS_LINT_OPTIONS_H
#define CUBLAS_LINT_TOOLS_CUBLAS_LINT_OPTIONS_H

#include "llvm/Support/CommandLine.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cublas_lint::command {

namespace cl = llvm::cl;

inline cl::OptionCategory Input("What to lint"), Output("What to report"),
    Work("How to run");

inline cl::list<std::string>
    Paths(cl::Positional, cl::cat(Input),
          cl::desc("[files or folders] [-- compiler flags]"));
inline cl::opt<bool> Quiet("quiet", cl::cat(Output),
                           cl::desc("Print no progress and no summary"));

/// The values of each Choice, for the shells to complete.
inline std::map<const cl::Option *, const cl::generic_parser_base *> Choices;

/// An option whose value is one of cl::values().
template <class T> struct Choice : cl::opt<T> {
  template <class... Modifiers>
  explicit Choice(const Modifiers &...Given) : cl::opt<T>(Given...) {
    Choices[this] = &this->getParser();
  }
};

/// What follows "--", if that was given.
inline std::optional<std::vector<std::string>> CompilerFlags;

/// Whether --stats was given.
bool wantsStatistics();

/// Returns false after printing what is wrong.
bool parseOptions(int Count, char **Words);

} // namespace cublas_lint::command

#endif
