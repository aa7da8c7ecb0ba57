// The cuBLAS calls among the tokens that the parser was given, and what became
// of each. Tokens show a call even where Clang dropped it from the AST.

#ifndef CUBLAS_LINT_DRIVER_PARSING_CALLLOG_H
#define CUBLAS_LINT_DRIVER_PARSING_CALLLOG_H

#include "Driver/Cache/Records.h"
#include "Frontend/Frontend.h"

#include "clang/Lex/Token.h"

#include <vector>

namespace clang {
class SourceManager;
} // namespace clang

namespace cublas_lint::driver {

/// Empty for what the command line caused.
report::Location locate(clang::SourceLocation Where,
                        const clang::SourceManager &Sources);

class CallLog {
public:
  void see(const clang::Token &Next, const clang::SourceManager &Sources);

  /// Sets the outcome of each of Calls. Code was lowered from TopLevel, and
  /// its paths are canonical.
  void judge(const flow::Module &Code, llvm::ArrayRef<clang::Decl *> TopLevel,
             llvm::ArrayRef<frontend::CompileError> Errors,
             llvm::ArrayRef<clang::SourceLocation> UnknownUses,
             const clang::SourceManager &Sources);

  std::vector<ParsedCall> Calls;

private:
  /// The latest first.
  std::array<clang::tok::TokenKind, 2> Last{};
  /// The last token, if it is the name of a routine.
  std::optional<clang::Token> Name;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PARSING_CALLLOG_H
