// std::shared_ptr is modelled as what it holds, and a record that its owners
// share. Unknown code that is given an owner makes the count unknown.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Models.h"

#include "clang/AST/DeclTemplate.h"

namespace cublas_lint::frontend {
using namespace clang;

namespace owners {
/// The words of the shared record. Deleter is called with Closure, unless that
/// is null, and then with Held; after it, Freed is freed.
enum Word : uint8_t { Count, Held, Deleter, Closure, Freed, Words };

static Operand at(Word Which) {
  return Operand::integer(int64_t{Which} * flow::PointerType.Bytes);
}
} // namespace owners

bool isSharedPointer(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return llvm::is_contained(
             {"shared_ptr", "__shared_ptr", "__shared_ptr_access"},
             simpleName(Class)) &&
         rootNamespace(*Class) == "std";
}

/// The operator() of a lambda or a functor, if there is just one.
static const CXXMethodDecl *callOperator(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition())
    return nullptr;
  return Class
      ->lookup(
          Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call))
      .find_first<CXXMethodDecl>();
}

static Operand newOwnership(FunctionBuilder &B, Operand Held, QualType T,
                            const Expr *Deleter) {
  const Operand Record =
      B.callIntrinsic(flow::intrinsic::Allocate,
                      {owners::at(owners::Words), OnHost}, flow::PointerType);
  const auto Set = [&](owners::Word Which, Operand To) {
    B.store(B.offset(Record, owners::at(Which)), To, flow::PointerType);
  };
  B.emit({.Op = Opcode::Zero, .A = Record, .B = owners::at(owners::Words)});
  Set(owners::Count, Operand::integer(1));
  Set(owners::Held, Held);
  const QualType How = Deleter ? Deleter->getType() : T;
  const CXXRecordDecl *Class = How->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      !Deleter && How.isDestructedType() && Class ? Class->getDestructor()
                                                  : nullptr;
  if (Deleter && !Class) {
    Set(owners::Deleter,
        How->isFunctionType() ? B.evaluate(Deleter) : B.value(Deleter));
  } else if (Deleter && callOperator(Class) &&
             How.isTriviallyCopyableType(B.Context)) {
    const Operand Closure = B.callIntrinsic(
        flow::intrinsic::Allocate, {Operand::integer(B.bytes(How)), OnHost},
        flow::PointerType);
    B.copy(Closure, B.evaluate(Deleter), B.bytes(How));
    Set(owners::Deleter, B.functionOperand(*callOperator(Class)));
    Set(owners::Closure, Closure);
  } else if (Deleter || (Destructor && isLibrary(*Destructor))) {
    for (const Operand Lost : {Held, Deleter ? B.evaluate(Deleter) : Operand()})
      B.callIntrinsic(flow::intrinsic::Escape, {Lost});
  } else {
    Set(owners::Deleter, Destructor ? B.functionOperand(*Destructor) : Null);
    Set(owners::Freed, Held);
  }
  return Record;
}

void dropOwnership(FunctionBuilder &B, Operand Owners) {
  const auto Get = [&](owners::Word Which) {
    return B.load(B.offset(Owners, owners::at(Which)), flow::PointerType);
  };

  B.when(B.callIntrinsic(flow::intrinsic::Unshare, {Owners}, flow::BoolType),
         [&] {
           B.when(Get(owners::Deleter), [&] {
             const Label End = B.newLabel();
             B.when(Get(owners::Closure), [&] {
               B.callWith(Get(owners::Deleter),
                          {Get(owners::Closure), Get(owners::Held)});
               B.jump(End);
             });
             B.callWith(Get(owners::Deleter), {Get(owners::Held)});
             B.bind(End);
           });
           B.callIntrinsic(flow::intrinsic::Release, {Get(owners::Freed)});
         });
}

std::optional<Operand> makeShared(FunctionBuilder &B, const LibraryCall &Call) {
  const QualType T =
      templateArgument(Call.Callee.getReturnType()->getAsCXXRecordDecl(), 0);
  if (T.isNull() || T->isArrayType())
    return std::nullopt;
  llvm::SmallVector<Operand> Arguments;
  for (const Expr *Each : Call.Arguments)
    Arguments.push_back(B.evaluate(Each));
  const Operand Memory = B.callIntrinsic(flow::intrinsic::Allocate,
                                         {Operand::integer(B.bytes(T)), OnHost},
                                         pointerTo(B.Context, T));
  constructLike(B, Call.Callee, Memory, T, Arguments);
  B.store(B.offset(Call.Result, SecondWord),
          newOwnership(B, Memory, T, nullptr), flow::PointerType);
  return givePointer(B, Call, Memory);
}

std::optional<Operand> modelSharedPointer(FunctionBuilder &B,
                                          const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const OverloadedOperatorKind Operator = Call.Callee.getOverloadedOperator();
  const QualType Result = Call.Callee.getReturnType();
  if (Name == "get" || Operator == OO_Arrow || Operator == OO_Star)
    return B.load(self(B, Call), B.typeOf(Result));
  if (Operator == OO_Subscript)
    return B.offset(B.load(self(B, Call), B.typeOf(Result)),
                    B.value(Call.Arguments[0]),
                    B.bytes(Result.getNonReferenceType()));
  if (isa<CXXConversionDecl>(Call.Callee))
    return B.apply(Opcode::NotEqual, B.load(self(B, Call), flow::PointerType),
                   Null, flow::PointerType);
  const Expr *Source = Call.Arguments.empty() ? nullptr : Call.Arguments[0];
  const bool IsRaw = !Source || Source->getType()->isPointerType() ||
                     Source->getType()->isNullPtrType();
  if ((Call.Object && Name != "reset" && Operator != OO_Equal) ||
      (IsRaw
           ? Call.Arguments.size() > 2
           : Call.Arguments.size() > 1 || !isSharedPointer(Source->getType())))
    return std::nullopt;

  const Operand Self = self(B, Call);
  Operand Held = Null;
  Operand Owners = Null;
  if (!IsRaw) {
    const Operand Other = B.evaluate(Source);
    Held = B.load(Other, flow::PointerType);
    Owners = B.load(B.offset(Other, SecondWord), flow::PointerType);
    if (Call.Callee.getParamDecl(0)->getType()->isRValueReferenceType())
      B.emit({.Op = Opcode::Zero,
              .A = Other,
              .B = Operand::integer(2 * WordBytes)});
    else
      B.store(Owners,
              B.apply(Opcode::Add, B.load(Owners, flow::SizeType),
                      Operand::integer(1)),
              flow::SizeType);
  } else if (Source && Source->getType()->isPointerType()) {
    Held = B.value(Source);
    Owners =
        newOwnership(B, Held, Source->getType()->getPointeeType(),
                     Call.Arguments.size() == 2 ? Call.Arguments[1] : nullptr);
  }
  if (Call.Object)
    dropOwnership(B, B.load(B.offset(Self, SecondWord), flow::PointerType));
  B.store(Self, Held, flow::PointerType);
  B.store(B.offset(Self, SecondWord), Owners, flow::PointerType);
  return Self;
}

} // namespace cublas_lint::frontend
