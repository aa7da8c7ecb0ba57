// The outcome of a run, for people and for programs.

#ifndef CUBLAS_LINT_CONFIRM_PRINT_H
#define CUBLAS_LINT_CONFIRM_PRINT_H

#include "Confirm/Verdict.h"

#include "llvm/Support/raw_ostream.h"

namespace cublas_lint::confirm {

/// The reasons why finding no fault would not be a pass.
std::vector<std::string> problemsOf(const Run &Seen);

/// Paths under \p Root are printed relative to it.
void printText(const Outcome &All, llvm::StringRef Root, report::Sources &Code,
               llvm::raw_ostream &OS);
void printJson(const Outcome &All, const Run &Seen,
               llvm::ArrayRef<std::string> Problems, llvm::raw_ostream &OS);
void printSummary(const Outcome &All, const Run &Seen, llvm::raw_ostream &OS);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_PRINT_H
