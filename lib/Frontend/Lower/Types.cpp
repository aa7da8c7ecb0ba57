#include "Frontend/Lower/Types.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend {
using namespace clang;

bool isAggregate(QualType T) {
  return T->isRecordType() || T->isArrayType() || T->isAnyComplexType() ||
         T->isVectorType();
}

bool isInvented(const NamedDecl &D) {
  constexpr llvm::StringLiteral Prefix = "__cublas_lint_stand_in";
  return simpleName(&D).starts_with(Prefix) || rootNamespace(D) == Prefix;
}

bool isGuessedType(QualType T) {
  while (const ArrayType *Array = T->getAsArrayTypeUnsafe())
    T = Array->getElementType();
  if (const TagDecl *Tag = T->getAsTagDecl(); Tag && isInvented(*Tag))
    return true;
  if (const RecordDecl *Record = T->getAsRecordDecl())
    return Record->isInvalidDecl() ||
           llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
             return isGuessedType(Field->getType());
           });

  for (; const auto *Alias = T->getAs<TypedefType>(); T = Alias->desugar())
    if (Alias->getDecl()->isInvalidDecl())
      return true;
  return false;
}

int64_t sizeOf(const ASTContext &Context, QualType T) {
  if (T->isReferenceType())
    return flow::PointerType.Bytes;
  if (T->isVoidType() || T->isFunctionType())
    return 1;
  if (T->isDependentType() || T->isPlaceholderType() || T->isUndeducedType() ||
      T->isIncompleteType() || !T->isConstantSizeType() || isGuessedType(T))
    return flow::None;
  return Context.getTypeSizeInChars(T).getQuantity();
}

static api::DataType complexOf(api::DataType Part) {
  if (Part == api::Real32F)
    return api::Complex32F;
  return Part == api::Real64F ? api::Complex64F : api::Untyped;
}

static api::DataType integerType(int64_t Bytes, bool IsSigned) {
  switch (Bytes) {
  case 2:
    return IsSigned ? api::Real16I : api::Real16U;
  case 4:
    return IsSigned ? api::Real32I : api::Real32U;
  case 8:
    return IsSigned ? api::Real64I : api::Real64U;
  default:
    return api::Untyped;
  }
}

api::DataType elementType(const ASTContext &Context, QualType T) {
  const Type *Base = T->getBaseElementTypeUnsafe();
  if (Base->isPointerType())
    return api::Address;
  if (const auto *Complex = Base->getAs<ComplexType>())
    return complexOf(elementType(Context, Complex->getElementType()));
  if (const RecordDecl *Record = Base->getAsRecordDecl()) {
    const QualType Part = templateArgument(dyn_cast<CXXRecordDecl>(Record), 0);
    if (simpleName(Record) == "complex" && !Part.isNull())
      return complexOf(elementType(Context, Part));
    if (simpleName(Record) == "array" && Record->isInStdNamespace() &&
        !Part.isNull())
      return elementType(Context, Part);
    return llvm::StringSwitch<api::DataType>(simpleName(Record))
        .Case("__half", api::Real16F)
        .Case("Half",
              rootNamespace(*Record) == "c10" ? api::Real16F : api::Untyped)
        .Case("BFloat16",
              rootNamespace(*Record) == "c10" ? api::Real16BF : api::Untyped)
        .Case("__nv_bfloat16", api::Real16BF)
        .Case("float2", api::Complex32F)
        .Case("double2", api::Complex64F)
        .Case("__nv_fp8_e4m3", api::Real8FE4M3)
        .Case("__nv_fp8_e5m2", api::Real8FE5M2)
        .Default(api::Untyped);
  }
  const auto *Builtin = Base->getAs<BuiltinType>();
  if (!Builtin || isGuessedType(T))
    return api::Untyped;
  switch (Builtin->getKind()) {
  case BuiltinType::Float:
    return api::Real32F;
  case BuiltinType::Double:
    return api::Real64F;
  case BuiltinType::Half:
  case BuiltinType::Float16:
    return api::Real16F;
  case BuiltinType::BFloat16:
    return api::Real16BF;
  // char and unsigned char are how programs spell raw bytes.
  case BuiltinType::SChar:
    return api::Real8I;
  default:
    return Builtin->isInteger() ? integerType(sizeOf(Context, {Builtin, 0}),
                                              Builtin->isSignedInteger())
                                : api::Untyped;
  }
}

