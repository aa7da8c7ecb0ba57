#include "Frontend/SourceText.h"

#include "Api/Api.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"

namespace cublas_lint::frontend {
using namespace clang;

/// Visits the tokens of Text, and where each ends, until Visit returns false.
/// Text must lie in a buffer that ends with a null.
static void
scanTokens(llvm::StringRef Text,
           llvm::function_ref<bool(const Token &, const char *)> Visit) {
  static const LangOptions Language = [] {
    LangOptions Options;
    Options.LineComment = Options.CPlusPlus = Options.CPlusPlus11 =
        Options.CPlusPlus14 = true;
    return Options;
  }();
  if (Text.empty())
    return;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  Token Next;
  do
    Raw.LexFromRawLexer(Next);
  while (Next.isNot(tok::eof) && Raw.getBufferLocation() <= Text.end() &&
         Visit(Next, Raw.getBufferLocation()) &&
         Raw.getBufferLocation() < Text.end());
}

llvm::StringRef bodyText(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const auto [File, Start] =
      Sources.getDecomposedExpansionLoc(Function.getLocation());
  const llvm::StringRef Rest =
      Sources.getBufferDataOrNone(File).value_or("").substr(Start);
  const char *End = Rest.end();
  int Parentheses = 0;
  int Braces = 0;
  scanTokens(Rest, [&](const Token &Next, const char *After) {
    Parentheses += Next.is(tok::l_paren) - Next.is(tok::r_paren);
    Braces += Next.is(tok::l_brace) - Next.is(tok::r_brace);
    const bool IsLast = Next.isOneOf(tok::r_brace, tok::semi) && Braces <= 0 &&
                        Parentheses <= 0;
    if (IsLast)
      End = After;
    return !IsLast;
  });
  return Rest.take_front(End - Rest.begin());
}

static bool hasIdentifier(llvm::StringRef Text,
                          llvm::function_ref<bool(llvm::StringRef)> Matches) {
  bool Found = false;
  scanTokens(Text, [&](const Token &Next, const char *) {
    Found = Next.is(tok::raw_identifier) && Matches(Next.getRawIdentifier());
    return !Found;
  });
  return Found;
}

bool mentionsCublas(llvm::StringRef Text) {
  return Text.contains_insensitive("cublas") &&
         hasIdentifier(Text, [](llvm::StringRef Name) {
           return Name.contains_insensitive("cublas");
         });
}

bool fileSearchesForIndex(const FunctionDecl &Function) {
  static const llvm::StringSet<> Searches = [] {
    llvm::StringSet<> Names;
    for (const api::Routine &Routine : api::routines())
      if (Routine.ReturnsOneBasedIndex ||
          llvm::any_of(Routine.Operands, [](const api::Operand &O) {
            return O.IsOneBasedIndex;
          })) {
        Names.insert(Routine.Name);
        Names.insert(Routine.Symbol);
      }
    return Names;
  }();
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const llvm::StringRef Text =
      Sources
          .getBufferDataOrNone(
              Sources.getDecomposedExpansionLoc(Function.getLocation()).first)
          .value_or("");
  for (size_t At = Text.find("cublas"); At != llvm::StringRef::npos;
       At = Text.find("cublas", At + 1))
    if (Searches.contains(Text.substr(At).take_while(
            [](char C) { return isAsciiIdentifierContinue(C); })))
      return true;
  return false;
}

bool assignsThrough(llvm::StringRef Body, llvm::StringRef Pointer) {
  enum : uint8_t {
    Idle,
    AfterStar,
    AfterName,
    InIndex,
    AfterElement
  } Seen = Idle;
  int Depth = 0;
  bool Assigns = false;
  scanTokens(Body, [&](const Token &Next, const char *) {
    if (Seen == InIndex || (Seen == AfterName && Next.is(tok::l_square))) {
      Depth += Next.is(tok::l_square) - Next.is(tok::r_square);
      Seen = Depth == 0 ? AfterElement : InIndex;
    } else if (Seen == AfterElement &&
               Next.isOneOf(tok::equal, tok::plusequal, tok::minusequal,
                            tok::starequal, tok::slashequal)) {
      Assigns = true;
    } else if (Next.is(tok::raw_identifier) &&
               Next.getRawIdentifier() == Pointer) {
      Seen = Seen == AfterStar ? AfterElement : AfterName;
    } else {
      Seen = Next.is(tok::star) ? AfterStar : Idle;
    }
    return !Assigns;
  });
  return Assigns;
}

} // namespace cublas_lint::frontend
