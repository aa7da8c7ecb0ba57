// std::thread, std::jthread, std::async and pthread_create, and atomic
// integers.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Models.h"
#include "Frontend/Libraries/ThreadBodies.h"

namespace cublas_lint::frontend {
using namespace clang;

/// The lambda, function or method that E names.
static const FunctionDecl *threadFunction(const Expr *E) {
  if (const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl())
    return Class->isLambda() && !Class->isGenericLambda()
               ? Class->getLambdaCallOperator()
               : nullptr;
  E = E->IgnoreImplicit()->IgnoreParens();
  if (const auto *Address = dyn_cast<UnaryOperator>(E);
      Address && Address->getOpcode() == UO_AddrOf)
    E = Address->getSubExpr();
  const auto *Reference = dyn_cast<DeclRefExpr>(E);
  return Reference ? dyn_cast<FunctionDecl>(Reference->getDecl()) : nullptr;
}

/// What a parameter of type Wanted gets for the argument at Address.
static Operand passToThread(FunctionBuilder &B, Operand Address, QualType Given,
                            QualType Wanted) {
  if (isStandardClass(Given, {"reference_wrapper"})) {
    Address = B.load(Address, flow::PointerType);
    Given = templateArgument(Given->getAsCXXRecordDecl(), 0);
  }
  if (Wanted->isReferenceType() || isAggregate(Wanted))
    return B.Context.hasSameUnqualifiedType(Given, Wanted.getNonReferenceType())
               ? Address
               : Operand();
  if (Given->isArrayType())
    return Address;
  return isAggregate(Given)
             ? Operand()
             : B.convert(B.load(Address, B.typeOf(Given)), Given, Wanted);
}

/// Emits a call that runs on a new thread.
static void runOnThread(FunctionBuilder &B, flow::Call Run, QualType Result) {
  using flow::intrinsic::Sharing;
  B.callIntrinsic(flow::intrinsic::BeginThreads,
                  {Operand::integer(llvm::to_underlying(Sharing::NewThread))});
  B.emit({.Op = Opcode::Discard,
          .A = B.emitCall(std::move(Run), B.typeOf(Result))});
  B.callIntrinsic(flow::intrinsic::EndThreads, {});
}

/// The engine has one copy of each thread-local variable. While Run runs, it
/// starts afresh as the new thread's, and is destroyed at the end.
static void withOwnCopies(FunctionBuilder &B,
                          llvm::ArrayRef<const VarDecl *> ThreadLocals,
                          llvm::function_ref<void()> Run) {
  if (ThreadLocals.empty())
    return Run();
  const VarDecl &Variable = *ThreadLocals.front();
  const QualType T = Variable.getType();
  const Operand Address = B.compute(
      {.Op = Opcode::GlobalAddress, .Index = B.Module.global(Variable)});
  const Operand Guard = B.compute(
      {.Op = Opcode::GlobalAddress, .Index = B.Module.guard(Variable)});
  const Operand Kept = B.slotFor(T);
  const Operand WasMade = B.load(Guard, flow::BoolType);
  B.copy(Kept, Address, B.bytes(T));
  B.store(Guard, Null, flow::BoolType);
  withOwnCopies(B, ThreadLocals.drop_front(), Run);
  B.when(B.load(Guard, flow::BoolType), [&] { B.destroy(Address, T); });
  B.copy(Address, Kept, B.bytes(T));
  B.store(Guard, WasMade, flow::BoolType);
}

namespace {

/// What a std::thread is given: a function, then perhaps an object, then the
/// function's arguments.
class ThreadStart {
public:
  ThreadStart(FunctionBuilder &B, llvm::ArrayRef<const Expr *> Written,
              bool IsAwaited)
      : B(B), Written(Written), IsAwaited(IsAwaited) {
    if (Written.empty() || !(Function = threadFunction(Written.front())))
      return;
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    IsLambda = Written.front()->getType()->isRecordType();
    First += Method && Method->isInstance() && !IsLambda;
    if (Written.size() != First + Function->getNumParams() ||
        isAggregate(Function->getReturnType()) ||
        (First == 2 && (Method->isVirtual() ||
                        Written[1]->getType()->getPointeeCXXRecordDecl() !=
                            Method->getParent())))
      return;
    // The thread's copy of an object is not the starter's.
    this->IsAwaited &=
        llvm::none_of(Written.drop_front(First), [](const Expr *Each) {
          return Each->getType()->isRecordType() &&
                 !isStandardClass(Each->getType(), {"reference_wrapper"});
        });
    Body = inspectThread(*Function);
    if (Body && !Body->ThreadLocals.empty() && !this->IsAwaited)
      Body.reset();
  }

