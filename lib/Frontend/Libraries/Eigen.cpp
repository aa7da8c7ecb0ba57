// Eigen's dense matrices, arrays and maps. They keep their real layout: a
// pointer, then the rows and the columns where those are dynamic. A matrix of a
// fixed size is its elements.
#include "Frontend/Libraries/Eigen.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cublas_lint::frontend {
using namespace clang;

QualType derivedType(QualType T) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  const bool IsBase = Class && rootNamespace(*Class) == "Eigen" &&
                      simpleName(Class).ends_with("Base") &&
                      !templateArgument(Class, 0).isNull();
  return IsBase ? templateArgument(Class, 0) : T;
}

std::optional<EigenMatrix> eigenMatrixOf(QualType T) {
  T = derivedType(T);
  const auto *Class = T.isNull()
                          ? nullptr
                          : dyn_cast_or_null<ClassTemplateSpecializationDecl>(
                                T->getAsCXXRecordDecl());
  if (!Class || rootNamespace(*Class) != "Eigen")
    return std::nullopt;
  if (simpleName(Class) == "Map") {
    std::optional<EigenMatrix> Mapped =
        eigenMatrixOf(templateArgument(Class, 0));
    if (Mapped)
      Mapped->IsMap = true;
    return Mapped;
  }
  const llvm::ArrayRef<TemplateArgument> Arguments =
      Class->getTemplateArgs().asArray();
  if ((simpleName(Class) != "Matrix" && simpleName(Class) != "Array") ||
      Arguments.size() != 6)
    return std::nullopt;
  const auto Number = [&](size_t Index) {
    return Arguments[Index].getAsIntegral().getExtValue();
  };
  // With a fixed maximum the elements are inside the object, before the
  // extents.
  if (Number(1) != Number(4) || Number(2) != Number(5) ||
      !Arguments[0].getAsType().isTriviallyCopyableType(Class->getASTContext()))
    return std::nullopt;
  return EigenMatrix{Arguments[0].getAsType(), Number(1), Number(2),
                     Number(3) % 2 != 0};
}

bool areIntegers(ExprList Arguments) {
  return llvm::all_of(Arguments, [](const Expr *Each) {
    return Each->getType()->isIntegerType();
  });
}

static llvm::SmallVector<Operand, 2> valuesOf(FunctionBuilder &B,
                                              ExprList Arguments) {
  return llvm::map_to_vector<2>(
      Arguments, [&](const Expr *Each) { return B.value(Each); });
}

/// The unknown call, which sees all of each object that it is given as a base.
static Operand callEigen(FunctionBuilder &B, const LibraryCall &Call,
                         llvm::ArrayRef<flow::Argument> Object) {
  flow::Call Site{.Callee = B.functionOperand(Call.Callee),
                  .Arguments = Object.vec()};
  B.addArguments(Site, Call.Arguments);
  for (const auto [Passed, Given] : llvm::zip(
           llvm::drop_begin(Site.Arguments, Object.size()), Call.Arguments))
    if (const QualType Whole = derivedType(Given->getType());
        Whole != Given->getType())
      Passed.ObjectBytes = B.bytes(Whole);
  return finishUnmodelled(B, Call, std::move(Site));
}

/// Evaluates the expression that a matrix is made from, and gives its extents.
static llvm::SmallVector<Operand, 2> extentsOf(FunctionBuilder &B,
                                               const LibraryCall &Call,
                                               const EigenMatrix &Target) {
  const Expr *Source = Call.Arguments[0];
  const bool IsVector =
      Target.dynamicExtents() == 1 && (Target.Rows == 1 || Target.Columns == 1);
  if (std::optional<EigenMatrix> Other = eigenMatrixOf(Source->getType())) {
    Other->Self = B.evaluate(Source);
    // A row may be assigned to a column.
    if (IsVector)
      return {Other->size(B)};
    return {Other->rows(B), Other->columns(B)};
  }
  const auto *Factory =
      dyn_cast<CallExpr>(Source->IgnoreParenImpCasts()->IgnoreImplicit());
  const auto *Method =
      Factory ? dyn_cast_or_null<CXXMethodDecl>(Factory->getDirectCallee())
              : nullptr;
  if (Method && Method->isStatic() &&
      llvm::is_contained({"Zero", "Ones", "Random", "Identity", "Constant"},
                         simpleName(Method))) {
    const ExprList All(Factory->getArgs(), Factory->getNumArgs());
    const ExprList Extents = All.drop_back(simpleName(Method) == "Constant");
    if (Extents.size() == (IsVector ? 1 : 2)) {
      for (const Expr *Value : All.drop_front(Extents.size()))
        B.evaluate(Value);
      return valuesOf(B, Extents);
    }
  }
  callEigen(B, Call, {});
  return {Operand()};
}

