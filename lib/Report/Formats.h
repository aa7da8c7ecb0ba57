// The printers behind print() that have a file of their own.
#ifndef CUBLAS_LINT_REPORT_FORMATS_H
#define CUBLAS_LINT_REPORT_FORMATS_H

#include "Report/Print.h"

#include "llvm/Support/JSON.h"

namespace cublas_lint::report {

/// "a.c:3:1", leaving out what Where lacks.
std::string describe(const Location &Where, llvm::StringRef Root);

void printText(llvm::ArrayRef<Finding> Findings, const PrintOptions &Options,
               Sources &Code, llvm::raw_ostream &OS);

llvm::json::Value toSarif(const Results &All, const PrintOptions &Options,
                          Sources &Code);

} // namespace cublas_lint::report

#endif
