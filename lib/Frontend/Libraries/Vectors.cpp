// std::vector, std::valarray and Thrust's vectors. Each is modelled as a
// pointer and a count in the first words of the real object. So are lists and
// deques, whose elements never move.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Models.h"

#include "clang/AST/DeclTemplate.h"

namespace cublas_lint::frontend {
using namespace clang;
using flow::Space;

static Space spaceOfAllocator(const CXXRecordDecl &Allocator,
                              const ASTContext &Context) {
  const std::string Name =
      QualType(Context.getCanonicalTagType(&Allocator)).getAsString();
  const auto Says = [&](llvm::StringRef Word) {
    return llvm::StringRef(Name).contains(Word);
  };
  if (rootNamespace(Allocator) != "thrust")
    return rootNamespace(Allocator) == "std" &&
                   simpleName(&Allocator) == "allocator"
               ? Space::Host
               : Space::Unknown;
  // Thrust's allocators name their memory resource among their arguments.
  if (Says("universal") || Says("pinned") || Says("cudaMallocManaged") ||
      Says("cudaMallocHost"))
    return Space::Shared;
  return simpleName(&Allocator).starts_with("device_") ? Space::Device
                                                       : Space::Unknown;
}

std::optional<Container> containerOf(FunctionBuilder &B, QualType T) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  if (!llvm::is_contained({"vector", "valarray", "list", "deque",
                           "device_vector", "host_vector", "vector_base"},
                          simpleName(Class)) ||
      !llvm::is_contained({"std", "thrust"}, rootNamespace(*Class)))
    return std::nullopt;
  Container Box{.Element = templateArgument(Class, 0), .Where = Space::Host};
  if (Box.Element.isNull() || Box.Element->isBooleanType() ||
      B.bytes(Box.Element) <= 0)
    return std::nullopt;
  Box.ElementBytes = B.bytes(Box.Element);
  Box.Relocates = simpleName(Class).contains("vector") &&
                  B.bytes(T.getNonReferenceType()) > CapacityWord * WordBytes;
  const QualType Second = templateArgument(Class, 1);
  if (const CXXRecordDecl *Allocator =
          Second.isNull() ? nullptr : Second->getAsCXXRecordDecl()) {
    Box.Where = spaceOfAllocator(*Allocator, B.Context);
    if (!isLibrary(*Allocator) && Allocator->hasDefinition())
      for (const CXXMethodDecl *Method : Allocator->methods())
        if (simpleName(Method) == "allocate" && Method->hasBody() &&
            Method->getReturnType()->isPointerType())
          Box.Allocate = Method;
  }
  if (Box.Where == Space::Host)
    Box.Where = B.Module.heapSpace();
  return Box;
}

Operand elements(FunctionBuilder &B, const Container &Box) {
  const flow::Type Ty = pointerTo(B.Context, Box.Element);
  return assumeSpace(B, B.load(Box.Self, Ty), Box.Where, Ty);
}

Operand elementCount(FunctionBuilder &B, const Container &Box) {
  return B.load(B.offset(Box.Self, SecondWord), flow::SizeType);
}

int64_t modelledBytes(const Container &Box) {
  return (CapacityWord + Box.Relocates) * WordBytes;
}

void setCapacity(FunctionBuilder &B, const Container &Box, Operand Capacity) {
  if (Box.Relocates)
    storeWord(B, Box.Self, CapacityWord, Capacity);
}

void allocateElements(FunctionBuilder &B, const Container &Box, Operand Count) {
  const flow::Type Ty = pointerTo(B.Context, Box.Element);
  Operand Memory;
  if (Box.Allocate) {
    llvm::SmallVector<Operand> Arguments(Box.Allocate->isInstance());
    Arguments.push_back(Count);
    Memory = B.callWith(B.functionOperand(*Box.Allocate), Arguments, Ty);
    B.callIntrinsic(flow::intrinsic::Forget, {Memory});
  } else {
    Memory = B.callIntrinsic(
        flow::intrinsic::Allocate,
        {B.apply(Opcode::Mul, Count, Operand::integer(Box.ElementBytes)),
         Operand::integer(llvm::to_underlying(Box.Where))},
        Ty);
  }
  B.store(Box.Self, Memory, Ty);
  setCapacity(B, Box, Count);
  B.store(B.offset(Box.Self, SecondWord), Count, flow::SizeType);
}

void destroyElements(FunctionBuilder &B, const Container &Box) {
  if (Box.Where == Space::Host && Box.Element.isDestructedType())
    B.constructEach(elements(B, Box), elementCount(B, Box), Box.Element,
                    [&](Operand Each) { B.destroy(Each, Box.Element); });
}

void resizeElements(FunctionBuilder &B, const Container &Box, Operand Count) {
  makeRoom(B, Box, Count, /*IsExact=*/false);
  B.callIntrinsic(
      flow::intrinsic::Resize,
      {elements(B, Box),
       B.apply(Opcode::Mul, Count, Operand::integer(Box.ElementBytes))});
  B.store(B.offset(Box.Self, SecondWord), Count, flow::SizeType);
}

