#include "Frontend/Lower/Recovery.h"

#include "Frontend/BodyPolicy.h"
#include "Frontend/Lower/Tokens.h"
#include "Frontend/Lower/Types.h"
#include "Frontend/Walk.h"

#include "clang/AST/ExprCXX.h"

namespace cublas_lint::frontend {
using namespace clang;

bool hasErrors(const Expr *E) {
  // In a template that is lowered as written, this is just as unknown.
  if (!E->containsErrors())
    return E->isInstantiationDependent();
  return anyNode(E, [](const Stmt &Node) {
    const auto *Part = dyn_cast<Expr>(&Node);
    const auto *Cast = dyn_cast<CastExpr>(&Node);
    return Part &&
           (isa<RecoveryExpr, CXXDefaultArgExpr, CXXDefaultInitExpr>(Part)
                ? Part->containsErrors()
                : Part->getType().isNull() || Part->isTypeDependent() ||
                      (Cast && Cast->getCastKind() == CK_Dependent));
  });
}

/// CUDA and cuBLAS overload some of their C functions, only to convert an
/// argument.
static const FunctionDecl *onlyCandidate(const Expr &Name) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Name))
    return dyn_cast<FunctionDecl>(Reference->getDecl());
  const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(&Name);
  if (!Lookup)
    return nullptr;
  const bool IsOfLibrary = llvm::all_of(
      Lookup->decls(), [](const NamedDecl *D) { return isLibrary(*D); });
  for (const NamedDecl *Each : Lookup->decls())
    if (const auto *Function =
            dyn_cast<FunctionDecl>(Each->getUnderlyingDecl());
        Function &&
        (Lookup->getNumDecls() == 1 || (IsOfLibrary && Function->isExternC())))
      return Function;
  return nullptr;
}

static bool isPlainFunction(const FunctionDecl &Function) {
  return !Function.isInvalidDecl() && !Function.isTemplated() &&
         !isa<CXXMethodDecl>(Function) && !isDeviceOnly(Function) &&
         Function.hasPrototype() &&
         (Function.getReturnType()->isScalarType() ||
          Function.getReturnType()->isVoidType()) &&
         llvm::all_of(Function.parameters(), [](const ParmVarDecl *Each) {
           return Each->getType()->isScalarType() &&
                  !isAggregate(Each->getType());
         });
}

/// Where the token at Loc is spelled, and each macro that it came through.
static llvm::SmallVector<SourceLocation>
spellingsOf(SourceLocation Loc, const SourceManager &Sources) {
  llvm::SmallVector<SourceLocation> Places;
  for (llvm::SmallVector<SourceLocation> Work{Loc}; !Work.empty();) {
    const SourceLocation Next = Work.pop_back_val();
    if (Next.isFileID()) {
      Places.push_back(Next);
      continue;
    }
    Work.push_back(Sources.getImmediateExpansionRange(Next).getBegin());
    Work.push_back(Sources.getImmediateSpellingLoc(Next));
  }
  return Places;
}

/// The opening parenthesis, the commas and the closing parenthesis of Call.
/// Empty unless they are all of it, after its name.
static llvm::SmallVector<SourceLocation>
separatorsOf(llvm::ArrayRef<Token> Call) {
  llvm::SmallVector<SourceLocation> Separators;
  // No missing declaration explains a stray character.
  const auto IsStray = [](const Token &Each) {
    return Each.isOneOf(tok::unknown, tok::at);
  };
  if (Call.size() < 3 || Call[1].isNot(tok::l_paren) ||
      llvm::any_of(Call, IsStray))
    return {};
  int Depth = 0;
  for (const Token &Each : Call.drop_front()) {
    Depth -= Each.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (Depth == 0 && !Separators.empty() && &Each != &Call.back())
      return {};
    if (Depth == 0 || (Depth == 1 && Each.is(tok::comma)))
      Separators.push_back(Each.getLocation());
    Depth += Each.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
  }
  return Depth == 0 ? Separators : llvm::SmallVector<SourceLocation>();
}

/// Clang keeps only the sound arguments, so the commas give their positions.
static bool placeArguments(const RecoveryExpr &Broken, UnfinishedCall &Call,
                           Preprocessor &Macros) {
  const SourceManager &Sources = Macros.getSourceManager();
  const auto *Lookup = dyn_cast<OverloadExpr>(Call.Name);
  llvm::SmallVector<SourceLocation> Separators;
  for (const SourceLocation Name : spellingsOf(
           Lookup ? Lookup->getNameLoc() : Call.Name->getExprLoc(), Sources))
    if (Separators.empty())
      Separators = separatorsOf(writtenTokens(
          Name, Sources.getSpellingLoc(Broken.getEndLoc()), Macros));
  if (Separators.empty())
    return false;
  Call.Arguments.resize(Separators.size() - 1);
  for (const Expr *Each : Broken.subExpressions().drop_front()) {
    const auto Places = spellingsOf(Each->getBeginLoc(), Sources);
    const auto *Inside = llvm::find_if(Places, [&](SourceLocation Place) {
      return Separators.front() < Place && Place < Separators.back();
    });
    if (Inside == Places.end() ||
        std::exchange(Call.Arguments[llvm::lower_bound(Separators, *Inside) -
                                     Separators.begin() - 1],
                      Each))
      return false;
  }
  return true;
}

