// The tokens of C, C++ or CUDA text as it is written, without preprocessing.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_RAWTOKENS_H
#define CUBLAS_LINT_DRIVER_PROJECT_RAWTOKENS_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace cublas_lint::driver {

/// For lexing C, C++ or CUDA without knowing which it is.
const clang::LangOptions &rawDialect();

/// A position in the tokens. Copy it to look ahead.
class RawTokens {
public:
  /// A null character must follow Text.
  explicit RawTokens(llvm::StringRef Text);

  void advance();
  template <class... Kinds> bool is(Kinds... Any) const {
    return (Current.is(Any) || ...);
  }
  bool startsLine() const { return StartsLine; }
  llvm::StringRef text() const { return Spelling; }
  /// An identifier or a keyword, or else empty.
  llvm::StringRef word() const {
    return is(clang::tok::raw_identifier) ? Spelling : "";
  }

private:
  llvm::StringRef Rest, Spelling;
  clang::Token Current;
  bool StartsLine = true;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_RAWTOKENS_H
