// std::vector, std::valarray and Thrust's vectors. Each is modelled as a
// pointer and a count in the first 16 bytes of the real object.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Lower/FunctionBuilder.h"

#include "clang/AST/DeclTemplate.h"

namespace cublas_lint::frontend {
using namespace clang;
using flow::Space;

constexpr Operand CountOffset{flow::OperandKind::Integer,
                              flow::PointerType.Bytes};
constexpr Operand NoElements{flow::OperandKind::Integer, 0};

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

std::optional<FunctionBuilder::Container>
FunctionBuilder::containerOf(QualType T) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  if (!llvm::is_contained(
          {"vector", "valarray", "device_vector", "host_vector", "vector_base"},
          simpleName(Class)) ||
      !llvm::is_contained({"std", "thrust"}, rootNamespace(*Class)))
    return std::nullopt;
  Container Box{.Element = templateArgument(Class, 0), .Where = Space::Host};
  if (Box.Element.isNull() || Box.Element->isBooleanType() ||
      bytes(Box.Element) <= 0)
    return std::nullopt;
  Box.ElementBytes = bytes(Box.Element);
  const QualType Second = templateArgument(Class, 1);
  if (const CXXRecordDecl *Allocator =
          Second.isNull() ? nullptr : Second->getAsCXXRecordDecl()) {
    Box.Where = spaceOfAllocator(*Allocator, Context);
    if (!isLibrary(*Allocator) && Allocator->hasDefinition())
      for (const CXXMethodDecl *Method : Allocator->methods())
        if (simpleName(Method) == "allocate" && Method->hasBody() &&
            Method->getReturnType()->isPointerType())
          Box.Allocate = Method;
  }
  return Box;
}

Operand FunctionBuilder::elements(const Container &Box) {
  const flow::Type Ty = pointerTo(Context, Box.Element);
  return compute({.Op = Opcode::AssumeSpace,
                  .Ty = Ty,
                  .A = load(Box.Self, Ty),
                  .Immediate = llvm::to_underlying(Box.Where)});
}

Operand FunctionBuilder::elementCount(const Container &Box) {
  return load(offset(Box.Self, CountOffset), flow::SizeType);
}

void FunctionBuilder::allocateElements(const Container &Box, Operand Count) {
  const flow::Type Ty = pointerTo(Context, Box.Element);
  Operand Memory;
  if (Box.Allocate) {
    llvm::SmallVector<Operand> Arguments(Box.Allocate->isInstance());
    Arguments.push_back(Count);
    Memory = callWith(functionOperand(*Box.Allocate), Arguments, Ty);
    callIntrinsic(flow::intrinsic::Forget, {Memory});
  } else {
    Memory = callIntrinsic(
        flow::intrinsic::Allocate,
        {apply(Opcode::Mul, Count, Operand::integer(Box.ElementBytes)),
         Operand::integer(llvm::to_underlying(Box.Where))},
        Ty);
  }
  store(Box.Self, Memory, Ty);
  store(offset(Box.Self, CountOffset), Count, flow::SizeType);
}

void FunctionBuilder::resizeElements(const Container &Box, Operand Count) {
  callIntrinsic(flow::intrinsic::Resize,
                {elements(Box), apply(Opcode::Mul, Count,
                                      Operand::integer(Box.ElementBytes))});
  store(offset(Box.Self, CountOffset), Count, flow::SizeType);
}

void FunctionBuilder::destroyElements(const Container &Box) {
  if (Box.Where == Space::Host && Box.Element.isDestructedType())
    constructEach(elements(Box), elementCount(Box), Box.Element,
                  [&](Operand Each) { destroy(Each, Box.Element); });
}

void FunctionBuilder::releaseElements(const Container &Box) {
  destroyElements(Box);
  callIntrinsic(flow::intrinsic::Release, {elements(Box)});
}

/// The helper below Library that constructs a T in place from Count arguments.
static const FunctionDecl *findConstructHelper(const FunctionDecl &Library,
                                               QualType T, size_t Count) {
  constexpr size_t MaxVisited = 64;
  llvm::SmallSetVector<const FunctionDecl *, 16> Seen;
  Seen.insert(&Library);
  for (size_t Next = 0; Next != Seen.size() && Next != MaxVisited; ++Next) {
    const FunctionDecl *Function = Seen[Next]->getDefinition();
    if (!Function || !isLibrary(*Function))
      continue;
    llvm::SmallVector<const Stmt *> Work{Function->getBody()};
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        Work.push_back(Init->getInit());
    while (!Work.empty()) {
      const Stmt *Node = Work.pop_back_val();
      if (const auto *New = dyn_cast_or_null<CXXNewExpr>(Node);
          New && Function->getNumParams() == Count + 1 &&
          isFollowed(*Function) &&
          Library.getASTContext().hasSameUnqualifiedType(
              New->getAllocatedType(), T))
        return Function;
      if (const auto *Call = dyn_cast_or_null<CallExpr>(Node);
          Call && Call->getDirectCallee())
        Seen.insert(Call->getDirectCallee());
      else if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Node))
        Seen.insert(Construct->getConstructor());
      if (Node)
        llvm::append_range(Work, Node->children());
    }
  }
  return nullptr;
}

