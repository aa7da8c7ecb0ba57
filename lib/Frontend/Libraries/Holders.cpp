// Library classes that hold what they are given: maps, std::function, Thrust's
// pointers, and half-precision and complex numbers.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Lower/FunctionBuilder.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/DJB.h"

namespace cublas_lint::frontend {
using namespace clang;

constexpr Operand Null{flow::OperandKind::Integer, 0};
constexpr Operand SecondWord{flow::OperandKind::Integer,
                             flow::PointerType.Bytes};

/// Thrust's pointers, references and plain iterators are one raw pointer each.
static bool isThrustPointer(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || rootNamespace(*Class) != "thrust")
    return false;
  if (simpleName(Class) == "iterator_adaptor" ||
      simpleName(Class) == "iterator_facade")
    return isThrustPointer(templateArgument(Class, 0));
  return llvm::is_contained({"device_ptr", "pointer", "device_reference",
                             "reference", "tagged_reference",
                             "normal_iterator"},
                            simpleName(Class));
}

static QualType pointeeOfThrustPointer(QualType T) {
  while (!T.isNull() && isThrustPointer(T))
    T = templateArgument(T->getAsCXXRecordDecl(), 0);
  return T;
}

Operand FunctionBuilder::self(const LibraryCall &Call) {
  return Call.Object ? evaluate(Call.Object) : Call.Result;
}

Operand FunctionBuilder::scalarArgument(const Expr *E) {
  return isAggregate(E->getType()) ? evaluate(E) : value(E);
}

Operand FunctionBuilder::givePointer(const LibraryCall &Call, Operand Pointer) {
  if (isAggregate(Call.Callee.getReturnType()))
    store(Call.Result, Pointer, flow::PointerType);
  return Pointer;
}

/// The first word is the function, and the second a lambda's closure or null.
std::optional<Operand> FunctionBuilder::modelFunction(const LibraryCall &Call) {
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Call.Callee).getParent();
  const QualType Signature = templateArgument(Class, 0);
  const QualType Result = Call.Callee.getReturnType();
  if (Call.Callee.getOverloadedOperator() == OO_Call) {
    const Operand Self = self(Call);
    flow::Call Plain{.Callee = load(Self, flow::PointerType),
                     .PassesCallback = true};
    addArguments(Plain, Call.Arguments);
    if (isAggregate(Result))
      Plain.Arguments.push_back(objectArgument(Call.Result, Result));
    Plain.HasStatusType = isCublasStatus(Result);
    const Operand Closure = load(offset(Self, SecondWord), flow::PointerType);
    flow::Call Bound = Plain;
    Bound.Arguments.insert(Bound.Arguments.begin(),
                           objectArgument(Closure, {}));
    const Operand Value = declare(typeOf(Result));
    const Label End = newLabel();
    when(Closure, [&] {
      move(Value, emitCall(std::move(Bound), typeOf(Result)));
      jump(End);
    });
    move(Value, emitCall(std::move(Plain), typeOf(Result)));
    bind(End);
    return Value;
  }
  if (Call.Arguments.size() != 1 ||
      (!isa<CXXConstructorDecl>(Call.Callee) &&
       Call.Callee.getOverloadedOperator() != OO_Equal))
    return std::nullopt;
  const Expr *Source = Call.Arguments[0];
  const CXXRecordDecl *Given = Source->getType()->getAsCXXRecordDecl();
  const auto Fits = [&](QualType Function) {
    const auto *Theirs = Function->getAs<FunctionProtoType>();
    const auto *Ours = Signature->getAs<FunctionProtoType>();
    const auto Same = [&](QualType A, QualType B) {
      return Context.hasSameUnqualifiedType(A, B);
    };
    return Theirs && Ours &&
           Same(Theirs->getReturnType(), Ours->getReturnType()) &&
           llvm::equal(Theirs->param_types(), Ours->param_types(), Same);
  };
  const bool IsLambda = Given && Given->isLambda() &&
                        !Given->isGenericLambda() &&
                        Fits(Given->getLambdaCallOperator()->getType());
  const bool IsFunction = Fits(Source->getType()->isPointerType()
                                   ? Source->getType()->getPointeeType()
                                   : Source->getType());
  if (Given != Class && !IsLambda && !IsFunction)
    return std::nullopt;
  const Operand Self = self(Call);
  const Operand Value =
      Source->getType()->isPointerType() ? value(Source) : evaluate(Source);
  if (Given == Class) {
    copy(Self, Value, 2 * SecondWord.Value);
    return Self;
  }
  Operand Closure = Null;
  if (IsLambda) {
    Closure = callIntrinsic(
        flow::intrinsic::Allocate,
        {Operand::integer(bytes(Source->getType())),
         Operand::integer(llvm::to_underlying(flow::Space::Host))},
        flow::PointerType);
    // Owners that it captured would need their copy constructors.
    const bool IsPlain = Source->getType().isTriviallyCopyableType(Context);
    copy(Closure, IsPlain ? Value : Operand(), bytes(Source->getType()));
    if (!IsPlain)
      return std::nullopt;
  }
  store(Self,
        IsLambda ? functionOperand(*Given->getLambdaCallOperator()) : Value,
        flow::PointerType);
  store(offset(Self, SecondWord), Closure, flow::PointerType);
  return Self;
}