static void allocateMatrix(FunctionBuilder &B, const EigenMatrix &Matrix,
                           llvm::ArrayRef<Operand> Extents) {
  const flow::Type Ty = pointerTo(B.Context, Matrix.Element);
  Matrix.setShape(B, Extents);
  const Operand Bytes = B.apply(Opcode::Mul, Matrix.size(B),
                                Operand::integer(B.bytes(Matrix.Element)));
  B.store(Matrix.Self,
          B.callIntrinsic(flow::intrinsic::Allocate, {Bytes, OnHost}, Ty), Ty);
}

/// Eigen keeps a matrix's memory only while the number of elements stays.
static void resizeMatrix(FunctionBuilder &B, const EigenMatrix &Matrix,
                         llvm::ArrayRef<Operand> Extents) {
  const Operand Old = Matrix.data(B);
  const std::array Before{Matrix.rows(B), Matrix.columns(B), Matrix.size(B)};
  allocateMatrix(B, Matrix, Extents);
  const std::array After{Matrix.rows(B), Matrix.columns(B), Matrix.size(B)};
  const auto Differs = [&](size_t Which) {
    return certainly(B, B.apply(Opcode::NotEqual, Before[Which], After[Which]));
  };
  // If the extent that stays is 0, the old pointer is of no use either.
  Operand Moves = Differs(2);
  for (const size_t Stays : {0, 1})
    Moves = B.apply(Opcode::Or, Moves,
                    B.apply(Opcode::And, Differs(1 - Stays),
                            certainlyEqual(B, Before[Stays], After[Stays])));
  either(
      B,
      B.apply(Opcode::And, Moves,
              B.apply(Opcode::NotEqual, known(B, Before[2], True), Null)),
      [&] { B.callIntrinsic(flow::intrinsic::Release, {Old}); },
      [&] { mayReuse(B, Old); });
}

/// Moving a matrix exchanges it for the target, which if new is empty.
static void moveMatrix(FunctionBuilder &B, const LibraryCall &Call,
                       const EigenMatrix &Target) {
  const Operand Source = B.evaluate(Call.Arguments[0]);
  if (!Call.Object)
    allocateMatrix(B, Target, Null);
  const Operand Kept = B.slotFor(classOf(Call));
  for (const auto &[To, From] :
       {std::pair(Kept, Source), std::pair(Source, Target.Self),
        std::pair(Target.Self, Kept)})
    B.copy(To, From, (1 + Target.dynamicExtents()) * WordBytes);
}

/// Constructors, assignments and the methods that are given a new size.
static std::optional<Operand>
reshapeMatrix(FunctionBuilder &B, const LibraryCall &Call, EigenMatrix Matrix) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const ExprList Extents = Call.Arguments.drop_back(Name == "setConstant");
  const bool Constructs = !Call.Object;
  const bool Resizes =
      areIntegers(Extents) && Extents.size() <= 2 &&
      (Extents.size() != 1 || Matrix.dynamicExtents() == 1) &&
      (Constructs || (!Extents.empty() &&
                      llvm::is_contained({"resize", "conservativeResize",
                                          "setZero", "setOnes", "setRandom",
                                          "setIdentity", "setConstant"},
                                         Name)));
  const bool TakesMatrix =
      (Constructs || Call.Callee.getOverloadedOperator() == OO_Equal) &&
      Call.Arguments.size() == 1 &&
      Call.Arguments[0]->getType()->isRecordType();
  const bool Assigns = TakesMatrix && !takesRvalue(Call);
  const bool Moves = TakesMatrix && takesRvalue(Call) &&
                     B.Context.hasSameUnqualifiedType(
                         Call.Arguments[0]->getType(), classOf(Call));
  if (Matrix.isFixed() || Matrix.IsMap || !(Resizes || Assigns || Moves))
    return std::nullopt;
  Matrix.Self = self(B, Call);
  if (Moves) {
    moveMatrix(B, Call, Matrix);
    return Matrix.Self;
  }
  llvm::SmallVector<Operand, 2> Shape =
      Assigns ? extentsOf(B, Call, Matrix) : valuesOf(B, Extents);
  if (Shape.empty())
    Shape.push_back(Null);
  for (size_t Axis = 0; !Assigns && Axis != Extents.size(); ++Axis)
    if (simpleName(Extents[Axis]->getType()->getAsTagDecl()) == "NoChange_t")
      Shape[Axis] = Axis == 0 ? Matrix.rows(B) : Matrix.columns(B);
  if (Call.Object)
    resizeMatrix(B, Matrix, Shape);
  else
    allocateMatrix(B, Matrix, Shape);
  return Matrix.Self;
}

