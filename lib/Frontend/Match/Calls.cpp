#include "Frontend/Match/Calls.h"

#include "Frontend/BodyPolicy.h"
#include "Frontend/Lower/Recovery.h"
#include "Frontend/Lower/Types.h"
#include "Frontend/Routines.h"

#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/ASTMatchers/ASTMatchers.h"
#include "llvm/ADT/MapVector.h"

// No matcher here looks upwards: hasParent would map the whole translation
// unit.

namespace cublas_lint::frontend {
using namespace clang;
using namespace ast_matchers;

/// A call of a known function, whether or not Clang could finish it.
static std::optional<UnfinishedCall> asCall(const Expr &E,
                                            Preprocessor &Macros) {
  const auto *Whole = dyn_cast<CallExpr>(&E);
  if (Whole && Whole->getDirectCallee())
    return UnfinishedCall{Whole->getDirectCallee(), Whole->getCallee(),
                          llvm::SmallVector<const Expr *>(Whole->arguments())};
  return E.isInstantiationDependent() ? asUnfinishedCall(E, Macros)
                                      : std::nullopt;
}

namespace {

AST_MATCHER_P(Expr, callsCublas, Preprocessor *, Macros) {
  const std::optional<UnfinishedCall> Call = asCall(Node, *Macros);
  return Call && routineOf(*Call->Callee) && !Call->Callee->isImplicit();
}

/// Matches once for each argument that a library function can only read.
AST_MATCHER_P2(Expr, forEachReadOnlyArgument, Preprocessor *, Macros,
               StatementMatcher, Inner) {
  const std::optional<UnfinishedCall> Call = asCall(Node, *Macros);
  if (!Call || !isLibrary(*Call->Callee) || isa<CXXOperatorCallExpr>(Node))
    return false;
  ast_matchers::internal::BoundNodesTreeBuilder All;
  bool Matches = false;
  for (const auto [Argument, Parameter] :
       llvm::zip(Call->Arguments, Call->Callee->parameters())) {
    const QualType T = Parameter->getType();
    ast_matchers::internal::BoundNodesTreeBuilder One(*Builder);
    if (Argument && T->isPointerType() &&
        T->getPointeeType().isConstQualified() &&
        Inner.matches(*Argument, Finder, &One)) {
      All.addMatch(One);
      Matches = true;
    }
  }
  *Builder = std::move(All);
  return Matches;
}

AST_MATCHER(QualType, isCudaErrorType) { return isCudaError(Node); }

/// cublasStatus_t, or an `auto` that is not deduced yet.
AST_MATCHER(QualType, mayBeStatusType) {
  return isCublasStatus(Node) || Node->getContainedAutoType();
}

AST_MATCHER_P(StmtExpr, hasResult, StatementMatcher, Inner) {
  const CompoundStmt *Block = Node.getSubStmt();
  return !Block->body_empty() &&
         Inner.matches(*Block->body_back(), Finder, Builder);
}

AST_MATCHER_P(Stmt, isLabelOf, StatementMatcher, Inner) {
  const auto *Case = dyn_cast<SwitchCase>(&Node);
  const auto *Labelled = dyn_cast<LabelStmt>(&Node);
  const Stmt *Next = Case       ? Case->getSubStmt()
                     : Labelled ? Labelled->getSubStmt()
                                : nullptr;
  return Next && Inner.matches(*Next, Finder, Builder);
}

class CallFinder {
public:
  CallFinder(const FunctionDecl &Function, Preprocessor &Macros)
      : Function(Function), Macros(Macros),
        Call(expr(callsCublas(&Macros)).bind("call")) {}

  std::vector<CallMatch> find() {
    for (const BoundNodes &Each : matchAll(Call))
      addCall(*Each.getNodeAs<Expr>("call"));
    if (Calls.empty())
      return {};
    findDroppedResults();
    findComparisons();
    forgetEscapedLocals();
    std::vector<CallMatch> Found;
    llvm::append_range(Found, llvm::make_second_range(Calls));
    return Found;
  }

private:
  llvm::SmallVector<BoundNodes, 1> matchAll(const StatementMatcher &Wanted) {
    return match(stmt(findAll(Wanted)), *Function.getBody(),
                 Function.getASTContext());
  }

  CallMatch &callIn(const BoundNodes &Nodes) {
    return Calls[Nodes.getNodeAs<Expr>("call")];
  }

  /// `array`, `&array[i]` or `&variable`, for a variable on the stack.
  static StatementMatcher pointsIntoLocal(const DeclarationMatcher &Local) {
    const auto Named = declRefExpr(to(Local)).bind("name");
    const auto Array =
        ignoringParenCasts(expr(Named, hasType(hasCanonicalType(arrayType()))));
    return expr(anyOf(Array, ignoringParenCasts(unaryOperator(
                                 hasOperatorName("&"),
                                 hasUnaryOperand(ignoringParens(expr(anyOf(
                                     expr(Named, unless(isTypeDependent())),
                                     arraySubscriptExpr(hasBase(Array))))))))));
  }