std::optional<Operand>
FunctionBuilder::modelThrustPointer(const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const OverloadedOperatorKind Operator = Call.Callee.getOverloadedOperator();
  ExprList Rest = Call.Arguments;
  if (!Call.Object && Rest.empty())
    return std::nullopt;
  const Expr *Subject = Call.Object ? Call.Object : Rest.consume_front();
  const QualType Held = Call.Object && Subject->getType()->isPointerType()
                            ? Subject->getType()->getPointeeType()
                            : Subject->getType();
  const bool IsRaw = Held->isPointerType();
  const bool IsConstructor =
      isa<CXXConstructorDecl>(Call.Callee) &&
      isThrustPointer(Call.Callee.getASTContext().getCanonicalTagType(
          cast<CXXMethodDecl>(Call.Callee).getParent()));
  const bool Converts =
      Rest.empty() &&
      (IsConstructor ||
       llvm::is_contained({"raw_pointer_cast", "device_pointer_cast", "get"},
                          Name) ||
       Operator == OO_Amp || Operator == OO_Star);
  const bool Moves =
      Rest.size() == 1 && Rest[0]->getType()->isIntegerType() &&
      llvm::is_contained({OO_Plus, OO_Minus, OO_Subscript}, Operator);
  if ((!IsRaw && !isThrustPointer(Held)) || (!Converts && !Moves))
    return std::nullopt;
  const QualType Element =
      IsRaw ? Held->getPointeeType() : pointeeOfThrustPointer(Held);
  if (Element.isNull() || Element->isPointerType())
    return std::nullopt;
  Operand Pointer = IsRaw
                        ? value(Subject)
                        : load(evaluate(Subject), pointerTo(Context, Element));
  if (Moves)
    Pointer = arithmetic(Operator == OO_Minus ? BO_Sub : BO_Add, Pointer,
                         Context.getPointerType(Element), value(Rest[0]),
                         Context.LongTy, Context.getPointerType(Element));
  if (IsConstructor)
    store(Call.Result, Pointer, flow::PointerType);
  return givePointer(Call, Pointer);
}

/// Keeps the parts of a scalar, so that a beta of zero is still known as one.
std::optional<Operand> FunctionBuilder::modelNumber(const LibraryCall &Call) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Call.Callee);
  const QualType T = Constructor
                         ? Context.getCanonicalTagType(Constructor->getParent())
                         : Call.Callee.getReturnType();
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const bool Builds = Constructor || Name.starts_with("make_") ||
                      Name.starts_with("__float2") ||
                      Name.starts_with("__double2");
  if (!Builds || !T->isRecordType() ||
      elementType(Context, T) == api::Untyped ||
      simpleName(T->getAsRecordDecl()) == "array" || Call.Arguments.empty() ||
      !llvm::all_of(Call.Arguments, [](const Expr *Part) {
        return Part->getType()->isRealType();
      }))
    return std::nullopt;
  const flow::Type Part{flow::TypeKind::Real,
                        static_cast<uint8_t>(bytes(T) / Call.Arguments.size())};
  for (const auto [Index, Each] : llvm::enumerate(Call.Arguments))
    store(offset(Call.Result,
                 Operand::integer(static_cast<int64_t>(Index) * Part.Bytes)),
          convert(value(Each), Each->getType(), Context.DoubleTy), Part);
  return Call.Result;
}