void FunctionBuilder::constructLike(const FunctionDecl &Library, Operand Into,
                                    QualType T,
                                    llvm::ArrayRef<Operand> Arguments) {
  const FunctionDecl *Helper =
      findConstructHelper(Library, T, Arguments.size());
  if (!Helper) {
    for (const Operand Lost : Arguments)
      callIntrinsic(flow::intrinsic::Escape, {Lost});
    return copy(Into, {}, bytes(T));
  }
  llvm::SmallVector<Operand> All(Helper->isCXXInstanceMember());
  All.push_back(Into);
  llvm::append_range(All, Arguments);
  callWith(functionOperand(*Helper), All);
}

/// Gives the elements from From on the value Value, or their default.
void FunctionBuilder::fillElements(const LibraryCall &Call,
                                   const Container &Box, Operand From,
                                   const Expr *Value) {
  const Operand Memory = elements(Box);
  if (!isAggregate(Box.Element) ||
      (!Value && Box.Element.isTrivialType(Context))) {
    const Operand Each = Value ? scalarArgument(Value) : Operand::integer(0);
    callIntrinsic(flow::intrinsic::Fill,
                  {offset(Memory, From, Box.ElementBytes), Each,
                   Operand::integer(Box.ElementBytes)});
  } else if (Box.Where == Space::Host &&
             elementType(Context, Box.Element) == api::Untyped) {
    llvm::SmallVector<Operand, 1> Arguments;
    if (Value)
      Arguments.push_back(evaluate(Value));
    forEach(From, elementCount(Box), [&](Operand Index) {
      constructLike(Call.Callee, offset(Memory, Index, Box.ElementBytes),
                    Box.Element, Arguments);
    });
  } else {
    callIntrinsic(flow::intrinsic::Forget, {Memory});
  }
}

/// What constructors, assign and operator= have in common.
void FunctionBuilder::fillContainer(const LibraryCall &Call,
                                    const Container &Box) {
  ExprList Arguments = Call.Arguments;
  while (!Arguments.empty() &&
         simpleName(Arguments.back()->getType()->getAsCXXRecordDecl())
             .contains("alloc"))
    Arguments = Arguments.drop_back();
  if (Arguments.empty())
    return allocateElements(Box, NoElements);
  const auto CopyFrom = [&](Operand Source, Operand Count, QualType Element) {
    allocateElements(Box, Count);
    if (!Element.isNull() &&
        Context.hasSameUnqualifiedType(Element, Box.Element) &&
        Element.isTriviallyCopyableType(Context))
      callIntrinsic(
          flow::intrinsic::Copy,
          {elements(Box), Source,
           apply(Opcode::Mul, Count, Operand::integer(Box.ElementBytes))});
    else
      callIntrinsic(flow::intrinsic::Escape, {Source});
  };
  const QualType First = Arguments[0]->getType();
  if (std::optional<Container> Other = containerOf(First)) {
    Other->Self = evaluate(Arguments[0]);
    if (!Call.Callee.getParamDecl(0)->getType()->isRValueReferenceType())
      return CopyFrom(elements(*Other), elementCount(*Other), Other->Element);
    copy(Box.Self, Other->Self, 2 * CountOffset.Value);
    return allocateElements(*Other, NoElements);
  }
  if (simpleName(First->getAsCXXRecordDecl()) == "initializer_list") {
    const Operand List = evaluate(Arguments[0]);
    return CopyFrom(load(List, flow::PointerType),
                    load(offset(List, CountOffset), flow::SizeType),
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
    allocateElements(Box, value(Count));
    if (!Other || Context.hasSameUnqualifiedType(Other->getType(), Box.Element))
      fillElements(Call, Box, NoElements, Other);
  } else if (Other && First->isPointerType()) {
    const Operand Start = scalarArgument(Count);
    CopyFrom(Start,
             arithmetic(BO_Sub, scalarArgument(Other), First, Start, First,
                        Context.LongTy),
             First->getPointeeType());
  } else {
    for (const Expr *Each : Arguments)
      callIntrinsic(flow::intrinsic::Escape, {evaluate(Each)});
    allocateElements(Box, {});
  }
}

void FunctionBuilder::appendElement(const LibraryCall &Call,
                                    const Container &Box) {
  llvm::SmallVector<Operand> Arguments;
  for (const Expr *Each : Call.Arguments)
    Arguments.push_back(evaluate(Each));
  const Operand Count = elementCount(Box);
  resizeElements(Box, apply(Opcode::Add, Count, Operand::integer(1)));
  const Operand Last = offset(elements(Box), Count, Box.ElementBytes);
  const bool IsPlainCopy =
      Arguments.size() == 1 && Box.Element.isTriviallyCopyableType(Context) &&
      Context.hasSameUnqualifiedType(Call.Arguments[0]->getType(), Box.Element);
  if (Box.Where != Space::Host)
    callIntrinsic(flow::intrinsic::Forget, {Last});
  else if (!IsPlainCopy)
    constructLike(Call.Callee, Last, Box.Element, Arguments);
  else if (isAggregate(Box.Element))
    copy(Last, Arguments[0], Box.ElementBytes);
  else
    store(Last, load(Arguments[0], typeOf(Box.Element)), typeOf(Box.Element));
}

std::optional<Operand> FunctionBuilder::accessContainer(const LibraryCall &Call,
                                                        const Container &Box) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const auto At = [&](Operand Index) {
    return givePointer(Call, offset(elements(Box), Index, Box.ElementBytes));
  };
  if (llvm::is_contained({"data", "begin", "cbegin", "front"}, Name))
    return At(NoElements);
  if (Name == "end" || Name == "cend")
    return At(elementCount(Box));
  if (Name == "back")
    return At(apply(Opcode::Sub, elementCount(Box), Operand::integer(1)));
  if ((Name == "at" || Call.Callee.getOverloadedOperator() == OO_Subscript) &&
      Call.Arguments[0]->getType()->isIntegerType())
    return At(value(Call.Arguments[0]));
  if (Name == "size")
    return elementCount(Box);
  if (Name == "empty")
    return apply(Opcode::Equal, elementCount(Box), NoElements);
  return std::nullopt;
}

