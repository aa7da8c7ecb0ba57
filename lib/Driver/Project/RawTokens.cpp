#include "Driver/Project/RawTokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace llvm;

namespace cublas_lint::driver {

const clang::LangOptions &rawDialect() {
  static const clang::LangOptions Options = [] {
    clang::LangOptions Cxx;
    Cxx.LineComment = Cxx.CPlusPlus = Cxx.CPlusPlus11 = Cxx.CPlusPlus14 = true;
    Cxx.RawStringLiterals = Cxx.CUDA = true;
    return Cxx;
  }();
  return Options;
}

RawTokens::RawTokens(StringRef Text) : Rest(Text) { advance(); }

void RawTokens::advance() {
  Current.startToken();
  Current.setKind(clang::tok::eof);
  Spelling = "";
  if (Rest.empty())
    return;
  clang::Lexer Raw({}, rawDialect(), Rest.begin(), Rest.begin(), Rest.end());
  Raw.LexFromRawLexer(Current);
  size_t End = Raw.getBufferLocation() - Rest.begin();
  if (Current.isNot(clang::tok::eof))
    Spelling = Rest.slice(End - Current.getLength(), End);
  StartsLine = Rest.take_front(End - Spelling.size()).contains('\n');
  Rest = Rest.substr(End);
}

} // namespace cublas_lint::driver