std::optional<Operand> FunctionBuilder::callOnce(const LibraryCall &Call) {
  const CXXRecordDecl *Lambda =
      Call.Arguments.size() == 2
          ? Call.Arguments[1]->getType()->getAsCXXRecordDecl()
          : nullptr;
  if (!Lambda || !Lambda->isLambda() || Lambda->isGenericLambda() ||
      isAggregate(Lambda->getLambdaCallOperator()->getReturnType()))
    return std::nullopt;
  const Operand Flag = evaluate(Call.Arguments[0]);
  const Operand Closure = evaluate(Call.Arguments[1]);
  when(apply(Opcode::Equal, load(Flag, flow::BoolType), Null), [&] {
    store(Flag, Operand::integer(1), flow::BoolType);
    callWith(functionOperand(*Lambda->getLambdaCallOperator()), {Closure});
  });
  return Operand();
}

/// A map of plain values is a zeroed table, in which a number or the text of a
/// literal picks an entry. Any other use is an unknown call, which forgets it.
std::optional<Operand> FunctionBuilder::modelMap(const LibraryCall &Call) {
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Call.Callee).getParent();
  const QualType Mapped = templateArgument(Class, 1);
  if (Mapped.isNull() || !Mapped.isTrivialType(Context))
    return std::nullopt;
  if (!Call.Object && Call.Arguments.empty()) {
    const Operand Table = callIntrinsic(
        flow::intrinsic::Allocate,
        {{}, Operand::integer(llvm::to_underlying(flow::Space::Host))},
        flow::PointerType);
    emit({.Op = Opcode::Zero, .A = Table});
    store(Call.Result, Table, flow::PointerType);
    return Call.Result;
  }
  if (Call.Callee.getOverloadedOperator() != OO_Subscript &&
      simpleName(&Call.Callee) != "at")
    return std::nullopt;
  const Operand Table = load(self(Call), flow::PointerType);
  const auto *Text =
      dyn_cast<StringLiteral>(Call.Arguments[0]->IgnoreUnlessSpelledInSource());
  Operand Key = scalarArgument(Call.Arguments[0]);
  if (Text)
    Key = Operand::integer(llvm::djbHash(Text->getBytes()));
  return callIntrinsic(flow::intrinsic::Entry,
                       {Table, Key, Operand::integer(bytes(Mapped))},
                       pointerTo(Context, Mapped));
}

std::optional<Operand> FunctionBuilder::modelLibrary(const LibraryCall &Call) {
  if (!isLibrary(Call.Callee))
    return std::nullopt;
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const llvm::StringRef Library = rootNamespace(Call.Callee);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
      Method && Method->isInstance()) {
    const QualType Class = Context.getCanonicalTagType(Method->getParent());
    if (const std::optional<Container> Box = containerOf(Class))
      return modelContainer(Call, *Box);
    if (Library == "std" &&
        (simpleName(Method->getParent()) == "map" ||
         simpleName(Method->getParent()) == "unordered_map"))
      return modelMap(Call);
    if (Library == "std" && simpleName(Method->getParent()) == "once_flag" &&
        !Call.Object) {
      store(Call.Result, Null, flow::BoolType);
      return Call.Result;
    }
    if (isSharedPointer(Class))
      return modelSharedPointer(Call);
    if (Library == "std" && simpleName(Method->getParent()) == "function")
      return modelFunction(Call);
  }
  if (Library == "thrust")
    if (const std::optional<Operand> Pointer = modelThrustPointer(Call))
      return Pointer;
  std::optional<Container> Box =
      Call.Arguments.empty() || Call.Object
          ? std::nullopt
          : containerOf(Call.Arguments[0]->getType());
  if (Box && llvm::is_contained({"begin", "end", "swap"}, Name))
    return modelContainer({Call.Callee, Call.Arguments[0],
                           Call.Arguments.drop_front(), Call.Result},
                          *Box);
  if (Library == "std" && Name == "make_shared")
    return makeShared(Call);
  if (Library == "std" && Name == "call_once")
    return callOnce(Call);
  if (Call.Arguments.size() == 2 && (Name == "min" || Name == "max") &&
      Call.Arguments[0]->getType()->isIntegerType()) {
    const Operand First = value(Call.Arguments[0]);
    const Operand Chosen = apply(Name == "min" ? Opcode::Min : Opcode::Max,
                                 First, value(Call.Arguments[1]));
    if (!Call.Callee.getReturnType()->isReferenceType())
      return Chosen;
    const Operand Slot = slotFor(Call.Arguments[0]->getType());
    store(Slot, Chosen, typeOf(Call.Arguments[0]->getType()));
    return Slot;
  }
  return modelNumber(Call);
}

} // namespace cublas_lint::frontend
