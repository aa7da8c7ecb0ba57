// Kokkos's `subview`, with the pairs that it takes, `resize` and `realloc`.
#include "Frontend/Libraries/Kokkos.h"

namespace cublas_lint::frontend {
using namespace clang;

/// The two members of a std::pair or a Kokkos::pair of integers, or else none.
static llvm::SmallVector<const FieldDecl *, 2> boundsOf(QualType T) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  if (simpleName(Class) != "pair" || !Class->hasDefinition())
    return {};
  llvm::SmallVector<const FieldDecl *, 2> Fields(Class->fields());
  if (Fields.size() != 2 || !llvm::all_of(Fields, [](const FieldDecl *Each) {
        return Each->getType()->isIntegerType();
      }))
    return {};
  return Fields;
}

static std::optional<Operand> makePair(FunctionBuilder &B,
                                       const LibraryCall &Call, QualType Pair) {
  const auto Fields = boundsOf(Pair);
  if (Fields.empty() || Call.Arguments.size() != 2)
    return std::nullopt;
  for (const auto [Field, Given] : llvm::zip(Fields, Call.Arguments))
    B.write(B.member(Call.Result, *Field), B.value(Given), Field->getType());
  return Call.Result;
}

static std::optional<Operand> makeSubview(FunctionBuilder &B,
                                          const LibraryCall &Call) {
  std::optional<KokkosView> Whole =
      kokkosViewOf(B, Call.Arguments[0]->getType());
  std::optional<KokkosView> Part = kokkosViewOf(B, Call.Callee.getReturnType());
  const ExprList Choices = Call.Arguments.drop_front();
  const auto IsRange = [](const Expr *Each) {
    return !boundsOf(Each->getType()).empty() ||
           simpleName(Each->getType()->getAsCXXRecordDecl()) == "ALL_t";
  };
  if (!Whole || !Part || Choices.size() != Whole->rank() ||
      static_cast<size_t>(llvm::count_if(Choices, IsRange)) != Part->rank() ||
      !llvm::all_of(Choices, [&](const Expr *Each) {
        return IsRange(Each) || Each->getType()->isIntegerType();
      }))
    return std::nullopt;
  Whole->Self = B.evaluate(Call.Arguments[0]);
  Part->Self = Call.Result;
  Operand Start = Whole->data(B);
  KokkosView::Numbers Lengths;
  KokkosView::Numbers Strides;
  for (const auto [Axis, Choice] : llvm::enumerate(Choices)) {
    const Operand Stride = Whole->stride(B, Axis);
    const Operand Given = scalarArgument(B, Choice);
    std::array Bounds{IsRange(Choice) ? Null : Given, Whole->extent(B, Axis)};
    for (const auto [Index, Field] :
         llvm::enumerate(boundsOf(Choice->getType())))
      Bounds[Index] = B.read(B.member(Given, *Field), Field->getType());
    Start = B.offset(Start, B.apply(Opcode::Mul, Bounds[0], Stride),
                     B.bytes(Whole->Element));
    if (IsRange(Choice)) {
      Lengths.push_back(B.apply(Opcode::Sub, Bounds[1], Bounds[0]));
      Strides.push_back(Stride);
    }
  }
  addOwner(B, Whole->owners(B));
  B.store(Part->Self, Start, flow::PointerType);
  storeWord(B, Part->Self, KokkosView::Owners, Whole->owners(B),
            flow::PointerType);
  Part->setShape(B, Lengths, Strides);
  Part->announce(B);
  return Call.Result;
}

/// With other extents the view gets new memory, and its copies keep the old.
/// With the same ones, versions of Kokkos differ.
static std::optional<Operand> resizeView(FunctionBuilder &B,
                                         const LibraryCall &Call) {
  std::optional<KokkosView> View =
      kokkosViewOf(B, Call.Arguments[0]->getType());
  if (!View || View->isStrided() || Call.Arguments.size() <= View->DynamicRank)
    return std::nullopt;
  const ExprList Extents = Call.Arguments.slice(1, View->DynamicRank);
  if (!llvm::all_of(Extents, [](const Expr *Each) {
        return Each->getType()->isIntegerType() &&
               !isa<CXXDefaultArgExpr>(Each);
      }))
    return std::nullopt;
  View->Self = B.evaluate(Call.Arguments[0]);
  KokkosView::Numbers Lengths;
  Operand Changes = Null;
  for (const auto [Axis, Given] : llvm::enumerate(Extents)) {
    Lengths.push_back(B.value(Given));
    Changes = B.apply(Opcode::Or, Changes,
                      certainly(B, B.apply(Opcode::NotEqual, Lengths.back(),
                                           View->extent(B, Axis))));
  }
  B.callIntrinsic(flow::intrinsic::Wait, {});
  either(
      B, Changes,
      [&] {
        dropOwner(B, View->owners(B), View->data(B));
        View->setShape(B, Lengths);
        View->allocate(B);
        View->announce(B);
      },
      [&] {
        finishUnmodelled(B, Call,
                         {.Callee = B.functionOperand(Call.Callee),
                          .Arguments = {B.objectArgument(
                              View->Self, Call.Arguments[0]->getType())}});
      });
  return Operand();
}

std::optional<Operand> modelKokkosFunction(FunctionBuilder &B,
                                           const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  if (Call.Object || Call.Arguments.empty())
    return std::nullopt;
  if (isa<CXXConstructorDecl>(Call.Callee))
    return makePair(B, Call, classOf(Call));
  if (Name == "make_pair")
    return makePair(B, Call, Call.Callee.getReturnType());
  if (Name == "subview")
    return makeSubview(B, Call);
  if (Name == "resize" || Name == "realloc")
    return resizeView(B, Call);
  return std::nullopt;
}

} // namespace cublas_lint::frontend
