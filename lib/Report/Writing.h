// Writes to the user's files. A file is replaced whole or not at all, and every
// failure is an error that names it.
#ifndef CUBLAS_LINT_REPORT_WRITING_H
#define CUBLAS_LINT_REPORT_WRITING_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace cublas_lint::report {

/// Gives each path its text, through a temporary file beside it. No file is
/// replaced until all the texts are on the disk. A file keeps its permissions,
/// and a symbolic link stays one.
llvm::Error replaceFiles(const std::map<std::string, std::string> &Texts);

/// Fails if writing to Path would destroy a file that is not of this Kind, such
/// as "a baseline". IsOfKind judges the file's text.
llvm::Error
checkReplaceable(llvm::StringRef Path, llvm::StringRef Kind,
                 llvm::function_ref<bool(llvm::StringRef)> IsOfKind);

/// Opens Path and writes. Only for what need not be replaced atomically.
std::error_code writeInto(llvm::StringRef Path, llvm::StringRef Text);

/// Replaces a regular file. Writes into a pipe or a device, and for "-" to
/// standard output.
llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Text);

} // namespace cublas_lint::report

#endif
