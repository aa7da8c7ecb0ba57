// Code that the IR cannot express: assembly, coroutines, setjmp and the like.
// A stand-in, a call with no callee, takes its place, so that the engine
// forgets all that the code may touch.
#include "Frontend/Lower/FunctionBuilder.h"
#include "Frontend/Walk.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::frontend {
using namespace clang;
using flow::Omission;

Operand FunctionBuilder::standIn(Omission Reason,
                                 llvm::ArrayRef<Operand> Touched,
                                 flow::Type Result) {
  flow::Call Site{.StandsFor = Reason};
  for (const Operand Each : Touched)
    if (Each.isRegister() || Each.Kind == flow::OperandKind::Slot ||
        Each.Kind == flow::OperandKind::Function)
      Site.Arguments.push_back(
          {.Value = Each, .Where = Here, .Ty = flow::PointerType});
  return emitCall(std::move(Site), Result);
}

void FunctionBuilder::perhaps(llvm::function_ref<void()> Then) {
  when({}, Then);
}

Operand FunctionBuilder::unsupported(const Stmt *Node, Operand Into,
                                     flow::Type Result) {
  llvm::SmallVector<Operand> Touched{Into};
  for (const Stmt *Child : Node->children())
    touch(Child, Touched);
  return standIn(Omission::Unsupported, Touched, Result);
}

bool FunctionBuilder::hasEffects(const Expr *E) const {
  const auto LeadsToMemory = [](const Stmt &Node) {
    const auto *Named = dyn_cast<DeclRefExpr>(&Node);
    return isa<CXXThisExpr>(Node) || (Named && isa<VarDecl>(Named->getDecl()) &&
                                      !Named->getType()->isArithmeticType());
  };
  return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, OffsetOfExpr>(E) &&
         (E->HasSideEffects(Context) || anyNode(E, LeadsToMemory));
}

void FunctionBuilder::assembly(const AsmStmt &Asm) {
  llvm::SmallVector<Operand> Touched;
  for (const Expr *Each : Asm.outputs())
    touch(Each, Touched);
  for (const Expr *Each : Asm.inputs())
    touch(Each, Touched);
  standIn(Omission::Assembly, Touched);
  if (const auto *Extended = dyn_cast<GCCAsmStmt>(&Asm))
    for (const AddrLabelExpr *Each : Extended->labels())
      perhaps([&] { jumpTo(Each->getLabel()->getStmt()); });
}

void FunctionBuilder::returnsTwice(Operand Result) {
  // When longjmp comes back here, any of the code that follows has run.
  when(Result, [&] {
    llvm::SmallVector<Operand> Touched{This};
    for (const ValueDecl *Local : InScope)
      Touched.push_back(variable(*Local).Where);
    standIn(Omission::Unsupported, Touched);
  });
}

void FunctionBuilder::mayNotRun() {
  llvm::SmallVector<Operand> Touched{This, ResultAddress};
  for (const ValueDecl *Parameter : InScope)
    Touched.push_back(variable(*Parameter).Where);
  perhaps([&] {
    standIn(Omission::Unsupported, Touched);
    returnValue({});
  });
}

Operand FunctionBuilder::suspend(const CoroutineSuspendExpr &Await,
                                 Operand Into) {
  llvm::SmallVector<Operand> Touched{Into, This};
  // Other code runs meanwhile, and can reach whatever the caller passed.
  for (const ParmVarDecl *Parameter : Lowering->parameters())
    if (!Parameter->getType()->isArithmeticType())
      Touched.push_back(variable(*Parameter).Where);
  touch(Await.getOperand(), Touched);
  return standIn(Omission::Unsupported, Touched,
                 Await.isGLValue() ? flow::PointerType
                                   : typeOf(Await.getType()));
}

void FunctionBuilder::coroutineReturn(const CoreturnStmt &Return) {
  llvm::SmallVector<Operand> Touched{ResultAddress};
  touch(Return.getOperand(), Touched);
  standIn(Omission::Unsupported, Touched);
  returnValue({});
}

} // namespace cublas_lint::frontend
