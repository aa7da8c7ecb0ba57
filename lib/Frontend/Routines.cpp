#include "Frontend/Routines.h"

#include "Frontend/BodyPolicy.h"
#include "Frontend/Lower/Types.h"
#include "Frontend/Walk.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

namespace cublas_lint::frontend {
using namespace clang;

const api::Routine *routineOf(const FunctionDecl &Function) {
  const llvm::StringRef Name = simpleName(&Function);
  if (!Name.starts_with("cublas") ||
      !Function.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return nullptr;
  const bool IsImported = Function.isExternC() && !Function.isDefined();
  return IsImported || isLibrary(Function) ? api::findRoutine(Name) : nullptr;
}

llvm::StringRef spellingOf(const FunctionDecl &Routine, const Expr &Name) {
  const SourceManager &Sources = Routine.getASTContext().getSourceManager();
  const llvm::StringRef Written(Sources.getCharacterData(Sources.getFileLoc(
                                    Name.IgnoreParenImpCasts()->getExprLoc())),
                                Routine.getName().size());
  return Written == Routine.getName() ? Routine.getName()
                                      : routineOf(Routine)->Name;
}

const api::Routine *routineSpelled(llvm::StringRef Name) {
  if (!Name.starts_with("cublas"))
    return nullptr;
  const llvm::StringRef Wide = Name.consume_back("_64") ? "_64" : "";
  const api::Routine *Current = api::findRoutine((Name + "_v2" + Wide).str());
  return Current ? Current : api::findRoutine((Name + Wide).str());
}

const api::Routine *namedRoutine(const Stmt &Node) {
  const NamedDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Node))
    Named = Reference->getDecl();
  else if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(&Node);
           Lookup && Lookup->getNumDecls() != 0)
    Named = *Lookup->decls_begin();
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
  return Function ? routineOf(*Function) : nullptr;
}

bool namesRoutine(const FunctionDecl &Function) {
  return anyNode(Function.getBody(), [](const Stmt &Node) {
    return namedRoutine(Node) != nullptr;
  });
}

bool fileNamesRoutine(SourceLocation Where, const SourceManager &Sources) {
  const llvm::StringRef Text =
      Sources
          .getBufferDataOrNone(Sources.getDecomposedExpansionLoc(Where).first)
          .value_or("");
  for (size_t At = Text.find("cublas"); At != llvm::StringRef::npos;
       At = Text.find("cublas", At + 1))
    if (routineSpelled(Text.substr(At).take_while(
            [](char C) { return isAsciiIdentifierContinue(C); })))
      return true;
  return false;
}

} // namespace cublas_lint::frontend
