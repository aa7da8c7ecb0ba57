#include "Frontend/Lower/Tokens.h"

#include "clang/AST/ASTContext.h"

namespace cublas_lint::frontend {
using namespace clang;

std::vector<Token> writtenTokens(SourceLocation First, SourceLocation Last,
                                 Preprocessor &Macros) {
  std::vector<Token> Tokens;
  const SourceManager &Sources = Macros.getSourceManager();
  const auto [File, Begin] = Sources.getDecomposedLoc(First);
  const auto [LastFile, End] = Sources.getDecomposedLoc(Last);
  if (First.isInvalid() || First.isMacroID() || File != LastFile)
    return Tokens;
  const llvm::StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Macros.getLangOpts(),
            Text.begin(), Text.begin() + Begin, Text.end());
  for (Token Next;;) {
    Raw.LexFromRawLexer(Next);
    if (Next.is(tok::eof) || Sources.getFileOffset(Next.getLocation()) > End)
      return Tokens;
    if (Next.is(tok::raw_identifier))
      Macros.LookUpIdentifierInfo(Next);
    Tokens.push_back(Next);
  }
}

const MacroInfo *macroNamed(const Token &Word, SourceLocation Where,
                            Preprocessor &Macros) {
  IdentifierInfo *Name = Word.getIdentifierInfo();
  if (!Name)
    return nullptr;
  // Loads the macro, if it is in a precompiled header.
  Name = Macros.getIdentifierInfo(Name->getName());
  return Macros.getMacroDefinitionAtLoc(Name, Where).getMacroInfo();
}

void addNames(const Token &Word, Preprocessor &Macros, NameSet &Names) {
  for (llvm::SmallVector<Token> Work{Word}; !Work.empty();) {
    const Token Next = Work.pop_back_val();
    if (!Next.getIdentifierInfo() || !Names.insert(Next.getIdentifierInfo()))
      continue;
    if (const MacroInfo *Macro = macroNamed(Next, Word.getLocation(), Macros))
      llvm::copy_if(Macro->tokens(), std::back_inserter(Work),
                    [&](const Token &Each) {
                      return !llvm::is_contained(Macro->params(),
                                                 Each.getIdentifierInfo());
                    });
  }
}

tok::TokenKind kindAfter(SourceLocation Last, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const std::optional<Token> Next = Lexer::findNextToken(
      Sources.getSpellingLoc(Last), Sources, Context.getLangOpts());
  return Next ? Next->getKind() : tok::eof;
}

bool hasDroppedInitializer(const ValueDecl &D) {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (D.isImplicit() || (Variable ? Variable->getInit()
                                  : cast<EnumConstantDecl>(D).getInitExpr()))
    return false;
  return llvm::is_contained({tok::equal, tok::l_paren, tok::l_brace},
                            kindAfter(D.getEndLoc(), D.getASTContext()));
}

bool isManaged(const VarDecl &Variable, Preprocessor &Macros) {
  if (!Macros.getLangOpts().CUDA || Variable.hasLocalStorage())
    return false;
  const CharSourceRange Specifiers =
      Macros.getSourceManager().getExpansionRange(
          SourceRange(Variable.getBeginLoc(), Variable.getLocation()));
  NameSet Names;
  for (const Token &Each :
       writtenTokens(Specifiers.getBegin(), Specifiers.getEnd(), Macros))
    addNames(Each, Macros, Names);
  return Names.contains(Macros.getIdentifierInfo("__managed__"));
}

} // namespace cublas_lint::frontend
