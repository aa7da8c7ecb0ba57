// The life of a Kokkos::View, and the questions that it answers.
#include "Frontend/Libraries/Kokkos.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend {
using namespace clang;

Operand KokkosView::data(FunctionBuilder &B) const {
  const flow::Type Ty = pointerTo(B.Context, Element);
  return assumeSpace(B, B.load(Self, Ty), Where, Ty);
}

Operand KokkosView::owners(FunctionBuilder &B) const {
  return loadWord(B, Self, Owners, flow::PointerType);
}

Operand KokkosView::extent(FunctionBuilder &B, size_t Axis) const {
  if (Axis < DynamicRank)
    return loadWord(B, Self, Extents + static_cast<int64_t>(Axis));
  return Axis < rank() ? Operand::integer(FixedExtents[Axis - DynamicRank])
                       : True;
}

Operand KokkosView::product(FunctionBuilder &B, size_t First,
                            size_t End) const {
  Operand Product = True;
  for (; First != End; ++First)
    Product = B.apply(Opcode::Mul, Product, extent(B, First));
  return Product;
}

Operand KokkosView::stride(FunctionBuilder &B, size_t Axis) const {
  const auto Kept = [&](size_t Index) {
    return Index < KeptStrides
               ? loadWord(B, Self,
                          Extents + static_cast<int64_t>(DynamicRank + Index))
               : Operand();
  };
  const bool IsLeft = Layout == "LayoutLeft";
  if (isStrided())
    return Kept(Axis);
  if (Axis >= rank() || (!IsLeft && Layout != "LayoutRight"))
    return {};
  if (Axis == (IsLeft ? 0 : rank() - 1))
    return True;
  return B.apply(Opcode::Mul, Kept(0),
                 IsLeft ? product(B, 1, Axis)
                        : product(B, Axis + 1, rank() - 1));
}

void KokkosView::setShape(FunctionBuilder &B, llvm::ArrayRef<Operand> Lengths,
                          llvm::ArrayRef<Operand> Strides) const {
  int64_t Next = Extents;
  for (const Operand Each : Lengths.take_front(DynamicRank))
    storeWord(B, Self, Next++, Each);
  const bool IsLeft = Layout == "LayoutLeft";
  for (size_t Axis = 0; Axis != KeptStrides; ++Axis)
    if (isStrided())
      storeWord(B, Self, Next++, Strides.empty() ? Operand() : Strides[Axis]);
    else
      storeWord(B, Self, Next++,
                Strides.empty() ? extent(B, IsLeft ? 0 : rank() - 1)
                                : Strides[IsLeft ? 1 : rank() - 2]);
}

void KokkosView::allocate(FunctionBuilder &B) const {
  B.store(Self,
          B.callIntrinsic(flow::intrinsic::Allocate,
                          {B.apply(Opcode::Mul, product(B, 0, rank()),
                                   Operand::integer(B.bytes(Element))),
                           Operand::integer(llvm::to_underlying(Where))},
                          pointerTo(B.Context, Element)),
          flow::PointerType);
  storeWord(B, Self, Owners, newOwnerCount(B), flow::PointerType);
}

void KokkosView::announce(FunctionBuilder &B) const {
  if (rank() == 2)
    noteLayout(B, B.load(Self, pointerTo(B.Context, Element)),
               Operand::integer(B.bytes(Element)), {extent(B, 0), extent(B, 1)},
               {stride(B, 0), stride(B, 1)});
}

/// The class that `Class::Name` stands for.
static const CXXRecordDecl *memberClass(const CXXRecordDecl *Class,
                                        llvm::StringRef Name) {
  if (!Class || !Class->hasDefinition())
    return nullptr;
  if (const auto *Alias =
          Class->lookup(&Class->getASTContext().Idents.get(Name))
              .find_first<TypedefNameDecl>())
    return Alias->getUnderlyingType()->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Found =
            memberClass(Base.getType()->getAsCXXRecordDecl(), Name))
      return Found;
  return nullptr;
}

