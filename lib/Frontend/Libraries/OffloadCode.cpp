// Looks through the statement that a pragma governs.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Offload.h"

#include <set>

namespace cublas_lint::frontend {
using namespace clang;

using MemberPath = llvm::SmallVector<const ValueDecl *, 2>;

/// The declarations in `s->grid.values`. Empty if Node is anything but a
/// variable or a member of `this`, followed by members.
static MemberPath spelledPath(const Stmt &Node) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
      Reference && isa<VarDecl, BindingDecl>(Reference->getDecl()))
    return {cast<ValueDecl>(Reference->getDecl()->getCanonicalDecl())};
  const auto *Member = dyn_cast<MemberExpr>(&Node);
  if (!Member || !isa<FieldDecl>(Member->getMemberDecl()))
    return {};
  const Expr *Base = Member->getBase()->IgnoreParenImpCasts();
  MemberPath Path = spelledPath(*Base);
  if (!Path.empty() || isa<CXXThisExpr>(Base))
    Path.push_back(Member->getMemberDecl());
  return Path;
}

static const Expr *loadedFrom(const Stmt &Node) {
  const auto *Cast = dyn_cast<CastExpr>(&Node);
  return Cast && Cast->getCastKind() == CK_LValueToRValue
             ? Cast->getSubExpr()->IgnoreParens()
             : nullptr;
}

bool mayAssign(const Stmt &Body, const ClauseItem &Item) {
  const auto IsItem = [&](const Stmt &Node) {
    return llvm::equal(spelledPath(Node), Item.Path, declaresSameEntity);
  };
  for (llvm::SmallVector<const Stmt *> Work{&Body}; !Work.empty();) {
    const Stmt *Node = withoutDirectives(Work.pop_back_val());
    if (!Node)
      continue;
    if (IsItem(*Node))
      return true;
    if (const Expr *Loaded = loadedFrom(*Node); !Loaded || !IsItem(*Loaded))
      llvm::append_range(Work, Node->children());
  }
  return false;
}

void substituteIn(FunctionBuilder &B, const Stmt &Body, const ClauseItem &Item,
                  FunctionBuilder::LValue Instead) {
  for (llvm::SmallVector<const Stmt *> Work{&Body}; !Work.empty();) {
    const Stmt *Node = withoutDirectives(Work.pop_back_val());
    if (!Node)
      continue;
    // A number that is passed by value is still the host's.
    if (const Expr *Loaded = loadedFrom(*Node);
        isa_and_nonnull<DeclRefExpr>(Loaded) &&
        !Loaded->getType()->isPointerType())
      continue;
    if (llvm::equal(spelledPath(*Node), Item.Path, declaresSameEntity))
      B.Substitutes[cast<Expr>(Node)] = Instead;
    else
      llvm::append_range(Work, Node->children());
  }
}

/// The part of Node through which it reaches its memory: `a` in `a[i + 1]`.
static const Stmt *addressedThrough(const Stmt &Node) {
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&Node))
    return Subscript->getBase();
  if (const auto *Sum = dyn_cast<BinaryOperator>(&Node))
    return Sum->isAdditiveOp() ? Sum->getLHS() : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(&Node);
  return isa<ParenExpr, CastExpr, MemberExpr>(Node) ||
                 (Unary && Unary->getOpcode() == UO_Deref)
             ? *Node.child_begin()
             : nullptr;
}

static void forgetOnBothSides(FunctionBuilder &B, Operand Pointer) {
  B.callIntrinsic(flow::intrinsic::Forget, {deviceAddress(B, Pointer)});
  B.callIntrinsic(flow::intrinsic::Forget, {Pointer});
}

/// Named is a variable or member that the GPU's code does more with than read.
static void forgetVariable(FunctionBuilder &B, const Expr &Named,
                           bool IsAssigned) {
  const QualType T = Named.getType();
  const FunctionBuilder::LValue Place = B.lvalue(&Named);
  // It is declared by that code.
  if (Place.Where == Operand())
    return;
  if (T->isPointerType() && !T->getPointeeType().isConstQualified())
    forgetOnBothSides(B, B.read(Place, T));
  if (!IsAssigned || (T.isConstQualified() && !T->isRecordType()))
    return;
  if (isAggregate(T))
    return forgetOnBothSides(B, Place.Where);
  if (!Place.IsRegister && isa<DeclRefExpr>(Named))
    B.callIntrinsic(flow::intrinsic::Forget, {deviceAddress(B, Place.Where)});
  B.write(Place, {}, T);
}

llvm::SmallVector<std::pair<const ValueDecl *, Operand>>
assignedArrays(FunctionBuilder &B, const Stmt &Body) {
  llvm::SmallVector<std::pair<const ValueDecl *, Operand>> Found;
  std::set<MemberPath> Seen;
  for (llvm::SmallVector<const Stmt *> Work{&Body}; !Work.empty();) {
    const Stmt *Node = withoutDirectives(Work.pop_back_val());
    if (!Node)
      continue;
    llvm::append_range(Work, Node->children());
    const auto *Assign = dyn_cast<BinaryOperator>(Node);
    const auto *Element =
        Assign && Assign->isAssignmentOp()
            ? dyn_cast<ArraySubscriptExpr>(Assign->getLHS()->IgnoreParens())
            : nullptr;
    const Expr *Array =
        Element ? Element->getBase()->IgnoreParenImpCasts() : nullptr;
    const MemberPath Path = Array ? spelledPath(*Array) : MemberPath();
    if (Path.empty() || !Seen.insert(Path).second)
      continue;
    if (const FunctionBuilder::LValue Place = B.lvalue(Array);
        Place.Where != Operand())
      Found.emplace_back(Path.back(), Array->getType()->isPointerType()
                                          ? B.read(Place, Array->getType())
                                          : Place.Where);
  }
  return Found;
}

void forgetWritesOf(FunctionBuilder &B, const Stmt &Body) {
  struct Use {
    const Stmt *Node;
    bool IsRead; ///< It only leads to a number that is loaded.
  };
  std::set<std::pair<MemberPath, bool>> Seen;
  bool CallsProgram = false;
  for (llvm::SmallVector<Use> Work{{&Body, false}}; !Work.empty();) {
    auto [Node, IsRead] = Work.pop_back_val();
    Node = withoutDirectives(Node);
    if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
      continue;
    const Expr *Loaded = loadedFrom(*Node);
    IsRead |= Loaded && Loaded->getType()->isArithmeticType();
    const Stmt &Subject = Loaded ? *Loaded : *Node;
    if (MemberPath Path = spelledPath(Subject); !Path.empty()) {
      if (!IsRead && Seen.emplace(std::move(Path), !Loaded).second)
        forgetVariable(B, cast<Expr>(Subject), !Loaded);
      continue;
    }
    if (isa<CXXThisExpr>(Node) && !IsRead)
      forgetOnBothSides(B, B.This);
    if (const auto *Call = dyn_cast<CallExpr>(Node))
      CallsProgram |=
          !Call->getDirectCallee() || !isLibrary(*Call->getDirectCallee());
    for (const Stmt *Child : Node->children())
      Work.push_back({Child, IsRead && Child == addressedThrough(*Node)});
  }
  // A function may write to globals.
  if (CallsProgram)
    omitPragma(B, {});
}

} // namespace cublas_lint::frontend
