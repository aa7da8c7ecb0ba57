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
  return isStandardClass(T,
                         {"shared_ptr", "__shared_ptr", "__shared_ptr_access"});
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

/// Where the base that Matches lies in a T. Nothing if it is virtual, or
/// absent.
static std::optional<int64_t>
findBase(FunctionBuilder &B, QualType T,
         llvm::function_ref<bool(QualType)> Matches) {
  if (Matches(T))
    return 0;
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition())
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const std::optional<int64_t> Inner =
              Base.isVirtual() ? std::nullopt
                               : findBase(B, Base.getType(), Matches))
        return B.baseOffset(Class, Base) + *Inner;
  return std::nullopt;
}

static bool sharesFromThis(QualType T) {
  return isStandardClass(T, {"enable_shared_from_this"});
}

/// Held, a pointer to From, as a pointer to what the shared_ptr To holds.
static Operand toHeldType(FunctionBuilder &B, Operand Held, QualType From,
                          QualType To) {
  To = templateArgument(To->getAsCXXRecordDecl(), 0);
  if (!From->isRecordType() || !To->isRecordType())
    return Held;
  const std::optional<int64_t> Offset = findBase(B, From, [&](QualType Each) {
    return B.Context.hasSameUnqualifiedType(Each, To);
  });
  if (!Offset)
    B.callIntrinsic(flow::intrinsic::Escape, {Held});
  return B.offset(Held, Offset ? Operand::integer(*Offset) : Operand());
}

/// IsExact says that Held is a T, and not of a class derived from it.
static Operand newOwnership(FunctionBuilder &B, Operand Held, QualType T,
                            const Expr *Deleter, bool IsExact) {
  const Operand Record =
      B.callIntrinsic(flow::intrinsic::Allocate,
                      {owners::at(owners::Words), OnHost}, flow::PointerType);
  const auto Set = [&](owners::Word Which, Operand To) {
    B.store(B.offset(Record, owners::at(Which)), To, flow::PointerType);
  };
  B.emit({.Op = Opcode::Zero, .A = Record, .B = owners::at(owners::Words)});
  Set(owners::Count, Operand::integer(1));
  Set(owners::Held, Held);
  const CXXRecordDecl *Object = T->getAsCXXRecordDecl();
  if (const std::optional<int64_t> Base = findBase(B, T, sharesFromThis))
    storeWord(B, B.offset(Held, Operand::integer(*Base)), 1, Record,
              flow::PointerType);
  else if (Object && Object->hasDefinition() && Object->getNumVBases() != 0)
    Set(owners::Count, {});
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
  } else if (Deleter ||
             (Destructor && (isLibrary(*Destructor) ||
                             (Destructor->isVirtual() && !IsExact)))) {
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

/// The base has the shared record in its second word, as a shared_ptr does.
std::optional<Operand> modelSharedFromThis(FunctionBuilder &B,
                                           const LibraryCall &Call) {
  if (simpleName(&Call.Callee) != "shared_from_this")
    return std::nullopt;
  const Operand Self = self(B, Call);
  const Operand Owners = loadWord(B, Self, 1, flow::PointerType);
  addOwner(B, Owners);
  const std::optional<int64_t> Base =
      findBase(B, templateArgument(classOf(Call)->getAsCXXRecordDecl(), 0),
               sharesFromThis);
  storeWord(B, Call.Result, 1, Owners, flow::PointerType);
  return givePointer(
      B, Call, B.offset(Self, Base ? Operand::integer(-*Base) : Operand()));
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
          newOwnership(B, Memory, T, nullptr, /*IsExact=*/true),
          flow::PointerType);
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
    Held =
        toHeldType(B, B.load(Other, flow::PointerType),
                   templateArgument(Source->getType()->getAsCXXRecordDecl(), 0),
                   classOf(Call));
    Owners = B.load(B.offset(Other, SecondWord), flow::PointerType);
    if (takesRvalue(Call))
      B.emit({.Op = Opcode::Zero,
              .A = Other,
              .B = Operand::integer(2 * WordBytes)});
    else
      addOwner(B, Owners);
  } else if (Source && Source->getType()->isPointerType()) {
    Held = B.value(Source);
    Owners =
        newOwnership(B, Held, Source->getType()->getPointeeType(),
                     Call.Arguments.size() == 2 ? Call.Arguments[1] : nullptr,
                     isa<CXXNewExpr>(Source->IgnoreParens()));
    Held =
        toHeldType(B, Held, Source->getType()->getPointeeType(), classOf(Call));
  } else if (Call.Arguments.size() == 2) {
    // A null with a deleter is a way to run code at the end of a scope.
    Owners = newOwnership(B, Null, B.Context.VoidTy, Call.Arguments[1],
                          /*IsExact=*/false);
  }
  if (Call.Object)
    dropOwnership(B, B.load(B.offset(Self, SecondWord), flow::PointerType));
  B.store(Self, Held, flow::PointerType);
  B.store(B.offset(Self, SecondWord), Owners, flow::PointerType);
  return Self;
}

