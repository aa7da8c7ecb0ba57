// std::shared_ptr is modelled as what it holds, and a record that its owners
// share. Unknown code that is given an owner makes the count unknown.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Lower/FunctionBuilder.h"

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

constexpr Operand NoPointer{flow::OperandKind::Integer, 0};
constexpr Operand OwnersOffset{flow::OperandKind::Integer,
                               flow::PointerType.Bytes};
constexpr Operand OnHost{flow::OperandKind::Integer,
                         llvm::to_underlying(flow::Space::Host)};

bool FunctionBuilder::isSharedPointer(QualType T) {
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

Operand FunctionBuilder::newOwnership(Operand Held, QualType T,
                                      const Expr *Deleter) {
  const Operand Record =
      callIntrinsic(flow::intrinsic::Allocate,
                    {owners::at(owners::Words), OnHost}, flow::PointerType);
  const auto Set = [&](owners::Word Which, Operand To) {
    store(offset(Record, owners::at(Which)), To, flow::PointerType);
  };
  emit({.Op = Opcode::Zero, .A = Record, .B = owners::at(owners::Words)});
  Set(owners::Count, Operand::integer(1));
  Set(owners::Held, Held);
  const QualType How = Deleter ? Deleter->getType() : T;
  const CXXRecordDecl *Class = How->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      !Deleter && How.isDestructedType() && Class ? Class->getDestructor()
                                                  : nullptr;
  if (Deleter && !Class) {
    Set(owners::Deleter,
        How->isFunctionType() ? evaluate(Deleter) : value(Deleter));
  } else if (Deleter && callOperator(Class) &&
             How.isTriviallyCopyableType(Context)) {
    const Operand Closure = callIntrinsic(
        flow::intrinsic::Allocate, {Operand::integer(bytes(How)), OnHost},
        flow::PointerType);
    copy(Closure, evaluate(Deleter), bytes(How));
    Set(owners::Deleter, functionOperand(*callOperator(Class)));
    Set(owners::Closure, Closure);
  } else if (Deleter || (Destructor && isLibrary(*Destructor))) {
    for (const Operand Lost : {Held, Deleter ? evaluate(Deleter) : Operand()})
      callIntrinsic(flow::intrinsic::Escape, {Lost});
  } else {
    Set(owners::Deleter, Destructor ? functionOperand(*Destructor) : NoPointer);
    Set(owners::Freed, Held);
  }
  return Record;
}

void FunctionBuilder::dropOwnership(Operand Owners) {
  const auto Get = [&](owners::Word Which) {
    return load(offset(Owners, owners::at(Which)), flow::PointerType);
  };

  when(callIntrinsic(flow::intrinsic::Unshare, {Owners}, flow::BoolType), [&] {
    when(Get(owners::Deleter), [&] {
      const Label End = newLabel();
      when(Get(owners::Closure), [&] {
        callWith(Get(owners::Deleter),
                 {Get(owners::Closure), Get(owners::Held)});
        jump(End);
      });
      callWith(Get(owners::Deleter), {Get(owners::Held)});
      bind(End);
    });
    callIntrinsic(flow::intrinsic::Release, {Get(owners::Freed)});
  });
}

std::optional<Operand> FunctionBuilder::makeShared(const LibraryCall &Call) {
  const QualType T =
      templateArgument(Call.Callee.getReturnType()->getAsCXXRecordDecl(), 0);
  if (T.isNull() || T->isArrayType())
    return std::nullopt;
  llvm::SmallVector<Operand> Arguments;
  for (const Expr *Each : Call.Arguments)
    Arguments.push_back(evaluate(Each));
  const Operand Memory = callIntrinsic(flow::intrinsic::Allocate,
                                       {Operand::integer(bytes(T)), OnHost},
                                       pointerTo(Context, T));
  constructLike(Call.Callee, Memory, T, Arguments);
  store(offset(Call.Result, OwnersOffset), newOwnership(Memory, T, nullptr),
        flow::PointerType);
  return givePointer(Call, Memory);
}

std::optional<Operand>
FunctionBuilder::modelSharedPointer(const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const OverloadedOperatorKind Operator = Call.Callee.getOverloadedOperator();
  const QualType Result = Call.Callee.getReturnType();
  if (Name == "get" || Operator == OO_Arrow || Operator == OO_Star)
    return load(self(Call), typeOf(Result));
  if (Operator == OO_Subscript)
    return offset(load(self(Call), typeOf(Result)), value(Call.Arguments[0]),
                  bytes(Result.getNonReferenceType()));
  if (isa<CXXConversionDecl>(Call.Callee))
    return apply(Opcode::NotEqual, load(self(Call), flow::PointerType),
                 NoPointer, flow::PointerType);
  const Expr *Source = Call.Arguments.empty() ? nullptr : Call.Arguments[0];
  const bool IsRaw = !Source || Source->getType()->isPointerType() ||
                     Source->getType()->isNullPtrType();
  if ((Call.Object && Name != "reset" && Operator != OO_Equal) ||
      (IsRaw
           ? Call.Arguments.size() > 2
           : Call.Arguments.size() > 1 || !isSharedPointer(Source->getType())))
    return std::nullopt;

  const Operand Self = self(Call);
  Operand Held = NoPointer;
  Operand Owners = NoPointer;
  if (!IsRaw) {
    const Operand Other = evaluate(Source);
    Held = load(Other, flow::PointerType);
    Owners = load(offset(Other, OwnersOffset), flow::PointerType);
    if (Call.Callee.getParamDecl(0)->getType()->isRValueReferenceType())
      emit({.Op = Opcode::Zero,
            .A = Other,
            .B = Operand::integer(2 * OwnersOffset.Value)});
    else
      store(
          Owners,
          apply(Opcode::Add, load(Owners, flow::SizeType), Operand::integer(1)),
          flow::SizeType);
  } else if (Source && Source->getType()->isPointerType()) {
    Held = value(Source);
    Owners =
        newOwnership(Held, Source->getType()->getPointeeType(),
                     Call.Arguments.size() == 2 ? Call.Arguments[1] : nullptr);
  }
  if (Call.Object)
    dropOwnership(load(offset(Self, OwnersOffset), flow::PointerType));
  store(Self, Held, flow::PointerType);
  store(offset(Self, OwnersOffset), Owners, flow::PointerType);
  return Self;
}

} // namespace cublas_lint::frontend
