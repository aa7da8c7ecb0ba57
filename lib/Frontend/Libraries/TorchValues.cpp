// PyTorch's small values. Device, TypeMeta and IntArrayRef keep their real
// layout. TensorOptions holds the members of Options, a byte each.
#include "Frontend/Libraries/Torch.h"

namespace cublas_lint::frontend::torch {
using namespace clang;

constexpr flow::Type ByteType{flow::TypeKind::Signed, 1};
constexpr flow::Type TypeMetaIndex{flow::TypeKind::Unsigned, 2};
constexpr std::array OptionBytes{&Options::Device, &Options::Index,
                                 &Options::DType, &Options::IsPinned,
                                 &Options::IsUnusual};

llvm::StringRef typeName(QualType T) {
  const TagDecl *Tag =
      T.isNull() ? nullptr : T.getNonReferenceType()->getAsTagDecl();
  return Tag && isTorchNamespace(rootNamespace(*Tag)) ? simpleName(Tag) : "";
}

bool isTensor(QualType T) {
  return typeName(T) == "Tensor" || typeName(T) == "TensorBase";
}

/// Null unless T is an ArrayRef.
static QualType listElement(QualType T) {
  if (typeName(T) != "ArrayRef" && typeName(T) != "HeaderOnlyArrayRef")
    return {};
  return templateArgument(T.getNonReferenceType()->getAsCXXRecordDecl(), 0);
}

bool isIntegerList(QualType T) {
  const QualType Element = listElement(T);
  return !Element.isNull() &&
         (Element->isSpecificBuiltinType(BuiltinType::Long) ||
          Element->isSpecificBuiltinType(BuiltinType::LongLong));
}

const Expr *givenValue(const Expr *Argument) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument))
    Argument = Default->getExpr();
  const auto *Wrapping = dyn_cast<CXXConstructExpr>(Argument->IgnoreImplicit());
  if (!Wrapping ||
      simpleName(Wrapping->getType()->getAsCXXRecordDecl()) != "optional")
    return Argument;
  return Wrapping->getNumArgs() == 0 ||
                 simpleName(
                     Wrapping->getArg(0)->getType()->getAsCXXRecordDecl()) ==
                     "nullopt_t"
             ? nullptr
             : Wrapping->getArg(0);
}

static Operand byteAt(FunctionBuilder &B, Operand Address, size_t Number) {
  return B.offset(Address, Operand::integer(static_cast<int64_t>(Number)));
}

void Options::store(FunctionBuilder &B, Operand Address) const {
  for (const auto [Number, Member] : llvm::enumerate(OptionBytes))
    B.store(byteAt(B, Address, Number), this->*Member, ByteType);
}

void Options::override(FunctionBuilder &B, const Options &With) {
  for (const auto Member : {&Options::Device, &Options::Index, &Options::DType})
    if (this->*Member == Unset || With.*Member == Unset)
      this->*Member = With.*Member == Unset ? this->*Member : With.*Member;
    else
      this->*Member = select(B, certainlyEqual(B, With.*Member, Unset),
                             this->*Member, With.*Member);
  for (const auto Flag : {&Options::IsPinned, &Options::IsUnusual})
    this->*Flag = B.apply(Opcode::Or, this->*Flag, With.*Flag);
}

/// What one argument says. Of one that is not understood, nothing is known.
static Options readOptions(FunctionBuilder &B, const Expr *Given) {
  const llvm::StringRef Type = typeName(Given->getType());
  if (const auto *Text =
          dyn_cast<StringLiteral>(Given->IgnoreUnlessSpelledInSource());
      Text && Text->isOrdinary())
    return {Text->getString().starts_with("cuda") ? Cuda
            : Text->getString() == "cpu"          ? Cpu
                                                  : Operand(),
            Text->getString().contains(':') ? Operand() : Unset};
  const Operand Value = scalarArgument(B, Given);
  if (Type == "DeviceType")
    return {.Device = Value};
  if (Type == "ScalarType")
    return {.DType = Value};
  if (Type == "TypeMeta")
    return {.DType = B.load(Value, TypeMetaIndex)};
  if (Type == "Device")
    return {B.load(Value, ByteType), B.load(byteAt(B, Value, 1), ByteType)};
  // Strided and Contiguous are both 0.
  if (Type == "Layout" || Type == "MemoryFormat")
    return {.IsUnusual = Value};
  if (Given->getType()->isBooleanType())
    return {.IsPinned = Value};
  if (Given->getType()->isIntegerType())
    return {.Index = Value};
  if (isTensor(Given->getType()))
    return Tensor::at(B, Value).options();
  Options Read;
  for (const auto [Number, Member] : llvm::enumerate(OptionBytes))
    Read.*Member = Type == "TensorOptions"
                       ? B.load(byteAt(B, Value, Number), ByteType)
                       : Operand();
  return Read;
}