bool FunctionBuilder::changeContainer(const LibraryCall &Call,
                                      const Container &Box) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const bool IsAssignment = Call.Callee.getOverloadedOperator() == OO_Equal &&
                            Call.Arguments[0]->getType()->isRecordType();
  if (isa<CXXConstructorDecl>(Call.Callee) || Name == "assign" ||
      IsAssignment) {
    const Operand Old = Call.Object ? elements(Box) : Operand();
    fillContainer(Call, Box);
    // An assignment may reuse the old memory: it is neither freed nor known.
    if (Call.Object)
      for (const char *Loss : {flow::intrinsic::Escape, flow::intrinsic::Forget,
                               flow::intrinsic::Resize})
        callIntrinsic(Loss, {Old, {}});
  } else if (Name == "resize") {
    const Operand Before = elementCount(Box);
    resizeElements(Box, value(Call.Arguments[0]));
    const Expr *Value = Call.Arguments.size() == 2 &&
                                Context.hasSameUnqualifiedType(
                                    Call.Arguments[1]->getType(), Box.Element)
                            ? Call.Arguments[1]
                            : nullptr;
    fillElements(Call, Box, Before, Value);
  } else if (Name == "push_back" || Name == "emplace_back") {
    appendElement(Call, Box);
  } else if (Name == "reserve" || Name == "clear" || Name == "shrink_to_fit") {
    callIntrinsic(flow::intrinsic::Resize, {elements(Box), {}});
    if (Name == "clear") {
      destroyElements(Box);
      store(offset(Box.Self, CountOffset), NoElements, flow::SizeType);
    }
  } else if (Name == "swap") {
    const Operand Other = evaluate(Call.Arguments.back());
    const Operand Kept = slotFor(Call.Arguments.back()->getType());
    for (const auto &[To, From] :
         {std::pair(Kept, Other), std::pair(Other, Box.Self),
          std::pair(Box.Self, Kept)})
      copy(To, From, 2 * CountOffset.Value);
  } else {
    return false;
  }
  return true;
}

std::optional<Operand> FunctionBuilder::modelContainer(const LibraryCall &Call,
                                                       Container Box) {
  Box.Self = self(Call);
  if (const std::optional<Operand> Read = accessContainer(Call, Box))
    return Read;
  if (changeContainer(Call, Box)) {
    if (simpleName(&Call.Callee) != "emplace_back")
      return Box.Self;
    return offset(elements(Box),
                  apply(Opcode::Sub, elementCount(Box), Operand::integer(1)),
                  Box.ElementBytes);
  }
  flow::Call Site{.Callee = functionOperand(Call.Callee)};
  addArguments(Site, Call.Arguments);
  if (isAggregate(Call.Callee.getReturnType()))
    Site.Arguments.push_back(
        objectArgument(Call.Result, Call.Callee.getReturnType()));
  if (!cast<CXXMethodDecl>(Call.Callee).isConst()) {
    Site.Arguments.push_back(objectArgument(elements(Box), {}));
    resizeElements(Box, {});
  }
  return emitCall(std::move(Site), typeOf(Call.Callee.getReturnType()));
}

} // namespace cublas_lint::frontend
