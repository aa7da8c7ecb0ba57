// Kokkos::View, as a pointer, a count of owners, and its dynamic extents. All
// of that is in the object, which Kokkos's functions take as const, so they
// leave it known.
#include "Frontend/Libraries/Models.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend {
using namespace clang;

namespace {

struct KokkosView {
  enum Word : uint8_t { Data, Owners, Extents };

  QualType Element;
  flow::Space Where = flow::Space::Unknown;
  llvm::StringRef Layout;
  size_t DynamicRank = 0;
  llvm::SmallVector<int64_t, 2> FixedExtents; ///< They follow the dynamic ones.
  Operand Self;

  size_t rank() const { return DynamicRank + FixedExtents.size(); }
  int64_t words() const { return Extents + static_cast<int64_t>(DynamicRank); }
  Operand data(FunctionBuilder &B) const {
    const flow::Type Ty = pointerTo(B.Context, Element);
    return assumeSpace(B, B.load(Self, Ty), Where, Ty);
  }
  Operand owners(FunctionBuilder &B) const {
    return loadWord(B, Self, Owners, flow::PointerType);
  }
  Operand extent(FunctionBuilder &B, size_t Axis) const {
    if (Axis < DynamicRank)
      return loadWord(B, Self, Extents + static_cast<int64_t>(Axis));
    return Axis < rank() ? Operand::integer(FixedExtents[Axis - DynamicRank])
                         : True;
  }
  Operand product(FunctionBuilder &B, size_t First, size_t End) const {
    Operand Product = True;
    for (; First != End; ++First)
      Product = B.apply(Opcode::Mul, Product, extent(B, First));
    return Product;
  }
  /// If it is not padded.
  Operand stride(FunctionBuilder &B, size_t Axis) const {
    return Layout == "LayoutLeft"    ? product(B, 0, Axis)
           : Layout == "LayoutRight" ? product(B, Axis + 1, rank())
                                     : Operand();
  }
};

} // namespace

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

static std::optional<KokkosView> kokkosViewOf(FunctionBuilder &B, QualType T) {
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
  Operand Data =
      Wraps ? B.value(Call.Arguments[0]) : B.evaluate(Call.Arguments[0]);
  for (const auto [Axis, Given] :
       llvm::enumerate(Extents.take_front(View.DynamicRank)))
    storeWord(B, View.Self, KokkosView::Extents + static_cast<int64_t>(Axis),
              isa<CXXDefaultArgExpr>(Given) ? Operand() : B.value(Given));
  const int64_t Bytes = B.bytes(View.Element);
  if (!Wraps)
    Data =
        B.callIntrinsic(flow::intrinsic::Allocate,
                        {B.apply(Opcode::Mul, View.product(B, 0, View.rank()),
                                 Operand::integer(Bytes)),
                         Operand::integer(llvm::to_underlying(View.Where))},
                        pointerTo(B.Context, View.Element));
  B.store(View.Self, Data, flow::PointerType);
  storeWord(B, View.Self, KokkosView::Owners, Wraps ? Null : newOwnerCount(B),
            flow::PointerType);
  if (View.rank() == 2)
    noteLayout(B, Data, Operand::integer(Bytes),
               {View.extent(B, 0), View.extent(B, 1)},
               {View.stride(B, 0), View.stride(B, 1)});
  return View.Self;
}

/// An unmanaged view does not own what it is made from, but counting it as an
/// owner only keeps the memory for longer.
static std::optional<Operand> copyView(FunctionBuilder &B,
                                       const LibraryCall &Call, KokkosView View,
                                       KokkosView Other) {
  if (View.DynamicRank != Other.DynamicRank)
    return std::nullopt;
  Other.Self = B.evaluate(Call.Arguments[0]);
  View.Self = self(B, Call);
  addOwner(B, Other.owners(B));
  if (Call.Object)
    dropOwner(B, View.owners(B), View.data(B));
  B.copy(View.Self, Other.Self, View.words() * WordBytes);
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
    const Operand Axis =
        Call.Arguments.empty() ? Operand() : B.literal(Call.Arguments[0]);
    return AsksExtent && Axis.Kind == flow::OperandKind::Integer
               ? View.extent(B, Axis.Value)
               : Operand();
  }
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
    return std::nullopt;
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