void Options::add(FunctionBuilder &B, const Expr *Argument) {
  if (const Expr *Given = givenValue(Argument))
    override(B, readOptions(B, Given));
}

/// Stores From as the TensorOptions, Device or TypeMeta that Call makes.
static Operand giveValue(FunctionBuilder &B, const LibraryCall &Call,
                         llvm::StringRef Type, const Options &From) {
  if (Type == "TensorOptions") {
    From.store(B, Call.Result);
  } else if (Type == "TypeMeta") {
    B.store(Call.Result, From.DType, TypeMetaIndex);
  } else {
    B.store(Call.Result, From.Device, ByteType);
    B.store(byteAt(B, Call.Result, 1), From.Index, ByteType);
  }
  return Call.Result;
}

static bool hasOptions(QualType T) {
  return isTensor(T) ||
         llvm::is_contained({"TensorOptions", "Device", "TypeMeta",
                             "ScalarType", "DeprecatedTypeProperties"},
                            typeName(T));
}

/// `type()` gives the tensor's record, in place of its
/// DeprecatedTypeProperties.
static Options optionsOf(FunctionBuilder &B, const Expr *E) {
  const QualType T = objectType(E);
  if (typeName(T) == "DeprecatedTypeProperties") {
    Options OfType = Tensor(B, B.evaluate(E)).options();
    OfType.Index = Unset;
    return OfType;
  }
  return isTensor(T) ? Tensor::at(B, B.evaluate(E)).options()
                     : readOptions(B, E);
}

static std::optional<Operand> compareValues(FunctionBuilder &B,
                                            const LibraryCall &Call) {
  const Expr *Left = Call.Object ? Call.Object : Call.Arguments.front();
  const Expr *Right = Call.Arguments.back();
  if (isIntegerList(Left->getType()) && isIntegerList(Right->getType())) {
    B.evaluate(Left);
    B.evaluate(Right);
    return Operand();
  }
  if (!llvm::all_of(std::array{Left, Right}, [](const Expr *Side) {
        return llvm::is_contained(
            {"Device", "TypeMeta", "ScalarType", "DeprecatedTypeProperties"},
            typeName(Side->getType()));
      }))
    return std::nullopt;
  const Options One = optionsOf(B, Left);
  const Options Other = optionsOf(B, Right);
  const Operand AreEqual = B.declare(flow::BoolType);
  if (const llvm::StringRef Type = typeName(Left->getType());
      Type == "Device" || Type == "DeprecatedTypeProperties") {
    const auto Second = Type == "Device" ? &Options::Index : &Options::DType;
    // A branch, so that the path learns both equalities.
    B.move(AreEqual, Null);
    B.when(B.apply(Opcode::Equal, One.Device, Other.Device), [&] {
      B.move(AreEqual, B.apply(Opcode::Equal, One.*Second, Other.*Second));
    });
  } else {
    B.move(AreEqual, B.apply(Opcode::Equal, One.DType, Other.DType));
  }
  return Call.Callee.getOverloadedOperator() == OO_EqualEqual
             ? AreEqual
             : B.apply(Opcode::Equal, AreEqual, Null);
}

static std::optional<Operand> constructList(FunctionBuilder &B,
                                            const LibraryCall &Call) {
  if (Call.Arguments.size() != 1)
    return std::nullopt;
  const Expr *First = Call.Arguments[0];
  Operand Start;
  Operand Length;
  if (std::optional<Container> Box = containerOf(B, First->getType())) {
    Box->Self = B.evaluate(First);
    Start = elements(B, *Box);
    Length = elementCount(B, *Box);
  } else if (simpleName(First->getType()->getAsCXXRecordDecl()) ==
             "initializer_list") {
    const Operand List = B.evaluate(First);
    Start = loadWord(B, List, 0, flow::PointerType);
    Length = loadWord(B, List, 1);
  } else if (First->getType()->isIntegerType()) {
    Start = B.evaluate(First);
    Length = Operand::integer(1);
  } else {
    return std::nullopt;
  }
  storeWord(B, Call.Result, 0, Start, flow::PointerType);
  storeWord(B, Call.Result, 1, Length);
  return Call.Result;
}

