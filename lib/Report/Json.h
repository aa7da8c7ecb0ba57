// Results as versioned JSON, described in docs/ci.md.
#ifndef CUBLAS_LINT_REPORT_JSON_H
#define CUBLAS_LINT_REPORT_JSON_H

#include "Report/Finding.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace cublas_lint::report {

llvm::json::Value toJSON(const Location &Where);
llvm::json::Value toJSON(const Finding &Found);
llvm::json::Value toJSON(const Results &All);

/// Text as a JSON string, which must be UTF-8.
llvm::json::Value jsonString(llvm::StringRef Text);

/// The inverse of toJSON, except that bytes which are not UTF-8 were replaced.
/// Refuses a newer version.
llvm::Expected<Results> parseResults(llvm::StringRef Text);
/// The error names Path.
llvm::Expected<Results> readResults(llvm::StringRef Path);

/// Parses an object whose "format" is Kind and whose "version" is at most
/// Newest.
llvm::Expected<llvm::json::Value>
parseVersioned(llvm::StringRef Text, llvm::StringRef Kind, unsigned Newest);

} // namespace cublas_lint::report

#endif