flow::Type pointerTo(const ASTContext &Context, QualType T) {
  return {flow::TypeKind::Pointer, flow::PointerType.Bytes,
          elementType(Context, T)};
}

flow::Type scalarType(const ASTContext &Context, QualType T) {
  if (T->isPointerType() || T->isReferenceType())
    return pointerTo(Context, T->getPointeeType());
  if (T->isNullPtrType() || T->isFunctionType() || isAggregate(T))
    return flow::PointerType;
  if (T->isBooleanType())
    return flow::BoolType;
  const auto Bytes =
      static_cast<uint8_t>(std::max<int64_t>(sizeOf(Context, T), 1));
  if (T->isRealFloatingType())
    return {flow::TypeKind::Real, Bytes};
  // C makes an enumeration unsigned, but programs store -1 in it.
  if (T->isIntegralOrEnumerationType())
    return {T->isUnsignedIntegerType() && !T->isEnumeralType()
                ? flow::TypeKind::Unsigned
                : flow::TypeKind::Signed,
            Bytes};
  return {flow::TypeKind::Void, Bytes};
}

static llvm::StringRef enumerationName(QualType T) {
  const EnumDecl *Enumeration = T->getAsEnumDecl();
  if (Enumeration && Enumeration->getTypedefNameForAnonDecl())
    return simpleName(Enumeration->getTypedefNameForAnonDecl());
  return simpleName(Enumeration);
}

bool isCudaError(QualType T) { return enumerationName(T) == "cudaError"; }

bool isCublasStatus(QualType T) {
  return enumerationName(T) == "cublasStatus_t";
}

llvm::StringRef simpleName(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

static std::string ownName(const NamedDecl &D) {
  if (const auto *Tag = dyn_cast<TagDecl>(&D);
      Tag && Tag->getTypedefNameForAnonDecl())
    return Tag->getTypedefNameForAnonDecl()->getNameAsString();
  if (const auto *Space = dyn_cast<NamespaceDecl>(&D);
      Space && Space->isInline())
    return "";
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return (isa<CXXDestructorDecl>(D) ? "~" : "") +
           ownName(*cast<CXXMethodDecl>(D).getParent());
  return D.getNameAsString();
}

std::string qualifiedName(const NamedDecl &D) {
  std::string Name = ownName(D);
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      if (const std::string Outer = ownName(*Named); !Outer.empty())
        Name.insert(0, Outer + "::");
  return Name;
}

llvm::StringRef rootNamespace(const Decl &D) {
  const NamespaceDecl *Root = nullptr;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      Root = Space;
  return simpleName(Root);
}

QualType templateArgument(const CXXRecordDecl *Class, unsigned Index) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || Index >= Instance->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Instance->getTemplateArgs()[Index];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType()
                                                      : QualType();
}

flow::Space annotatedSpace(const Decl &D) {
  for (const auto *Annotation : D.specific_attrs<AnnotateAttr>()) {
    const flow::Space Named =
        llvm::StringSwitch<flow::Space>(Annotation->getAnnotation())
            .Case("cublas_device", flow::Space::Device)
            .Case("cublas_host", flow::Space::Host)
            .Case("cublas_shared", flow::Space::Shared)
            .Default(flow::Space::Unknown);
    if (Named != flow::Space::Unknown)
      return Named;
  }
  return flow::Space::Unknown;
}

} // namespace cublas_lint::frontend