std::optional<UnfinishedCall> asUnfinishedCall(const Expr &E,
                                               Preprocessor &Macros) {
  const auto *Broken = dyn_cast<RecoveryExpr>(&E);
  if (Broken ? Broken->subExpressions().empty()
             : E.getStmtClass() != Stmt::CallExprClass)
    return std::nullopt;
  const Expr *Name = cast<Expr>(*E.child_begin())->IgnoreParenImpCasts();
  UnfinishedCall Call{onlyCandidate(*Name), Name};
  if (!Call.Callee || !isPlainFunction(*Call.Callee))
    return std::nullopt;
  if (!Broken)
    llvm::append_range(Call.Arguments, cast<CallExpr>(E).arguments());
  else if (!placeArguments(*Broken, Call, Macros))
    return std::nullopt;
  if (Call.Arguments.size() < Call.Callee->getMinRequiredArguments() ||
      (Call.Arguments.size() > Call.Callee->getNumParams() &&
       !Call.Callee->isVariadic()))
    return std::nullopt;
  return Call;
}

bool keepsMeaning(QualType From, QualType To, const ASTContext &Context) {
  if (From->isEnumeralType() && To->isEnumeralType())
    return Context.hasSameUnqualifiedType(From, To);
  if (!To->isPointerType())
    return From->isRealType();
  if (!From->isPointerType() && !From->isArrayType())
    return false;
  const QualType Given(From->getPointeeOrArrayElementType(), 0);
  const QualType Wanted = To->getPointeeType();
  return Wanted->isVoidType() || Given->isVoidType() ||
         isGuessedType(From->isPointerType() ? From->getPointeeType() : From) ||
         Context.hasSimilarType(Given, Wanted.getUnqualifiedType()) ||
         (Wanted->isVoidPointerType() && Given->isPointerType());
}

bool isInventedValue(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Named = dyn_cast<DeclRefExpr>(E))
    return isa<VarDecl>(Named->getDecl()) && isInvented(*Named->getDecl());
  const auto *Call = dyn_cast<CallExpr>(E);
  if (!Call || !Call->getDirectCallee() ||
      !isInvented(*Call->getDirectCallee()))
    return false;
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(Call))
    return isa<CXXConversionDecl>(Call->getDirectCallee()) &&
           isInventedValue(Method->getImplicitObjectArgument());
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  const auto IsNumber = [&](const Expr *Operand) {
    const QualType T = Operand->getType();
    return isInventedValue(Operand) ||
           (T->isRealType() && !T->isEnumeralType() &&
            !Operand->HasSideEffects(Call->getDirectCallee()->getASTContext()));
  };
  return Operator &&
         (Operator->isComparisonOp() ||
          llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash, OO_Percent},
                             Operator->getOperator())) &&
         llvm::all_of(Operator->arguments(), IsNumber);
}

bool isGuessed(const Expr &E) {
  llvm::SmallSetVector<const Expr *, 8> Parts;
  Parts.insert(&E);
  const auto IsGuessed = [&](const Stmt &Node) {
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node))
      return isGuessedType(Size->getTypeOfArgument());
    const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
    if (!Reference || isLibrary(*Reference->getDecl()))
      return false;
    if (const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl())) {
      if (Variable->getAnyInitializer())
        Parts.insert(Variable->getAnyInitializer());
      return Variable->isInvalidDecl();
    }
    const auto *Enumerator = dyn_cast<EnumConstantDecl>(Reference->getDecl());
    if (!Enumerator)
      return false;
    // Its value counts on from the nearest initializer before it.
    const EnumConstantDecl *Anchor = nullptr;
    for (const EnumConstantDecl *Each :
         cast<EnumDecl>(Enumerator->getDeclContext())->enumerators()) {
      if (Each->getInitExpr() || hasDroppedInitializer(*Each))
        Anchor = Each;
      if (Each == Enumerator)
        break;
    }
    if (Anchor && Anchor->getInitExpr())
      Parts.insert(Anchor->getInitExpr());
    return Anchor && !Anchor->getInitExpr();
  };
  // NOLINTNEXTLINE(modernize-loop-convert): IsGuessed adds to Parts.
  for (size_t Next = 0; Next != Parts.size(); ++Next)
    if (Parts[Next]->containsErrors() || anyNode(Parts[Next], IsGuessed))
      return true;
  return false;
}

} // namespace cublas_lint::frontend