static std::optional<Operand>
accessMatrix(FunctionBuilder &B, const LibraryCall &Call, EigenMatrix Matrix) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const bool Indexes =
      !Matrix.IsMap && !Call.Arguments.empty() && areIntegers(Call.Arguments) &&
      Call.Callee.getReturnType()->isReferenceType() &&
      (llvm::is_contained({OO_Call, OO_Subscript},
                          Call.Callee.getOverloadedOperator()) ||
       Name.starts_with("coeff"));
  const bool AsksStride = Name == "outerStride" && !Matrix.IsMap;
  if (!Indexes && !AsksStride &&
      !llvm::is_contained({"data", "rows", "cols", "size", "derived"}, Name))
    return std::nullopt;
  Matrix.Self = self(B, Call);
  if (Name == "derived")
    return Matrix.Self;
  if (Name == "rows" || Name == "cols")
    return Name == "rows" ? Matrix.rows(B) : Matrix.columns(B);
  if (Name == "size")
    return Matrix.size(B);
  const auto [RowStride, ColumnStride] = Matrix.strides(B);
  if (AsksStride)
    return Matrix.IsRowMajor ? RowStride : ColumnStride;
  const Operand Data = Matrix.data(B);
  const int64_t Bytes = B.bytes(Matrix.Element);
  if (!Indexes) {
    if (!Matrix.IsMap && Matrix.Rows != 1 && Matrix.Columns != 1)
      noteLayout(B, Data, Operand::integer(Bytes),
                 {Matrix.rows(B), Matrix.columns(B)},
                 {RowStride, ColumnStride});
    return Data;
  }
  const llvm::SmallVector<Operand, 2> Index = valuesOf(B, Call.Arguments);
  return Index.size() == 1 ? B.offset(Data, Index[0], Bytes)
                           : Matrix.at(B, Index[0], Index[1]);
}

/// Methods that are not const, but change only the elements.
static bool keepsShape(const LibraryCall &Call) {
  return llvm::is_contained(
             {OO_PlusEqual, OO_MinusEqual, OO_SlashEqual, OO_LessLess},
             Call.Callee.getOverloadedOperator()) ||
         llvm::is_contained({"block", "col", "row", "head", "tail", "segment",
                             "diagonal", "fill", "leftCols", "rightCols",
                             "middleCols", "topRows", "bottomRows",
                             "middleRows", "normalize"},
                            simpleName(&Call.Callee)) ||
         (simpleName(&Call.Callee).starts_with("set") &&
          Call.Arguments.size() ==
              (simpleName(&Call.Callee) == "setConstant" ? 1 : 0));
}

std::optional<Operand> modelEigen(FunctionBuilder &B, const LibraryCall &Call) {
  std::optional<EigenMatrix> Matrix = eigenMatrixOf(classOf(Call));
  if (Matrix && Matrix->IsMap && !Call.Object && !Call.Arguments.empty() &&
      Call.Arguments[0]->getType()->isPointerType()) {
    Matrix->Self = Call.Result;
    B.copy(Call.Result, {}, B.bytes(classOf(Call)));
    B.store(Call.Result, B.value(Call.Arguments[0]), flow::PointerType);
    const ExprList Extents = Call.Arguments.drop_front().take_while(
        [](const Expr *Each) { return areIntegers(Each); });
    if (!Extents.empty())
      Matrix->setShape(B, valuesOf(B, Extents));
    return Call.Result;
  }
  if (Matrix)
    if (const std::optional<Operand> Self = reshapeMatrix(B, Call, *Matrix))
      return Self;
  if (Matrix && Call.Object)
    if (const std::optional<Operand> Read = accessMatrix(B, Call, *Matrix))
      return Read;
  if (const std::optional<Operand> Part = modelEigenBlock(B, Call))
    return Part;
  if (classOf(Call).isNull())
    return callEigen(B, Call, {});
  const bool IsReadOnly =
      Call.Object &&
      (cast<CXXMethodDecl>(Call.Callee).isConst() ||
       (Matrix && !Matrix->isFixed() && (Matrix->IsMap || keepsShape(Call))));
  return callEigen(
      B, Call,
      B.objectArgument(self(B, Call), derivedType(classOf(Call)), IsReadOnly));
}

bool destroyEigenMatrix(FunctionBuilder &B, Operand Address, QualType T) {
  const std::optional<EigenMatrix> Matrix = eigenMatrixOf(T);
  if (Matrix && !Matrix->IsMap && !Matrix->isFixed())
    B.callIntrinsic(flow::intrinsic::Release,
                    {B.load(Address, flow::PointerType)});
  return Matrix.has_value();
}

} // namespace cublas_lint::frontend
