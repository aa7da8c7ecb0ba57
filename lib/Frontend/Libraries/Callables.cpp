// The standard functions that call what they are given.
#include "Frontend/Libraries/Models.h"

namespace cublas_lint::frontend {
using namespace clang;

/// The first word is the function, and the second a lambda's closure or null.
std::optional<Operand> modelFunction(FunctionBuilder &B,
                                     const LibraryCall &Call) {
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Call.Callee).getParent();
  const QualType Signature = templateArgument(Class, 0);
  const QualType Result = Call.Callee.getReturnType();
  if (Call.Callee.getOverloadedOperator() == OO_Call) {
    const Operand Self = self(B, Call);
    flow::Call Plain{.Callee = B.load(Self, flow::PointerType),
                     .PassesCallback = true};
    B.addArguments(Plain, Call.Arguments);
    if (isAggregate(Result))
      Plain.Arguments.push_back(B.objectArgument(Call.Result, Result));
    Plain.HasStatusType = isCublasStatus(Result);
    const Operand Closure =
        B.load(B.offset(Self, SecondWord), flow::PointerType);
    flow::Call Bound = Plain;
    Bound.Arguments.insert(Bound.Arguments.begin(),
                           B.objectArgument(Closure, {}));
    const Operand Value = B.declare(B.typeOf(Result));
    const Label End = B.newLabel();
    B.when(Closure, [&] {
      B.move(Value, B.emitCall(std::move(Bound), B.typeOf(Result)));
      B.jump(End);
    });
    B.move(Value, B.emitCall(std::move(Plain), B.typeOf(Result)));
    B.bind(End);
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
    const auto Same = [&](QualType One, QualType Other) {
      return B.Context.hasSameUnqualifiedType(One, Other);
    };
    return Theirs && Ours &&
           Same(Theirs->getReturnType(), Ours->getReturnType()) &&
           llvm::equal(Theirs->param_types(), Ours->param_types(), Same);
  };
  // Copies share the closure, so it must not change, nor own anything.
  const bool IsLambda = Given && Given->isLambda() &&
                        Given->getLambdaCallOperator()->isConst() &&
                        Source->getType().isTriviallyCopyableType(B.Context) &&
                        !Given->isGenericLambda() &&
                        Fits(Given->getLambdaCallOperator()->getType());
  const bool IsFunction = Fits(Source->getType()->isPointerType()
                                   ? Source->getType()->getPointeeType()
                                   : Source->getType());
  if (Given != Class && !IsLambda && !IsFunction)
    return std::nullopt;
  const Operand Self = self(B, Call);
  const Operand Value =
      Source->getType()->isPointerType() ? B.value(Source) : B.evaluate(Source);
  if (Given == Class) {
    B.copy(Self, Value, 2 * WordBytes);
    return Self;
  }
  Operand Closure = Null;
  if (IsLambda) {
    Closure = allocateRecord(B, B.bytes(Source->getType()));
    B.copy(Closure, Value, B.bytes(Source->getType()));
  }
  B.store(Self,
          IsLambda ? B.functionOperand(*Given->getLambdaCallOperator()) : Value,
          flow::PointerType);
  B.store(B.offset(Self, SecondWord), Closure, flow::PointerType);
  return Self;
}

std::optional<Operand> callOnce(FunctionBuilder &B, const LibraryCall &Call) {
  const CXXRecordDecl *Lambda =
      Call.Arguments.size() == 2
          ? Call.Arguments[1]->getType()->getAsCXXRecordDecl()
          : nullptr;
  if (!Lambda || !Lambda->isLambda() || Lambda->isGenericLambda() ||
      isAggregate(Lambda->getLambdaCallOperator()->getReturnType()))
    return std::nullopt;
  const Operand Flag = B.evaluate(Call.Arguments[0]);
  const Operand Closure = B.evaluate(Call.Arguments[1]);
  B.when(B.apply(Opcode::Equal, B.load(Flag, flow::BoolType), Null), [&] {
    B.store(Flag, Operand::integer(1), flow::BoolType);
    B.callWith(B.functionOperand(*Lambda->getLambdaCallOperator()), {Closure});
  });
  return Operand();
}

} // namespace cublas_lint::frontend