  bool canRun() const { return Body.has_value(); }

  /// Addresses are those of the Written arguments.
  void run(llvm::ArrayRef<Operand> Addresses) const {
    flow::Call Run{.Callee = B.functionOperand(*Function),
                   .Spelling = IsLambda ? "lambda" : simpleName(Function).str(),
                   .RunsOn =
                       IsAwaited ? flow::Thread::Awaited : flow::Thread::New};
    if (IsLambda)
      Run.Arguments.push_back(
          B.objectArgument(Addresses[0], Written[0]->getType()));
    else if (First == 2)
      Run.Arguments.push_back({.Value = B.load(Addresses[1], flow::PointerType),
                               .Ty = flow::PointerType});
    for (const auto [Address, Given, Parameter] :
         llvm::zip(Addresses.drop_front(First), Written.drop_front(First),
                   Function->parameters()))
      Run.Arguments.push_back(B.describeArgument(
          passToThread(B, Address, Given->getType(), Parameter->getType()),
          Given, Parameter->getType().getNonReferenceType(),
          Parameter->getType()->isReferenceType()));
    withOwnCopies(B, Body->ThreadLocals, [&] {
      runOnThread(B, std::move(Run), Function->getReturnType());
    });
    // What the thread has copied or taken over outlives the starter's object.
    for (const auto [Address, Given] : llvm::zip(Addresses, Written))
      if (Given->getType().isDestructedType() && !IsAwaited) {
        B.callIntrinsic(flow::intrinsic::Escape, {Address});
        B.callIntrinsic(flow::intrinsic::Forget, {Address});
      }
  }

private:
  FunctionBuilder &B;
  llvm::ArrayRef<const Expr *> Written;
  bool IsAwaited, IsLambda = false;
  size_t First = 1; ///< The position of the function's own first argument.
  const FunctionDecl *Function = nullptr;
  std::optional<ThreadBody> Body;
};

} // namespace

std::optional<Operand> startThread(FunctionBuilder &B,
                                   const LibraryCall &Call) {
  const bool IsTask = !isa<CXXConstructorDecl>(Call.Callee);
  // A deferred task does not run here.
  if (Call.Arguments.empty() ||
      (IsTask && (!Call.Arguments[0]->getType()->isEnumeralType() ||
                  B.literal(Call.Arguments[0]) != True)))
    return std::nullopt;
  const llvm::ArrayRef<const Expr *> Written =
      Call.Arguments.drop_front(IsTask);
  const ThreadStart Start(
      B, Written,
      !Written.empty() && B.Lowering &&
          isJoinedAtOnce(*B.Lowering->getBody(), *Written.front()));
  if (!Start.canRun())
    return std::nullopt;
  llvm::SmallVector<Operand> Addresses;
  for (const Expr *Each : Written)
    Addresses.push_back(B.evaluate(Each));
  Start.run(Addresses);
  B.copy(Call.Result, {},
         B.bytes(IsTask ? Call.Callee.getReturnType() : classOf(Call)));
  return Call.Result;
}

bool emplaceThread(FunctionBuilder &B, QualType Element,
                   llvm::ArrayRef<const Expr *> Written,
                   llvm::ArrayRef<Operand> Addresses) {
  if (!isStandardClass(Element, {"thread", "jthread"}))
    return false;
  const ThreadStart Start(B, Written, /*IsAwaited=*/false);
  if (Start.canRun())
    Start.run(Addresses);
  return Start.canRun();
}

std::optional<Operand> modelPosixThread(FunctionBuilder &B,
                                        const LibraryCall &Call) {
  if (B.Lowering && Call.Arguments.size() == 1 &&
      leavesThreadFunction(Call.Callee, *B.Lowering)) {
    B.returnValue(B.value(Call.Arguments[0]));
    return Operand();
  }
  const FunctionDecl *Function =
      simpleName(&Call.Callee) == "pthread_create" && Call.Arguments.size() == 4
          ? threadFunction(Call.Arguments[2])
          : nullptr;
  const std::optional<ThreadBody> Body =
      Function && !isa<CXXMethodDecl>(Function) && Function->getNumParams() == 1
          ? inspectThread(*Function)
          : std::nullopt;
  if (!Body || !Body->ThreadLocals.empty())
    return std::nullopt;
  B.store(B.value(Call.Arguments[0]), {}, flow::SizeType);
  B.evaluate(Call.Arguments[1]);
  runOnThread(B,
              {.Callee = B.functionOperand(*Function),
               .Arguments = {B.argument(Call.Arguments[3], false)},
               .Spelling = simpleName(Function).str(),
               .RunsOn = flow::Thread::New},
              Function->getReturnType());
  return Null;
}

/// An atomic integer is counted like a plain one, as reference counts need.
/// Once another thread may have it, unknown calls forget its value.
std::optional<Operand> modelAtomic(FunctionBuilder &B,
                                   const LibraryCall &Call) {
  const QualType T = templateArgument(classOf(Call)->getAsCXXRecordDecl(), 0);
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const OverloadedOperatorKind Operator = Call.Callee.getOverloadedOperator();
  const bool Steps = Operator == OO_PlusPlus || Operator == OO_MinusMinus;
  const bool Adds = Name == "fetch_add" || Operator == OO_PlusEqual ||
                    Operator == OO_PlusPlus;
  const bool Subtracts = Name == "fetch_sub" || Operator == OO_MinusEqual ||
                         Operator == OO_MinusMinus;
  const bool Sets = (!Call.Object || Name == "store" || Operator == OO_Equal) &&
                    !Call.Arguments.empty();
  if (T.isNull() || !T->isIntegerType() || !(Adds || Subtracts || Sets))
    return std::nullopt;
  const Operand Self = self(B, Call);
  const Operand Amount = Steps ? True : B.value(Call.Arguments[0]);
  const Operand Old = Sets ? Operand() : B.load(Self, B.typeOf(T));
  const Operand New = Sets ? Amount
                           : B.apply(Adds ? Opcode::Add : Opcode::Sub, Old,
                                     Amount, B.typeOf(T));
  B.store(Self, New, B.typeOf(T));
  return Name.starts_with("fetch_") || (Steps && !Call.Arguments.empty()) ? Old
                                                                          : New;
}

void noteMovedFuture(FunctionBuilder &B, Operand Address, QualType T) {
  if (isStandardClass(T, {"future"}))
    B.store(Address, Null, flow::PointerType);
}

bool destroyFuture(FunctionBuilder &B, Operand Address, QualType T) {
  if (!isStandardClass(T, {"future"}))
    return false;
  const Operand IsEmpty = certainlyEqual(
      B,
      B.apply(Opcode::NotEqual, B.load(Address, flow::PointerType), Null,
              flow::PointerType),
      Null);
  B.when(B.apply(Opcode::Equal, IsEmpty, Null),
         [&] { B.callDestructor(Address, T); });
  return true;
}

} // namespace cublas_lint::frontend