void releaseElements(FunctionBuilder &B, const Container &Box) {
  destroyElements(B, Box);
  B.callIntrinsic(flow::intrinsic::Release, {elements(B, Box)});
}

/// Gives the elements from From on the value Value, or their default.
static void fillElements(FunctionBuilder &B, const LibraryCall &Call,
                         const Container &Box, Operand From,
                         const Expr *Value) {
  const Operand Memory = elements(B, Box);
  if (!isAggregate(Box.Element) ||
      (!Value && Box.Element.isTrivialType(B.Context))) {
    const Operand Each = Value ? scalarArgument(B, Value) : Operand::integer(0);
    B.callIntrinsic(flow::intrinsic::Fill,
                    {B.offset(Memory, From, Box.ElementBytes), Each,
                     Operand::integer(Box.ElementBytes)});
  } else if (Box.Where == Space::Host &&
             elementType(B.Context, Box.Element) == api::Untyped) {
    llvm::SmallVector<Operand, 1> Arguments;
    if (Value)
      Arguments.push_back(B.evaluate(Value));
    B.forEach(From, elementCount(B, Box), [&](Operand Index) {
      constructLike(B, Call.Callee, B.offset(Memory, Index, Box.ElementBytes),
                    Box.Element, Arguments);
    });
  } else {
    B.callIntrinsic(flow::intrinsic::Forget, {Memory});
  }
}

/// What constructors, assign and operator= have in common.
static void fillContainer(FunctionBuilder &B, const LibraryCall &Call,
                          const Container &Box) {
  ExprList Arguments = Call.Arguments;
  while (!Arguments.empty() &&
         simpleName(Arguments.back()->getType()->getAsCXXRecordDecl())
             .contains("alloc"))
    Arguments = Arguments.drop_back();
  if (Arguments.empty())
    return allocateElements(B, Box, Null);
  const auto CopyFrom = [&](Operand Source, Operand Count, QualType Element) {
    allocateElements(B, Box, Count);
    const bool IsSame = !Element.isNull() &&
                        B.Context.hasSameUnqualifiedType(Element, Box.Element);
    const bool IsPlain = IsSame && Element.isTriviallyCopyableType(B.Context);
    if (IsPlain || (IsSame && isCountedHandle(Element)))
      B.callIntrinsic(
          flow::intrinsic::Copy,
          {elements(B, Box), Source,
           B.apply(Opcode::Mul, Count, Operand::integer(Box.ElementBytes))});
    if (!IsPlain)
      B.callIntrinsic(flow::intrinsic::Escape, {Source});
  };
  const QualType First = Arguments[0]->getType();
  if (std::optional<Container> Other = containerOf(B, First)) {
    Other->Self = B.evaluate(Arguments[0]);
    if (!takesRvalue(Call))
      return CopyFrom(elements(B, *Other), elementCount(B, *Other),
                      Other->Element);
    B.copy(Box.Self, Other->Self, modelledBytes(Box));
    return allocateElements(B, *Other, Null);
  }
  if (simpleName(First->getAsCXXRecordDecl()) == "initializer_list") {
    const Operand List = B.evaluate(Arguments[0]);
    return CopyFrom(B.load(List, flow::PointerType),
                    B.load(B.offset(List, SecondWord), flow::SizeType),
                    Box.Element);
  }
  // valarray alone takes the count last.
  const bool IsValarray =
      simpleName(cast<CXXMethodDecl>(Call.Callee).getParent()) == "valarray";
  const Expr *Count = IsValarray ? Arguments.back() : Arguments.front();
  const Expr *Other = Arguments.size() != 2 ? nullptr
                      : IsValarray          ? Arguments.front()
                                            : Arguments.back();
  if (Count->getType()->isIntegerType() && Count->isPRValue()) {
    allocateElements(B, Box, B.value(Count));
    if (!Other ||
        B.Context.hasSameUnqualifiedType(Other->getType(), Box.Element))
      fillElements(B, Call, Box, Null, Other);
  } else if (const std::optional<ElementRange> Given =
                 Other ? rangeOf(B, Count, Other) : std::nullopt) {
    CopyFrom(Given->Start, Given->Count, Given->Element);
  } else {
    for (const Expr *Each : Arguments)
      B.callIntrinsic(flow::intrinsic::Escape, {B.evaluate(Each)});
    allocateElements(B, Box, {});
  }
}

