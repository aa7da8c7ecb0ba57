// The pages of docs/checks, embedded at build time.
#ifndef CUBLAS_LINT_REPORT_CHECKDOCS_H
#define CUBLAS_LINT_REPORT_CHECKDOCS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace cublas_lint::report {

struct CheckDoc {
  llvm::StringRef Name; ///< With its prefix.
  llvm::StringRef Page; ///< Markdown.

  /// The first paragraph, on one line.
  std::string summary() const;
};

/// Sorted by name.
llvm::ArrayRef<CheckDoc> checkDocs();

/// Name may lack its prefix. Null if there is no such page.
const CheckDoc *findCheckDoc(llvm::StringRef Name);

/// The text of --list-checks: each of Names with its summary.
void listChecks(llvm::ArrayRef<llvm::StringRef> Names, llvm::raw_ostream &OS);

/// The text of --explain. The error suggests the nearest name.
llvm::Error explainCheck(llvm::StringRef Name, llvm::raw_ostream &OS);

} // namespace cublas_lint::report

#endif
