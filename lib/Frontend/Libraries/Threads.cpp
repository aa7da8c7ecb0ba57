// std::thread, std::jthread and std::async, and atomic integers.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Models.h"
#include "Frontend/Libraries/PragmaPlaces.h"

#include "llvm/ADT/SetVector.h"

namespace cublas_lint::frontend {
using namespace clang;

static bool isSynchronization(const FunctionDecl &Callee) {
  const std::string Name = qualifiedName(Callee);
  return llvm::any_of(
      std::initializer_list<llvm::StringRef>{
          "atomic", "barrier", "condition_variable", "future", "latch", "lock",
          "mutex", "sem_", "semaphore", "sleep", "thread", "read", "recv",
          "poll", "select"},
      [&](llvm::StringRef Part) {
        return llvm::StringRef(Name).contains(Part);
      });
}

/// Whether the thread can run to its end as soon as it starts. It cannot if it
/// waits for another, or if that is not known.
static bool runsByItself(const FunctionDecl &Start) {
  llvm::SmallSetVector<const FunctionDecl *, 8> Functions;
  Functions.insert(&Start);
  for (size_t Next = 0; Next != Functions.size(); ++Next) {
    const FunctionDecl &Function = *Functions[Next];
    if (isLibrary(Function) ? isSynchronization(Function)
                            : !Function.hasBody() && !Function.isTrivial() &&
                                  !isDeviceOnly(Function))
      return false;
    if (isLibrary(Function) || isDeviceOnly(Function))
      continue;
    for (llvm::SmallVector<const Stmt *> Work{Function.getBody()};
         !Work.empty();) {
      const Stmt *Node = withoutDirectives(Work.pop_back_val());
      if (!Node)
        continue;
      const auto *Reference = dyn_cast<DeclRefExpr>(Node);
      const auto *Variable =
          Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
      const auto *Call = dyn_cast<CallExpr>(Node);
      const auto *Method =
          Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee())
               : nullptr;
      // The engine has one copy of a thread-local variable, the starter's.
      if (isa<AtomicExpr>(Node) ||
          (Variable && Variable->getTLSKind() != VarDecl::TLS_None) ||
          (isa<Expr>(Node) &&
           cast<Expr>(Node)->getType().isVolatileQualified()) ||
          (Call && !Call->getDirectCallee()) ||
          (Method && Method->isVirtual() && !isLibrary(*Method)))
        return false;
      if (Call)
        Functions.insert(Call->getDirectCallee());
      else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node))
        Functions.insert(Construct->getConstructor());
      llvm::append_range(Work, Node->children());
    }
  }
  return true;
}

/// The lambda or the function that E names.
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
  const auto *Function =
      Reference ? dyn_cast<FunctionDecl>(Reference->getDecl()) : nullptr;
  return isa_and_nonnull<CXXMethodDecl>(Function) ? nullptr : Function;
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

/// The thread's code runs on a path of its own, which ends with it. The starter
/// goes on as after an unknown call, since it cannot know how far that has
/// come.
std::optional<Operand> startThread(FunctionBuilder &B,
                                   const LibraryCall &Call) {
  const size_t First =
      !Call.Arguments.empty() && Call.Arguments[0]->getType()->isEnumeralType();
  const FunctionDecl *Function = Call.Arguments.size() > First
                                     ? threadFunction(Call.Arguments[First])
                                     : nullptr;
  if (!Function ||
      Function->getNumParams() != Call.Arguments.size() - First - 1 ||
      isAggregate(Function->getReturnType()) || !runsByItself(*Function))
    return std::nullopt;
  flow::Call Start{.Callee = B.functionOperand(Call.Callee)};
  if (isa<CXXConstructorDecl>(Call.Callee))
    Start.Arguments.push_back(B.objectArgument(Call.Result, classOf(Call)));
  const size_t Position = Start.Arguments.size() + First;
  B.addArguments(Start, Call.Arguments);
  // A deferred task does not run here.
  const bool IsAsynchronous = First == 0 ? isa<CXXConstructorDecl>(Call.Callee)
                                         : B.literal(Call.Arguments[0]) == True;
  B.when(IsAsynchronous
             ? B.callIntrinsic(flow::intrinsic::EitherWay, {}, flow::BoolType)
             : Null,
         [&] {
           flow::Call Run{.Callee = B.functionOperand(*Function),
                          .Spelling = isa<CXXMethodDecl>(Function)
                                          ? "lambda"
                                          : simpleName(Function).str()};
           if (isa<CXXMethodDecl>(Function))
             Run.Arguments.push_back(Start.Arguments[Position]);
           for (const auto [Given, Written, Parameter] :
                llvm::zip(llvm::drop_begin(Start.Arguments, Position + 1),
                          Call.Arguments.drop_front(First + 1),
                          Function->parameters()))
             Run.Arguments.push_back(
                 {.Value = passToThread(B, Given.Value, Written->getType(),
                                        Parameter->getType()),
                  .Where = Given.Where,
                  .Ty = B.typeOf(Parameter->getType()),
                  .Text = Given.Text});
           B.callIntrinsic(flow::intrinsic::NewThread, {});
           B.emit({.Op = Opcode::Discard,
                   .A = B.emitCall(std::move(Run),
                                   B.typeOf(Function->getReturnType()))});
           B.emit({.Op = Opcode::Stop});
         });
  Start.PassesCallback = true;
  return finishUnmodelled(B, Call, std::move(Start));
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

} // namespace cublas_lint::frontend