static bool anyTemplateType(const CXXRecordDecl *Class,
                            llvm::function_ref<bool(QualType)> Matches) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  return Instance &&
         llvm::any_of(Instance->getTemplateArgs().asArray(),
                      [&](const TemplateArgument &Each) {
                        return Each.getKind() == TemplateArgument::Pack &&
                               llvm::any_of(
                                   Each.pack_elements(),
                                   [&](const TemplateArgument &Part) {
                                     return Part.getKind() ==
                                                TemplateArgument::Type &&
                                            Matches(Part.getAsType());
                                   });
                      });
}

static flow::Space spaceOfView(const CXXRecordDecl &Class) {
  // The default space is that of the Kokkos at hand, and the program may be
  // meant for one that was built with CUDA.
  const bool IsNamed = anyTemplateType(&Class, [](QualType Property) {
    return llvm::is_contained({"HostSpace", "Device"},
                              simpleName(Property->getAsCXXRecordDecl()));
  });
  return llvm::StringSwitch<flow::Space>(
             simpleName(memberClass(&Class, "memory_space")))
      .Case("HostSpace", IsNamed ? flow::Space::Host : flow::Space::Unknown)
      .Case("CudaSpace", flow::Space::Device)
      .Cases({"CudaUVMSpace", "CudaHostPinnedSpace"}, flow::Space::Shared)
      .Default(flow::Space::Unknown);
}

std::optional<KokkosView> kokkosViewOf(FunctionBuilder &B, QualType T) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  if (simpleName(Class) != "View" || rootNamespace(*Class) != "Kokkos" ||
      templateArgument(Class, 0).isNull())
    return std::nullopt;
  KokkosView View{templateArgument(Class, 0), spaceOfView(*Class),
                  simpleName(memberClass(Class, "array_layout"))};
  for (; const ConstantArrayType *Array =
             B.Context.getAsConstantArrayType(View.Element);
       View.Element = Array->getElementType())
    View.FixedExtents.push_back(static_cast<int64_t>(Array->getZExtSize()));
  for (; View.Element->isPointerType();
       View.Element = View.Element->getPointeeType())
    ++View.DynamicRank;
  if (B.bytes(T) < View.words() * WordBytes ||
      !View.Element.isTriviallyCopyableType(B.Context))
    return std::nullopt;
  View.KeptStrides = View.isStrided() ? View.rank() : View.rank() > 1;
  if (B.bytes(T) < View.words() * WordBytes)
    View.KeptStrides = 0;
  return View;
}

/// From a label or a pointer, and the extents.
static std::optional<Operand>
constructView(FunctionBuilder &B, const LibraryCall &Call, KokkosView View) {
  const QualType First = Call.Arguments[0]->getType();
  const CXXRecordDecl *Class = First->getAsCXXRecordDecl();
  const bool Wraps =
      First->isPointerType() &&
      B.Context.hasSameUnqualifiedType(First->getPointeeType(), View.Element);
  const bool IsUnusual = anyTemplateType(Class, [](QualType Property) {
    return Property->isPointerType() ||
           simpleName(Property->getAsCXXRecordDecl()) == "AllowPadding_t";
  });
  const ExprList Extents = Call.Arguments.drop_front();
  if (IsUnusual ||
      (Class && simpleName(Class) != "basic_string" &&
       simpleName(Class) != "ViewCtorProp") ||
      Extents.size() < View.DynamicRank ||
      !llvm::all_of(Extents, [](const Expr *Each) {
        return Each->getType()->isIntegerType();
      }))
    return std::nullopt;
  View.Self = Call.Result;
  const Operand Given =
      Wraps ? B.value(Call.Arguments[0]) : B.evaluate(Call.Arguments[0]);
  KokkosView::Numbers Lengths;
  for (const Expr *Each : Extents.take_front(View.DynamicRank))
    Lengths.push_back(isa<CXXDefaultArgExpr>(Each) ? Operand() : B.value(Each));
  View.setShape(B, Lengths);
  if (Wraps) {
    B.store(View.Self, Given, flow::PointerType);
    storeWord(B, View.Self, KokkosView::Owners, Null, flow::PointerType);
  } else {
    View.allocate(B);
  }
  View.announce(B);
  return View.Self;
}

