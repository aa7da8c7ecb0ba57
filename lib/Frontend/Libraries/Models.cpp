#include "Frontend/Libraries/Models.h"

#include "Frontend/BodyPolicy.h"

#include "llvm/ADT/SetVector.h"

namespace cublas_lint::frontend {
using namespace clang;

QualType classOf(const LibraryCall &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
  return Method && Method->isInstance()
             ? Method->getASTContext().getCanonicalTagType(Method->getParent())
             : QualType();
}

QualType objectType(const Expr *E) {
  return E->getType()->isPointerType() ? E->getType()->getPointeeType()
                                       : E->getType();
}

bool isStandardClass(QualType T, std::initializer_list<llvm::StringRef> Names) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  return llvm::is_contained(Names, simpleName(Class)) &&
         rootNamespace(*Class) == "std";
}

bool takesRvalue(const LibraryCall &Call) {
  return Call.Callee.getNumParams() != 0 &&
         Call.Callee.getParamDecl(0)->getType()->isRValueReferenceType();
}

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

void constructDefault(FunctionBuilder &B, Operand Into, QualType T) {
  if (std::optional<Container> Box = containerOf(B, T)) {
    Box->Self = Into;
    return allocateElements(B, *Box, Null);
  }
  // Smart pointers start as null.
  if (isStandardClass(T, {"shared_ptr", "unique_ptr", "weak_ptr"}))
    return B.emit(
        {.Op = Opcode::Zero, .A = Into, .B = Operand::integer(B.bytes(T))});
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    for (const CXXConstructorDecl *Each : Class->ctors())
      if (Each->getNumParams() == 0 && Each->hasBody() && isFollowed(*Each)) {
        B.callWith(B.functionOperand(*Each), {Into});
        return;
      }
  B.copy(Into, {}, B.bytes(T));
}

Operand callUnmodelled(FunctionBuilder &B, const LibraryCall &Call,
                       llvm::ArrayRef<Operand> Reached) {
  flow::Call Site{.Callee = B.functionOperand(Call.Callee)};
  B.addArguments(Site, Call.Arguments);
  for (const Operand Each : Reached)
    Site.Arguments.push_back(B.objectArgument(Each, {}));
  return finishUnmodelled(B, Call, std::move(Site));
}

Operand finishUnmodelled(FunctionBuilder &B, const LibraryCall &Call,
                         flow::Call Site) {
  const QualType Result = Call.Callee.getReturnType();
  if (isAggregate(Result))
    Site.Arguments.push_back(B.objectArgument(Call.Result, Result));
  Site.Spelling = simpleName(&Call.Callee);
  const Operand Value = B.emitCall(
      std::move(Site), isAggregate(Result) ? flow::Type() : B.typeOf(Result));
  if (Call.Callee.isNoReturn())
    B.emit({.Op = Opcode::Stop});
  return Value;
}

void queueAccess(FunctionBuilder &B, llvm::StringRef Intrinsic, Operand Memory,
                 Operand Stream, llvm::StringRef Spelling) {
  B.emitCall(
      {.Callee = {flow::OperandKind::Function, B.Module.intrinsic(Intrinsic)},
       .Arguments = {B.objectArgument(Memory, {}),
                     B.objectArgument(Stream, {})},
       .Spelling = Spelling.str()},
      {});
}

Operand known(FunctionBuilder &B, Operand Value, Operand Otherwise) {
  if (!Value.isRegister())
    return Value.Kind == flow::OperandKind::Integer ? Value : Otherwise;
  return B.callIntrinsic(flow::intrinsic::Known, {Value, Otherwise},
                         flow::SizeType);
}

Operand certainly(FunctionBuilder &B, Operand Test) {
  return known(B, B.apply(Opcode::NotEqual, Test, Null), Null);
}

Operand certainlyEqual(FunctionBuilder &B, Operand One, Operand Other) {
  return known(B, B.apply(Opcode::Equal, One, Other), Null);
}

void either(FunctionBuilder &B, Operand Test, llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else) {
  const Label End = B.newLabel();
  B.when(Test, [&] {
    Then();
    B.jump(End);
  });
  Else();
  B.bind(End);
}

Operand select(FunctionBuilder &B, Operand Test, Operand IfTrue,
               Operand IfFalse) {
  if (Test.Kind == flow::OperandKind::Integer)
    return Test == Null ? IfFalse : IfTrue;
  const Operand Chosen = B.declare(flow::SizeType);
  B.move(Chosen, IfFalse);
  B.when(Test, [&] { B.move(Chosen, IfTrue); });
  return Chosen;
}

Operand loadWord(FunctionBuilder &B, Operand Object, int64_t Word,
                 flow::Type Ty) {
  return B.load(B.offset(Object, Operand::integer(Word * WordBytes)), Ty);
}

void storeWord(FunctionBuilder &B, Operand Object, int64_t Word, Operand Value,
               flow::Type Ty) {
  B.store(B.offset(Object, Operand::integer(Word * WordBytes)), Value, Ty);
}

Operand allocateRecord(FunctionBuilder &B, int64_t Bytes) {
  return B.callIntrinsic(
      flow::intrinsic::Allocate,
      {Bytes == None ? Operand() : Operand::integer(Bytes), OnHost},
      flow::PointerType);
}

Operand assumeSpace(FunctionBuilder &B, Operand Pointer, flow::Space Where,
                    flow::Type Ty) {
  return B.compute({.Op = Opcode::AssumeSpace,
                    .Ty = Ty,
                    .A = Pointer,
                    .Immediate = llvm::to_underlying(Where)});
}

void mayReuse(FunctionBuilder &B, Operand Old) {
  B.callIntrinsic(flow::intrinsic::Escape, {Old});
  B.callIntrinsic(flow::intrinsic::Forget, {Old});
  B.callIntrinsic(flow::intrinsic::Resize, {Old, {}});
}

void noteLayout(FunctionBuilder &B, Operand Start, Operand ElementBytes,
                std::array<Operand, 2> Extents,
                std::array<Operand, 2> Strides) {
  for (const size_t Outer : {0, 1})
    B.when(certainlyEqual(B, Strides[1 - Outer], True), [&] {
      B.callIntrinsic(flow::intrinsic::Rows,
                      {Start,
                       B.apply(Opcode::Mul, Strides[Outer], ElementBytes),
                       Extents[Outer],
                       B.apply(Opcode::Mul, Extents[1 - Outer], ElementBytes)});
    });
}

Operand noteStep(FunctionBuilder &B, Operand Start, Operand Count,
                 Operand Stride) {
  B.callIntrinsic(flow::intrinsic::Step, {Start, Stride, Count});
  return B.compute({.Op = Opcode::Mark,
                    .Ty = flow::PointerType,
                    .A = Start,
                    .Immediate = llvm::to_underlying(flow::Origin::Vector)});
}

Operand newOwnerCount(FunctionBuilder &B) {
  const Operand Count = allocateRecord(B, WordBytes);
  storeWord(B, Count, 0, True);
  return Count;
}

void addOwner(FunctionBuilder &B, Operand Count) {
  storeWord(B, Count, 0, B.apply(Opcode::Add, loadWord(B, Count, 0), True));
}

void dropOwner(FunctionBuilder &B, Operand Count, Operand Memory) {
  B.when(B.callIntrinsic(flow::intrinsic::Unshare, {Count}, flow::BoolType),
         [&] { B.callIntrinsic(flow::intrinsic::Release, {Memory}); });
}

} // namespace cublas_lint::frontend
