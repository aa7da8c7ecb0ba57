#include "Frontend/Lower/Quoting.h"

#include "Frontend/Lower/Types.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace cublas_lint::frontend {
using namespace clang;

constexpr size_t MaxQuotedBytes = 60;

void quote(ModuleBuilder &Module, const Expr &Written, flow::Argument &Passed) {
  const ASTContext &Context = Module.Context;
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Written.getSourceRange()), Sources,
      Context.getLangOpts());
  Passed.Where =
      Module.place(Range.isValid() ? Range.getBegin() : Written.getBeginLoc());
  Passed.Where.InMacro = Module.place(Written.getBeginLoc()).InMacro;
  llvm::StringRef Text =
      Range.isValid()
          ? Lexer::getSourceText(Range, Sources, Context.getLangOpts())
          : "";
  Passed.IsEditable =
      isa<CharacterLiteral, DeclRefExpr>(&Written) && !Text.empty() &&
      Sources.getSpellingLoc(Written.getBeginLoc()) == Range.getBegin();
  if (const auto *Named = dyn_cast<DeclRefExpr>(&Written);
      Named && Text.empty())
    Text = simpleName(Named->getDecl());
  if (Text.size() <= MaxQuotedBytes &&
      Text.find_first_of("\r\n") == llvm::StringRef::npos)
    Passed.Text = Text;
}

bool isWrittenOut(const Expr &Call, const SourceManager &Sources) {
  const SourceLocation End = Call.getEndLoc();
  return Sources.getSpellingLoc(End) == Sources.getFileLoc(End) &&
         Lexer::makeFileCharRange(
             CharSourceRange::getTokenRange(Call.getSourceRange()), Sources,
             LangOptions())
             .isValid();
}

} // namespace cublas_lint::frontend