static std::optional<Operand> modelList(FunctionBuilder &B,
                                        const LibraryCall &Call) {
  if (!Call.Object)
    return constructList(B, Call);
  const llvm::StringRef Name = simpleName(&Call.Callee);
  if (Name == "size")
    return loadWord(B, self(B, Call), 1);
  if (Name != "at" && Call.Callee.getOverloadedOperator() != OO_Subscript)
    return std::nullopt;
  const Operand Start = loadWord(B, self(B, Call), 0, flow::PointerType);
  return B.offset(Start, B.value(Call.Arguments[0]), WordBytes);
}

/// `is_cuda()`, `device()`, `scalar_type()` and their like, whatever is asked.
static std::optional<Operand>
askOptions(FunctionBuilder &B, const LibraryCall &Call, const Expr *Subject) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const llvm::StringRef Result = typeName(Call.Callee.getReturnType());
  if (Name == "is_cuda" || Name == "is_cpu")
    return B.apply(Opcode::Equal, optionsOf(B, Subject).Device,
                   Name == "is_cuda" ? Cuda : Cpu);
  if (Name == "index" || Name == "get_device")
    return optionsOf(B, Subject).Index;
  if (Result == "DeviceType")
    return optionsOf(B, Subject).Device;
  const bool GivesOptions =
      isa<CXXConversionDecl>(Call.Callee) && Result == "TensorOptions";
  if ((!GivesOptions &&
       !llvm::is_contained({"device", "dtype", "options", "scalar_type",
                            "scalarType", "toScalarType",
                            "typeMetaToScalarType", "scalarTypeToTypeMeta"},
                           Name)) ||
      Call.Callee.getReturnType()->isReferenceType())
    return std::nullopt;
  const Options Found = optionsOf(B, Subject);
  return Result == "ScalarType" ? Found.DType
                                : giveValue(B, Call, Result, Found);
}

/// A guard for a GPU throws if it is given another kind of device.
static std::optional<Operand> guardDevice(FunctionBuilder &B,
                                          const LibraryCall &Call) {
  const Expr *Given = givenValue(Call.Arguments[0]);
  if (const auto *Asks =
          Given ? dyn_cast<CallExpr>(Given->IgnoreImplicit()) : nullptr;
      Asks && simpleName(Asks->getDirectCallee()) == "device_of" &&
      Asks->getNumArgs() == 1 && isTensor(Asks->getArg(0)->getType()))
    Given = Asks->getArg(0);
  else if (!Given || typeName(Given->getType()) != "Device")
    return std::nullopt;
  B.emit({.Op = Opcode::Assume,
          .A = B.apply(Opcode::Equal, optionsOf(B, Given).Device, Cuda)});
  return finishUnmodelled(
      B, Call,
      {.Callee = B.functionOperand(Call.Callee),
       .Arguments = {B.objectArgument(Call.Result, classOf(Call))}});
}

std::optional<Operand> modelValue(FunctionBuilder &B, const LibraryCall &Call) {
  const QualType Class = classOf(Call);
  if (llvm::is_contained({"CUDAGuard", "OptionalCUDAGuard"}, typeName(Class)) &&
      !Call.Object && Call.Arguments.size() == 1)
    return guardDevice(B, Call);
  if (isIntegerList(Class) || isTensor(listElement(Class)))
    return modelList(B, Call);
  if (llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                         Call.Callee.getOverloadedOperator()))
    return compareValues(B, Call);
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const bool Constructs =
      isa<CXXConstructorDecl>(Call.Callee) &&
      llvm::is_contained({"TensorOptions", "Device"}, typeName(Class));
  const bool Sets = typeName(Call.Callee.getReturnType()) == "TensorOptions" &&
                    !Call.Arguments.empty() &&
                    llvm::is_contained({"options", "device", "device_index",
                                        "dtype", "layout", "memory_format",
                                        "pinned_memory", "requires_grad"},
                                       Name);
  if (Constructs || Sets) {
    Options Made = Call.Object ? optionsOf(B, Call.Object) : Options();
    if (Name == "pinned_memory")
      Made.IsPinned = Null;
    for (const Expr *Each : Call.Arguments)
      if (Name == "requires_grad")
        B.evaluate(Each);
      else
        Made.add(B, Each);
    return giveValue(B, Call, Constructs ? typeName(Class) : "TensorOptions",
                     Made);
  }
  const Expr *Subject = Call.Object              ? Call.Object
                        : Call.Arguments.empty() ? nullptr
                                                 : Call.Arguments[0];
  if (Subject && Call.Arguments.size() == (Call.Object ? 0 : 1) &&
      hasOptions(objectType(Subject)))
    return askOptions(B, Call, Subject);
  return std::nullopt;
}

} // namespace cublas_lint::frontend::torch