/// `lock()` and `expired()`, where the path proves the number of owners.
static Operand askWeakPointer(FunctionBuilder &B, const LibraryCall &Call) {
  const bool Locks = simpleName(&Call.Callee) == "lock";
  const Operand Self = self(B, Call);
  const Operand Owners = loadWord(B, Self, 1, flow::PointerType);
  const Operand Count = B.declare(flow::SizeType);
  either(
      B, certainlyEqual(B, Owners, Null), [&] { B.move(Count, Null); },
      [&] {
        B.move(Count, known(B, loadWord(B, Owners, owners::Count),
                            Operand::integer(-1)));
      });
  const Operand IsUnknown = B.apply(Opcode::Less, Count, Null);
  if (!Locks)
    return select(B, IsUnknown, {}, B.apply(Opcode::Equal, Count, Null));
  B.emit({.Op = Opcode::Zero,
          .A = Call.Result,
          .B = Operand::integer(2 * WordBytes)});
  either(
      B, IsUnknown,
      [&] {
        finishUnmodelled(
            B, Call,
            {.Callee = B.functionOperand(Call.Callee),
             .Arguments = {B.objectArgument(Self, classOf(Call), true)}});
      },
      [&] {
        B.when(Count, [&] {
          addOwner(B, Owners);
          B.copy(Call.Result, Self, 2 * WordBytes);
        });
      });
  return Call.Result;
}

/// It has the words of a shared_ptr, and is not counted as an owner.
std::optional<Operand> modelWeakPointer(FunctionBuilder &B,
                                        const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  if (Name == "lock" || Name == "expired")
    return askWeakPointer(B, Call);
  const Expr *Source = Call.Arguments.empty() ? nullptr : Call.Arguments[0];
  if ((Call.Object && Name != "reset" &&
       Call.Callee.getOverloadedOperator() != OO_Equal) ||
      (Source && !isSharedPointer(Source->getType()) &&
       !isStandardClass(Source->getType(), {"weak_ptr", "__weak_ptr"})))
    return std::nullopt;
  Operand Held = Null;
  Operand Owners = Null;
  if (Source) {
    const Operand Other = B.evaluate(Source);
    Held =
        toHeldType(B, B.load(Other, flow::PointerType),
                   templateArgument(Source->getType()->getAsCXXRecordDecl(), 0),
                   classOf(Call));
    Owners = loadWord(B, Other, 1, flow::PointerType);
    if (takesRvalue(Call))
      B.emit({.Op = Opcode::Zero,
              .A = Other,
              .B = Operand::integer(2 * WordBytes)});
  }
  const Operand Self = self(B, Call);
  storeWord(B, Self, 0, Held, flow::PointerType);
  storeWord(B, Self, 1, Owners, flow::PointerType);
  return Self;
}

} // namespace cublas_lint::frontend