  void addCall(const Expr &E) {
    static const StatementMatcher Telling =
        expr(anyOf(ignoringParenCasts(characterLiteral().bind("character")),
                   pointsIntoLocal(varDecl(hasLocalStorage(),
                                           unless(hasType(referenceType())))
                                       .bind("local"))));
    const UnfinishedCall Parts = *asCall(E, Macros);
    CallMatch Made{&E, Parts.Name, Parts.Callee};
    for (const auto [Position, Argument] : llvm::enumerate(Parts.Arguments)) {
      if (!Argument)
        continue;
      for (const BoundNodes &Each :
           match(Telling, *Argument, Function.getASTContext())) {
        const auto *Local = Each.getNodeAs<VarDecl>("local");
        if (Local)
          PassedToCublas.insert(Each.getNodeAs<DeclRefExpr>("name"));
        Made.Arguments.push_back({static_cast<unsigned>(Position), Argument,
                                  Each.getNodeAs<CharacterLiteral>("character"),
                                  Local});
      }
    }
    Calls.insert({&E, std::move(Made)});
  }

  void findDroppedResults() {
    const StatementMatcher Bare = expr(ignoringImplicit(ignoringParens(Call)));
    for (const BoundNodes &Each : matchAll(stmt(
             anyOf(compoundStmt(forEach(Bare)),
                   stmt(eachOf(ifStmt(hasThen(Bare)), ifStmt(hasElse(Bare)))),
                   forStmt(hasBody(Bare)), cxxForRangeStmt(hasBody(Bare)),
                   whileStmt(hasBody(Bare)), doStmt(hasBody(Bare)),
                   isLabelOf(Bare)))))
      callIn(Each).IsResultDropped = true;
    for (const BoundNodes &Each : matchAll(stmtExpr(hasResult(Bare))))
      callIn(Each).IsResultDropped = false;
  }

  void findComparisons() {
    const auto Status = ignoringParenImpCasts(
        expr(anyOf(Call, declRefExpr(to(varDecl(
                             hasType(mayBeStatusType()),
                             hasInitializer(ignoringParenImpCasts(Call)))))))
            .bind("status"));
    // In C an enumerator has type int.
    const auto CudaError = ignoringParenImpCasts(
        expr(anyOf(hasType(isCudaErrorType()),
                   declRefExpr(to(enumConstantDecl(
                       hasDeclContext(enumDecl(hasName("::cudaError")))))))));
    for (const BoundNodes &Each : matchAll(binaryOperation(
             hasAnyOperatorName("==", "!="), hasOperands(Status, CudaError))))
      if (!callIn(Each).ComparedAsCudaError)
        callIn(Each).ComparedAsCudaError = Each.getNodeAs<Expr>("status");
  }

  /// Code that is given a variable's address may register it with CUDA.
  void forgetEscapedLocals() {
    if (PassedToCublas.empty())
      return;
    const auto Local = varDecl(hasLocalStorage());
    const auto Named =
        ignoringParenImpCasts(declRefExpr(to(Local)).bind("name"));
    const auto Element =
        expr(anyOf(Named, ignoringParens(arraySubscriptExpr(hasBase(Named)))));
    llvm::DenseSet<const DeclRefExpr *> Harmless = PassedToCublas;
    for (const BoundNodes &Each : matchAll(expr(
             anyOf(implicitCastExpr(hasCastKind(CK_LValueToRValue),
                                    hasSourceExpression(Element)),
                   binaryOperation(isAssignmentOperator(), hasLHS(Element)),
                   unaryExprOrTypeTraitExpr(has(expr(Element))),
                   forEachReadOnlyArgument(&Macros, pointsIntoLocal(Local))))))
      Harmless.insert(Each.getNodeAs<DeclRefExpr>("name"));
    llvm::DenseSet<const ValueDecl *> Escaped;
    for (const BoundNodes &Each : matchAll(declRefExpr(to(Local)).bind("name")))
      if (const auto *Use = Each.getNodeAs<DeclRefExpr>("name");
          !Harmless.contains(Use))
        Escaped.insert(Use->getDecl());
    for (CallMatch &Each : llvm::make_second_range(Calls))
      llvm::erase_if(Each.Arguments, [&](const ArgumentMatch &Argument) {
        return Escaped.contains(Argument.Local);
      });
  }

  const FunctionDecl &Function;
  Preprocessor &Macros;
  StatementMatcher Call;
  llvm::MapVector<const Expr *, CallMatch> Calls;
  llvm::DenseSet<const DeclRefExpr *> PassedToCublas;
};

} // namespace

std::vector<CallMatch> matchCalls(const FunctionDecl &Function,
                                  Preprocessor &Macros) {
  return CallFinder(Function, Macros).find();
}

} // namespace cublas_lint::frontend