/// An unmanaged view does not own what it is made from, but counting it as an
/// owner only keeps the memory for longer.
static std::optional<Operand> copyView(FunctionBuilder &B,
                                       const LibraryCall &Call, KokkosView View,
                                       KokkosView Other) {
  if (View.rank() != Other.rank())
    return std::nullopt;
  Other.Self = B.evaluate(Call.Arguments[0]);
  View.Self = self(B, Call);
  addOwner(B, Other.owners(B));
  if (Call.Object)
    dropOwner(B, View.owners(B), View.data(B));
  KokkosView::Numbers Lengths;
  KokkosView::Numbers Strides;
  for (size_t Axis = 0; Axis != View.rank(); ++Axis) {
    Lengths.push_back(Other.extent(B, Axis));
    Strides.push_back(Other.stride(B, Axis));
  }
  B.copy(View.Self, Other.Self, KokkosView::Extents * WordBytes);
  View.setShape(B, Lengths, Strides);
  return View.Self;
}

static std::optional<Operand>
accessView(FunctionBuilder &B, const LibraryCall &Call, KokkosView View) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const bool Indexes =
      llvm::is_contained({OO_Call, OO_Subscript},
                         Call.Callee.getOverloadedOperator()) &&
      Call.Callee.getReturnType()->isReferenceType() &&
      Call.Arguments.size() == View.rank();
  const bool AsksExtent = Name == "extent" || Name == "extent_int";
  const bool AsksStride = Name.starts_with("stride") &&
                          Call.Callee.getReturnType()->isIntegerType();
  if (!Indexes && !AsksExtent && !AsksStride && Name != "data" &&
      Name != "size")
    return std::nullopt;
  View.Self = self(B, Call);
  if (Name == "size")
    return View.product(B, 0, View.rank());
  if (AsksExtent || AsksStride) {
    // `stride_1()` names its axis.
    const Operand Axis = !Call.Arguments.empty() ? B.literal(Call.Arguments[0])
                         : llvm::isDigit(Name.back())
                             ? Operand::integer(Name.back() - '0')
                             : Operand();
    if (Axis.Kind != flow::OperandKind::Integer)
      return Operand();
    return AsksExtent ? View.extent(B, Axis.Value) : View.stride(B, Axis.Value);
  }
  if (Name == "data" && View.rank() == 1 && View.isStrided())
    return noteStep(B, View.data(B), View.extent(B, 0), View.stride(B, 0));
  Operand Place = View.data(B);
  for (const auto [Axis, Index] : llvm::enumerate(Call.Arguments))
    Place = B.offset(Place,
                     B.apply(Opcode::Mul, B.value(Index), View.stride(B, Axis)),
                     B.bytes(View.Element));
  return Place;
}

std::optional<Operand> modelKokkos(FunctionBuilder &B,
                                   const LibraryCall &Call) {
  // Since Kokkos 4.7 many of a view's methods are those of a base class.
  const std::optional<KokkosView> View = kokkosViewOf(
      B, Call.Object ? objectType(Call.Object->IgnoreParenImpCasts())
                     : classOf(Call));
  if (!View)
    return modelKokkosFunction(B, Call);
  if (Call.Object && Call.Callee.getOverloadedOperator() != OO_Equal)
    return accessView(B, Call, *View);
  if (Call.Arguments.empty())
    return std::nullopt;
  if (const std::optional<KokkosView> Other =
          kokkosViewOf(B, Call.Arguments[0]->getType()))
    return Call.Arguments.size() == 1 ? copyView(B, Call, *View, *Other)
                                      : std::nullopt;
  return Call.Object ? std::nullopt : constructView(B, Call, *View);
}

bool destroyKokkosView(FunctionBuilder &B, Operand Address, QualType T) {
  std::optional<KokkosView> View = kokkosViewOf(B, T);
  if (View) {
    View->Self = Address;
    dropOwner(B, View->owners(B), B.load(Address, flow::PointerType));
  }
  return View.has_value();
}

} // namespace cublas_lint::frontend
