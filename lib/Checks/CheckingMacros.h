// The macros with which a project checks cuBLAS statuses, such as CHECK in
// `CHECK(cublasCreate(&h))`. They are known by what becomes of the status,
// never by their names.

#ifndef CUBLAS_LINT_CHECKS_CHECKINGMACROS_H
#define CUBLAS_LINT_CHECKS_CHECKINGMACROS_H

#include "Flow/Link/Statuses.h"

#include <map>

namespace cublas_lint::checks {

class CheckingMacros {
public:
  CheckingMacros(const flow::Program &Code, const flow::Statuses &Fates);

  /// The edits that wrap the call at Where, if exactly one checking macro is
  /// defined there and it fits.
  std::vector<report::Fix> wrap(const report::Location &Where) const;

private:
  const flow::WrappedCall *macroFor(const flow::BareCall &Call) const;

  std::multimap<flow::MacroKey, const flow::WrappedCall *> Uses;
  /// A header's or a template's call is listed each time that it was compiled.
  std::multimap<report::Location, const flow::BareCall *> Bare;
};

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_CHECKINGMACROS_H
