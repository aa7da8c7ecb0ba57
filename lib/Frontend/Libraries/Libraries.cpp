#include "Frontend/Libraries/Libraries.h"

#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Models.h"

namespace cublas_lint::frontend {
using namespace clang;

std::optional<Operand> lowerLibraryCall(FunctionBuilder &B,
                                        const LibraryCall &Call) {
  if (Call.Callee.isExternC() && !Call.Callee.isDefined())
    if (const std::optional<Operand> Result = modelOffloadRoutine(B, Call))
      return Result;
  if (!isLibrary(Call.Callee))
    return std::nullopt;
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const llvm::StringRef Library = rootNamespace(Call.Callee);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
      Method && Method->isInstance()) {
    const QualType Class = B.Context.getCanonicalTagType(Method->getParent());
    if (const std::optional<Container> Box = containerOf(B, Class))
      return modelContainer(B, Call, *Box);
    if (Library == "std" &&
        (simpleName(Method->getParent()) == "map" ||
         simpleName(Method->getParent()) == "unordered_map"))
      return modelMap(B, Call);
    if (Library == "std" && simpleName(Method->getParent()) == "once_flag" &&
        !Call.Object) {
      B.store(Call.Result, Null, flow::BoolType);
      return Call.Result;
    }
    if (isSharedPointer(Class))
      return modelSharedPointer(B, Call);
    if (Library == "std" && simpleName(Method->getParent()) == "function")
      return modelFunction(B, Call);
  }
  if (Library == "thrust")
    if (const std::optional<Operand> Pointer = modelThrustPointer(B, Call))
      return Pointer;
  std::optional<Container> Box =
      Call.Arguments.empty() || Call.Object
          ? std::nullopt
          : containerOf(B, Call.Arguments[0]->getType());
  if (Box && llvm::is_contained({"begin", "end", "swap"}, Name))
    return modelContainer(B,
                          {Call.Callee, Call.Arguments[0],
                           Call.Arguments.drop_front(), Call.Result},
                          *Box);
  if (Library == "std" && Name == "make_shared")
    return makeShared(B, Call);
  if (Library == "std" && Name == "call_once")
    return callOnce(B, Call);
  if (Call.Arguments.size() == 2 && (Name == "min" || Name == "max") &&
      Call.Arguments[0]->getType()->isIntegerType()) {
    const Operand First = B.value(Call.Arguments[0]);
    const Operand Chosen = B.apply(Name == "min" ? Opcode::Min : Opcode::Max,
                                   First, B.value(Call.Arguments[1]));
    if (!Call.Callee.getReturnType()->isReferenceType())
      return Chosen;
    const Operand Slot = B.slotFor(Call.Arguments[0]->getType());
    B.store(Slot, Chosen, B.typeOf(Call.Arguments[0]->getType()));
    return Slot;
  }
  return modelNumber(B, Call);
}

/// An accessor of a standard container that has no model, and the usual
/// allocator.
static bool givesHostElement(const CXXMethodDecl &Method) {
  const CXXRecordDecl *Class = Method.getParent();
  const QualType Allocator =
      templateArgument(Class, simpleName(Class) == "basic_string" ? 2 : 1);
  return rootNamespace(*Class) == "std" &&
         llvm::is_contained({"basic_string", "deque", "list"},
                            simpleName(Class)) &&
         !Allocator.isNull() &&
         simpleName(Allocator->getAsCXXRecordDecl()) == "allocator" &&
         (llvm::is_contained({"data", "c_str", "front", "back", "at"},
                             simpleName(&Method)) ||
          Method.getOverloadedOperator() == OO_Subscript);
}

Operand refineLibraryResult(FunctionBuilder &B, const FunctionDecl &Callee,
                            Operand Result) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (!Method || !givesHostElement(*Method))
    return Result;
  return B.compute({.Op = Opcode::AssumeSpace,
                    .A = Result,
                    .Immediate = llvm::to_underlying(flow::Space::Host)});
}

bool lowerLibraryDestruction(FunctionBuilder &B, Operand Address, QualType T) {
  if (std::optional<Container> Box = containerOf(B, T)) {
    Box->Self = Address;
    releaseElements(B, *Box);
    return true;
  }
  if (isSharedPointer(T)) {
    dropOwnership(B, B.load(B.offset(Address, SecondWord), flow::PointerType));
    return true;
  }
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && simpleName(Class) == "function";
}

} // namespace cublas_lint::frontend
