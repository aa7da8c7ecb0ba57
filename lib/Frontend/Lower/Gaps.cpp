#include "Frontend/Lower/Gaps.h"

#include "Frontend/Lower/Tokens.h"
#include "Frontend/Lower/Types.h"

namespace cublas_lint::frontend {
using namespace clang;

void addGap(ModuleBuilder &Module, SourceLocation Where, std::string Function,
            std::string Reason, bool IsFailure) {
  const flow::Place At = Module.place(Where);
  Module.Out.Gaps.push_back({Module.Out.locate(At), std::move(Function),
                             std::move(Reason), IsFailure});
}

static std::string doesNotCompile(llvm::StringRef Subject,
                                  const CompileError *Error) {
  return Subject.str() + " does not compile" +
         (Error ? ": " + Error->Message : "");
}

void reportDamage(ModuleBuilder &Module, const FunctionDecl &Function,
                  const Damage &Found, bool UsesCublas) {
  if (!UsesCublas && !Found.LostCall)
    return;
  // An earlier error can be the cause, and then Clang reports none here.
  const CompileError *Error =
      Module.firstErrorIn({Found.Where, Function.getEndLoc()});
  if (!Error)
    Error = Module.firstErrorIn(Function.getSourceRange());
  addGap(Module, Error && !Found.LostCall ? Error->Where : Found.Where,
         qualifiedName(Function),
         doesNotCompile(Found.LostCall
                            ? std::string("its call of ") + Found.LostCall->Name
                            : "a statement",
                        Error),
         Found.LostCall != nullptr);
}

void reportLostText(ModuleBuilder &Module, SourceLocation First,
                    SourceLocation Last, const CompileError *Error,
                    const std::string &Function) {
  const std::vector<Token> Tokens = writtenTokens(First, Last, Module.Macros);
  int Depth = 0;
  bool CallsCublas = false;
  for (const auto [At, Word] : llvm::enumerate(Tokens)) {
    Depth = std::max(Depth + Word.is(tok::l_brace) - Word.is(tok::r_brace), 0);
    if (Word.isNot(tok::identifier))
      continue;
    const llvm::StringRef Name = Word.getIdentifierInfo()->getName();
    Module.LostNames.insert(Name);
    if (At + 1 == Tokens.size() || Tokens[At + 1].isNot(tok::l_paren))
      continue;
    if (Depth == 0)
      Module.LostDefinitions.insert(Name);
    CallsCublas |= Depth != 0 && routineSpelled(Name);
  }
  if (CallsCublas)
    addGap(Module, Error ? Error->Where : First, Function,
           doesNotCompile("it", Error), /*IsFailure=*/true);
}

} // namespace cublas_lint::frontend
