#include "Frontend/Libraries/Libraries.h"

#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Models.h"

#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend {
using namespace clang;

static std::optional<Operand> modelMinMax(FunctionBuilder &B,
                                          const LibraryCall &Call) {
  const QualType T = Call.Arguments[0]->getType();
  const Operand First = B.value(Call.Arguments[0]);
  const Operand Chosen =
      B.apply(simpleName(&Call.Callee) == "min" ? Opcode::Min : Opcode::Max,
              First, B.value(Call.Arguments[1]));
  if (!Call.Callee.getReturnType()->isReferenceType())
    return Chosen;
  const Operand Slot = B.slotFor(T);
  B.store(Slot, Chosen, B.typeOf(T));
  return Slot;
}

static std::optional<Operand> modelOnceFlag(FunctionBuilder &B,
                                            const LibraryCall &Call) {
  B.store(Call.Result, Null, flow::BoolType);
  return Call.Result;
}

/// Null if there is none.
static LibraryModel *standardModel(const LibraryCall &Call) {
  if (classOf(Call).isNull())
    return llvm::StringSwitch<LibraryModel *>(simpleName(&Call.Callee))
        .Case("make_shared", makeShared)
        .Case("call_once", callOnce)
        .Case("async", startThread)
        .Case("get_id", modelThreadId)
        .Default(modelIterator);
  if (isSharedPointer(classOf(Call)))
    return modelSharedPointer;
  return llvm::StringSwitch<LibraryModel *>(
             simpleName(classOf(Call)->getAsCXXRecordDecl()))
      .Cases({"map", "unordered_map"}, modelMap)
      .Case("basic_string", modelString)
      .Cases({"weak_ptr", "__weak_ptr"}, modelWeakPointer)
      .Case("function", modelFunction)
      .Case("enable_shared_from_this", modelSharedFromThis)
      .Cases({"atomic", "__atomic_base"}, modelAtomic)
      .Cases({"thread", "jthread"}, Call.Object ? nullptr : startThread)
      .Case("once_flag", Call.Object ? nullptr : modelOnceFlag)
      .Default(modelIterator);
}

static LibraryModel *modelOf(const LibraryCall &Call) {
  const llvm::StringRef Library = rootNamespace(Call.Callee);
  if (llvm::is_contained({"std", "thrust"}, Library) &&
      llvm::is_contained({"copy", "copy_n"}, simpleName(&Call.Callee)))
    return modelCopy;
  if (Library == "std")
    return standardModel(Call);
  return llvm::StringSwitch<LibraryModel *>(Library)
      .Case("thrust", modelThrustPointer)
      .Case("Eigen", modelEigen)
      .Case("Kokkos", modelKokkos)
      .Case("rmm", modelRmm)
      .Default(isTorchNamespace(Library) ? modelTorch : nullptr);
}

std::optional<Operand> lowerLibraryCall(FunctionBuilder &B,
                                        const LibraryCall &Call) {
  if (Call.Callee.isExternC() && !Call.Callee.isDefined())
    for (LibraryModel *Model : {modelOffloadRoutine, modelPosixThread})
      if (const std::optional<Operand> Result = Model(B, Call))
        return Result;
  if (!isLibrary(Call.Callee))
    return std::nullopt;
  if (const QualType Class = classOf(Call); !Class.isNull())
    if (const std::optional<Container> Box = containerOf(B, Class))
      return modelContainer(B, Call, *Box);
  if (LibraryModel *Model = modelOf(Call))
    if (const std::optional<Operand> Result = Model(B, Call))
      return Result;
  if (Call.Object || Call.Arguments.empty())
    return std::nullopt;
  const llvm::StringRef Name = simpleName(&Call.Callee);
  if (const std::optional<Container> Box =
          containerOf(B, Call.Arguments[0]->getType());
      Box && llvm::is_contained({"begin", "end", "swap"}, Name))
    return modelContainer(B,
                          {Call.Callee, Call.Arguments[0],
                           Call.Arguments.drop_front(), Call.Result},
                          *Box);
  if ((Name == "min" || Name == "max") && Call.Arguments.size() == 2 &&
      llvm::all_of(Call.Arguments, [](const Expr *Each) {
        return Each->getType()->isIntegerType();
      }))
    return modelMinMax(B, Call);
  return modelNumber(B, Call);
}

/// An accessor of a std::string with the usual allocator.
static bool givesHostElement(const CXXMethodDecl &Method) {
  const CXXRecordDecl *Class = Method.getParent();
  return simpleName(Class) == "basic_string" &&
         isStandardClass(templateArgument(Class, 2), {"allocator"}) &&
         (llvm::is_contained({"data", "c_str", "front", "back", "at"},
                             simpleName(&Method)) ||
          Method.getOverloadedOperator() == OO_Subscript);
}

Operand refineLibraryResult(FunctionBuilder &B, const FunctionDecl &Callee,
                            Operand Result) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (!Method || !givesHostElement(*Method))
    return Result;
  return assumeSpace(B, Result, flow::Space::Host);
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
  return isStandardClass(T, {"function", "enable_shared_from_this", "weak_ptr",
                             "__weak_ptr"}) ||
         destroyTorchStreamObject(B, Address, T) ||
         destroyFuture(B, Address, T) || destroyTensor(B, Address, T) ||
         destroyEigenMatrix(B, Address, T) ||
         destroyKokkosView(B, Address, T) || destroyRmmBuffer(B, Address, T);
}

} // namespace cublas_lint::frontend
