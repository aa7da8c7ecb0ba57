#include "Driver/Parsing/BodyEnd.h"

#include "Driver/Project/RawTokens.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cublas_lint::driver {

std::optional<size_t> findBodyEnd(StringRef Text) {
  Lexer Raw({}, rawDialect(), Text.begin(), Text.begin(), Text.end());
  SmallVector<int> DepthAtIf;
  int Depth = 0;
  bool IsInDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    IsInDirective &= !Next.isAtStartOfLine();
    if (IsInDirective)
      continue;
    if (Next.is(tok::hash)) {
      IsInDirective = true;
      Raw.LexFromRawLexer(Next);
      StringRef Name =
          Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
      if (Name.starts_with("if"))
        DepthAtIf.push_back(Depth);
      else if (DepthAtIf.empty() || DepthAtIf.back() != Depth ||
               !(Name.starts_with("el") || Name == "endif"))
        return std::nullopt;
      else if (Name == "endif")
        DepthAtIf.pop_back();
    }
    Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
    if (Depth < 0)
      return DepthAtIf.empty()
                 ? std::optional<size_t>(Raw.getCurrentBufferOffset() -
                                         Next.getLength())
                 : std::nullopt;
  }
  return std::nullopt;
}

} // namespace cublas_lint::driver
