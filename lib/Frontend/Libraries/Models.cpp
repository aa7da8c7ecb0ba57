#include "Frontend/Libraries/Models.h"

#include "Frontend/BodyPolicy.h"

#include "llvm/ADT/SetVector.h"

namespace cublas_lint::frontend {
using namespace clang;

Operand self(FunctionBuilder &B, const LibraryCall &Call) {
  return Call.Object ? B.evaluate(Call.Object) : Call.Result;
}

Operand scalarArgument(FunctionBuilder &B, const Expr *E) {
  return isAggregate(E->getType()) ? B.evaluate(E) : B.value(E);
}

Operand givePointer(FunctionBuilder &B, const LibraryCall &Call,
                    Operand Pointer) {
  if (isAggregate(Call.Callee.getReturnType()))
    B.store(Call.Result, Pointer, flow::PointerType);
  return Pointer;
}

/// The helper below Library that constructs a T in place from Count arguments.
static const FunctionDecl *findConstructHelper(const FunctionDecl &Library,
                                               QualType T, size_t Count) {
  constexpr size_t MaxVisited = 64;
  llvm::SmallSetVector<const FunctionDecl *, 16> Seen;
  Seen.insert(&Library);
  for (size_t Next = 0; Next != Seen.size() && Next != MaxVisited; ++Next) {
    const FunctionDecl *Function = Seen[Next]->getDefinition();
    if (!Function || !isLibrary(*Function))
      continue;
    llvm::SmallVector<const Stmt *> Work{Function->getBody()};
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        Work.push_back(Init->getInit());
    while (!Work.empty()) {
      const Stmt *Node = Work.pop_back_val();
      if (const auto *New = dyn_cast_or_null<CXXNewExpr>(Node);
          New && Function->getNumParams() == Count + 1 &&
          isFollowed(*Function) &&
          Library.getASTContext().hasSameUnqualifiedType(
              New->getAllocatedType(), T))
        return Function;
      if (const auto *Call = dyn_cast_or_null<CallExpr>(Node);
          Call && Call->getDirectCallee())
        Seen.insert(Call->getDirectCallee());
      else if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Node))
        Seen.insert(Construct->getConstructor());
      if (Node)
        llvm::append_range(Work, Node->children());
    }
  }
  return nullptr;
}

void constructLike(FunctionBuilder &B, const FunctionDecl &Library,
                   Operand Into, QualType T,
                   llvm::ArrayRef<Operand> Arguments) {
  const FunctionDecl *Helper =
      findConstructHelper(Library, T, Arguments.size());
  if (!Helper) {
    for (const Operand Lost : Arguments)
      B.callIntrinsic(flow::intrinsic::Escape, {Lost});
    return B.copy(Into, {}, B.bytes(T));
  }
  llvm::SmallVector<Operand> All(Helper->isCXXInstanceMember());
  All.push_back(Into);
  llvm::append_range(All, Arguments);
  B.callWith(B.functionOperand(*Helper), All);
}

} // namespace cublas_lint::frontend
