#include "Frontend/Libraries/PragmaPlaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenACC.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"

#include <deque>

namespace cublas_lint::frontend {
using namespace clang;

const Stmt *withoutDirectives(const Stmt *Node) {
  if (const auto *Directive = dyn_cast_or_null<OMPExecutableDirective>(Node))
    return Directive->isStandaloneDirective()
               ? nullptr
               : withoutDirectives(Directive->getRawStmt());
  if (isa_and_nonnull<OpenACCConstructStmt>(Node))
    return Node->children().empty() ? nullptr
                                    : withoutDirectives(*Node->child_begin());
  return Node;
}

namespace {

/// Walks a body in the order of its text, and hands out the waiting pragmas.
class PragmaPlacer {
public:
  PragmaPlacer(const FunctionDecl &Function, llvm::ArrayRef<Pragma> All)
      : Function(Function),
        Sources(Function.getASTContext().getSourceManager()),
        Visible(Function.param_begin(), Function.param_end()) {
    const Stmt &Body = *Function.getBody();
    const FileID File =
        Sources.getFileID(Sources.getExpansionLoc(Body.getBeginLoc()));
    for (const Pragma &Each : All)
      if (Sources.getFileID(Sources.getExpansionLoc(Each.Where)) == File &&
          !precedes(Each, Body.getBeginLoc()) &&
          precedes(Each, Body.getEndLoc()))
        Waiting.push_back(&Each);
    visit(Body);
  }

  PragmaPlaces Places;

private:
  bool precedes(const Pragma &One, SourceLocation Other) const {
    return Other.isValid() &&
           Sources.isBeforeInTranslationUnit(One.Where, Other);
  }
  bool isNextBefore(SourceLocation Limit) const {
    return !Waiting.empty() && precedes(*Waiting.front(), Limit);
  }
  PlacedPragma take() {
    const Pragma *Next = Waiting.front();
    Waiting.pop_front();
    return {Next, &Function, Visible};
  }

  /// A pragma inside a lambda or a local class is another function's.
  void visitExpression(const Stmt &Root) {
    for (llvm::SmallVector<const Stmt *> Work{&Root};
         !Work.empty() && isNextBefore(Root.getEndLoc());) {
      const Stmt *Node = Work.pop_back_val();
      if (const auto *Block = dyn_cast_or_null<StmtExpr>(Node))
        visit(*Block->getSubStmt());
      else if (Node && !isa<LambdaExpr>(Node))
        llvm::append_range(Work,
                           llvm::reverse(llvm::to_vector(Node->children())));
    }
    while (isNextBefore(Root.getEndLoc()))
      Waiting.pop_front();
  }

  void visit(const Stmt &Node) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(&Node))
      for (const Decl *Each : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each))
          Visible.push_back(Variable);
    if (isa<Expr, DeclStmt>(Node))
      return visitExpression(Node);
    const size_t Outer = Visible.size();
    const Stmt *Last = &Node;
    for (const Stmt *Child : Node.children()) {
      Child = withoutDirectives(Child);
      if (!Child || Waiting.empty())
        continue;
      while (isNextBefore(Child->getBeginLoc()))
        Places[Child].Before.push_back(take());
      visit(*Child);
      Last = Child;
    }
    if (const auto *Block = dyn_cast<CompoundStmt>(&Node))
      while (isNextBefore(Block->getRBracLoc()))
        Places[Last].After.push_back(take());
    if (!isa<LabelStmt, SwitchCase>(Node))
      Visible.resize(Outer);
  }

  const FunctionDecl &Function;
  const SourceManager &Sources;
  std::vector<const ValueDecl *> Visible;
  std::deque<const Pragma *> Waiting;
};

} // namespace

PragmaPlaces placePragmas(const FunctionDecl &Function,
                          llvm::ArrayRef<Pragma> All) {
  if (All.empty() || !Function.getBody() ||
      Function.getBody()->getSourceRange().isInvalid())
    return PragmaPlaces();
  return PragmaPlacer(Function, All).Places;
}

} // namespace cublas_lint::frontend