static void appendElement(FunctionBuilder &B, const LibraryCall &Call,
                          const Container &Box) {
  llvm::SmallVector<Operand> Arguments;
  for (const Expr *Each : Call.Arguments)
    Arguments.push_back(B.evaluate(Each));
  const Operand Count = elementCount(B, Box);
  // The new element may be a copy of an old one, which must last until then.
  if (const CXXConstructorDecl *Copier = growthCopier(Box);
      Copier && !Copier->isTrivial() &&
      llvm::any_of(Call.Arguments, [](const Expr *Each) {
        return Each->getType()->isRecordType() &&
               Each->IgnoreParenImpCasts()->isGLValue();
      }))
    setCapacity(B, Box, {});
  resizeElements(B, Box, B.apply(Opcode::Add, Count, Operand::integer(1)));
  const Operand Last = B.offset(elements(B, Box), Count, Box.ElementBytes);
  const bool IsPlainCopy =
      Arguments.size() == 1 && Box.Element.isTriviallyCopyableType(B.Context) &&
      B.Context.hasSameUnqualifiedType(Call.Arguments[0]->getType(),
                                       Box.Element);
  if (Box.Where != Space::Host)
    B.callIntrinsic(flow::intrinsic::Forget, {Last});
  else if (emplaceThread(B, Box.Element, Call.Arguments, Arguments))
    B.copy(Last, {}, Box.ElementBytes);
  else if (!IsPlainCopy)
    constructLike(B, Call.Callee, Last, Box.Element, Arguments);
  else if (isAggregate(Box.Element))
    B.copy(Last, Arguments[0], Box.ElementBytes);
  else
    B.store(Last, B.load(Arguments[0], B.typeOf(Box.Element)),
            B.typeOf(Box.Element));
  if (Arguments.size() == 1)
    noteMovedFuture(B, Arguments[0], Call.Arguments[0]->getType());
}

static std::optional<Operand> accessContainer(FunctionBuilder &B,
                                              const LibraryCall &Call,
                                              const Container &Box) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const auto At = [&](Operand Index) {
    return givePointer(B, Call,
                       B.offset(elements(B, Box), Index, Box.ElementBytes));
  };
  if (llvm::is_contained({"capacity", "max_size"}, Name))
    return Operand();
  if (llvm::is_contained({"data", "begin", "cbegin", "front"}, Name))
    return At(Null);
  if (Name == "end" || Name == "cend")
    return At(elementCount(B, Box));
  if (Name == "back")
    return At(B.apply(Opcode::Sub, elementCount(B, Box), Operand::integer(1)));
  if ((Name == "at" || Call.Callee.getOverloadedOperator() == OO_Subscript) &&
      Call.Arguments[0]->getType()->isIntegerType())
    return At(B.value(Call.Arguments[0]));
  if (Name == "size")
    return elementCount(B, Box);
  if (Name == "empty")
    return B.apply(Opcode::Equal, elementCount(B, Box), Null);
  return std::nullopt;
}

static bool changeContainer(FunctionBuilder &B, const LibraryCall &Call,
                            const Container &Box) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const bool IsAssignment = Call.Callee.getOverloadedOperator() == OO_Equal &&
                            Call.Arguments[0]->getType()->isRecordType();
  if (isa<CXXConstructorDecl>(Call.Callee) || Name == "assign" ||
      IsAssignment) {
    const Operand Old = Call.Object ? elements(B, Box) : Operand();
    fillContainer(B, Call, Box);
    if (Call.Object) {
      mayReuse(B, Old);
      setCapacity(B, Box, {});
    }
  } else if (Name == "resize") {
    const Operand Before = elementCount(B, Box);
    resizeElements(B, Box, B.value(Call.Arguments[0]));
    const Expr *Value = Call.Arguments.size() == 2 &&
                                B.Context.hasSameUnqualifiedType(
                                    Call.Arguments[1]->getType(), Box.Element)
                            ? Call.Arguments[1]
                            : nullptr;
    fillElements(B, Call, Box, Before, Value);
  } else if (Name == "push_back" || Name == "emplace_back") {
    appendElement(B, Call, Box);
  } else if (Name == "reserve" || Name == "clear" || Name == "shrink_to_fit") {
    if (Name == "reserve")
      makeRoom(B, Box, B.value(Call.Arguments[0]), /*IsExact=*/true);
    B.callIntrinsic(flow::intrinsic::Resize, {elements(B, Box), {}});
    if (Name == "clear") {
      destroyElements(B, Box);
      B.store(B.offset(Box.Self, SecondWord), Null, flow::SizeType);
    }
  } else if (Name == "swap") {
    const Operand Other = B.evaluate(Call.Arguments.back());
    const Operand Kept = B.slotFor(Call.Arguments.back()->getType());
    for (const auto &[To, From] :
         {std::pair(Kept, Other), std::pair(Other, Box.Self),
          std::pair(Box.Self, Kept)})
      B.copy(To, From, modelledBytes(Box));
  } else {
    return false;
  }
  return true;
}

std::optional<Operand> modelContainer(FunctionBuilder &B,
                                      const LibraryCall &Call, Container Box) {
  Box.Self = self(B, Call);
  if (const std::optional<Operand> Read = accessContainer(B, Call, Box))
    return Read;
  if (changeContainer(B, Call, Box)) {
    if (simpleName(&Call.Callee) != "emplace_back")
      return Box.Self;
    return B.offset(
        elements(B, Box),
        B.apply(Opcode::Sub, elementCount(B, Box), Operand::integer(1)),
        Box.ElementBytes);
  }
  const Operand Value = callUnmodelled(B, Call, elements(B, Box));
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
      !Method || !Method->isConst())
    resizeElements(B, Box, {});
  return Value;
}

} // namespace cublas_lint::frontend
