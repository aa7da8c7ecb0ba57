// PyTorch's streams, their guards, and events. Each object keeps a stream or an
// event of CUDA in its second word, where the real one has it or its number. A
// guard keeps the stream that it will restore.
#include "Frontend/Libraries/Torch.h"

namespace cublas_lint::frontend {
using namespace clang;
using torch::typeName;

static bool isTorchStream(QualType T) {
  return typeName(T) == "CUDAStream" || typeName(T) == "Stream";
}

static bool isStreamGuard(QualType T) {
  return typeName(T) == "CUDAStreamGuard" || typeName(T) == "StreamGuard";
}

static Operand heldQueue(FunctionBuilder &B, Operand Object) {
  return loadWord(B, Object, 1, flow::PointerType);
}

static Operand holdQueue(FunctionBuilder &B, Operand Object, Operand Queue) {
  B.copy(Object, {}, WordBytes);
  storeWord(B, Object, 1, Queue, flow::PointerType);
  return Object;
}

static Operand currentStream(FunctionBuilder &B, Operand Device) {
  return B.callIntrinsic(flow::intrinsic::CurrentStream, {Device},
                         flow::PointerType);
}

/// PyTorch itself means the legacy stream by null, however the program that
/// calls it was compiled. cudaStreamLegacy is 1.
static Operand asTorchMeansIt(FunctionBuilder &B, Operand Stream) {
  return select(B, certainlyEqual(B, Stream, Null), True, Stream);
}

void torch::Tensor::queue(llvm::StringRef Intrinsic,
                          const LibraryCall &Call) const {
  // The size of an element may not be known, and so neither where a view
  // starts.
  B.when(certainlyEqual(B, get(Offset), Null), [&] {
    // A tensor is on the GPU that was current when it was made.
    const Operand Home = get(Index);
    queueAccess(
        B, Intrinsic, get(Data),
        currentStream(B, select(B, certainlyEqual(B, Home, Unset), {}, Home)),
        Call.Callee.getNameAsString());
  });
}

/// The functions that give a stream, or make one current.
static std::optional<Operand> modelStreamFunction(FunctionBuilder &B,
                                                  const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  if (Name == "setCurrentCUDAStream" && Call.Arguments.size() == 1)
    return B.callIntrinsic(flow::intrinsic::SelectStream,
                           {heldQueue(B, B.evaluate(Call.Arguments[0])), Null});
  if (typeName(Call.Callee.getReturnType()) != "CUDAStream" ||
      !llvm::is_contained({"getCurrentCUDAStream", "getDefaultCUDAStream",
                           "getStreamFromPool", "getStreamFromExternal"},
                          Name))
    return std::nullopt;
  // The device comes last.
  llvm::SmallVector<Operand, 2> Given;
  for (const Expr *Each : Call.Arguments)
    Given.push_back(B.value(Each));
  const Operand Device = Given.empty() ? torch::Unset : Given.back();
  Operand Stream = Null;
  if (Name == "getCurrentCUDAStream")
    Stream = currentStream(B, Device);
  else if (Name == "getStreamFromPool")
    Stream = B.callIntrinsic(flow::intrinsic::PoolStream, {Device},
                             flow::PointerType);
  else if (Name == "getStreamFromExternal" && !Given.empty())
    Stream = Given.front();
  return holdQueue(B, Call.Result, Stream);
}

static std::optional<Operand> modelStream(FunctionBuilder &B,
                                          const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const QualType Result = Call.Callee.getReturnType();
  const bool Converts = isa<CXXConversionDecl>(Call.Callee);
  if (!Call.Object && Call.Arguments.size() == 1 &&
      isTorchStream(Call.Arguments[0]->getType()))
    return holdQueue(B, Call.Result,
                     heldQueue(B, B.evaluate(Call.Arguments[0])));
  if (!Call.Object || !Call.Arguments.empty())
    return std::nullopt;
  if ((Converts || Name == "unwrap") && isTorchStream(Result))
    return holdQueue(B, Call.Result, heldQueue(B, self(B, Call)));
  if ((Converts || Name == "stream") && Result->isPointerType())
    return heldQueue(B, self(B, Call));
  if (Name == "synchronize")
    return B.callIntrinsic(flow::intrinsic::WaitFor,
                           {asTorchMeansIt(B, heldQueue(B, self(B, Call)))});
  return std::nullopt;
}

static std::optional<Operand> modelStreamGuard(FunctionBuilder &B,
                                               const LibraryCall &Call) {
  if (Call.Arguments.size() != 1 ||
      !isTorchStream(Call.Arguments[0]->getType()) ||
      (Call.Object && simpleName(&Call.Callee) != "reset_stream"))
    return std::nullopt;
  const Operand Self = self(B, Call);
  const Operand Next = heldQueue(B, B.evaluate(Call.Arguments[0]));
  if (!Call.Object) {
    B.copy(Self, {}, B.bytes(classOf(Call)));
    holdQueue(B, Self, currentStream(B, torch::Unset));
  }
  B.callIntrinsic(flow::intrinsic::SelectStream, {Next, True});
  return Self;
}

static std::optional<Operand> modelEvent(FunctionBuilder &B,
                                         const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const Expr *First = Call.Arguments.empty() ? nullptr : Call.Arguments[0];
  if (Call.Arguments.size() > 1)
    return std::nullopt;
  if (!Call.Object) {
    if (First && !First->getType()->isIntegerType())
      return std::nullopt;
    if (First)
      B.value(First);
    B.copy(Call.Result, {}, B.bytes(classOf(Call)));
    B.callIntrinsic(flow::intrinsic::NewEvent,
                    {B.offset(Call.Result, SecondWord)});
    return Call.Result;
  }
  const bool Converts = isa<CXXConversionDecl>(Call.Callee) || Name == "event";
  if (!Converts &&
      !llvm::is_contained({"record", "block", "synchronize"}, Name))
    return std::nullopt;
  // Null is left in a static one whose constructor did not have to run.
  const Operand Held = heldQueue(B, self(B, Call));
  const Operand Event = select(B, certainlyEqual(B, Held, Null), {}, Held);
  if (Converts)
    return Event;
  if (Name == "synchronize")
    return B.callIntrinsic(flow::intrinsic::WaitFor, {Event});
  const Operand Stream =
      asTorchMeansIt(B, First ? heldQueue(B, B.evaluate(First))
                              : currentStream(B, torch::Unset));
  return Name == "record"
             ? B.callIntrinsic(flow::intrinsic::Record, {Event, Stream})
             : B.callIntrinsic(flow::intrinsic::Block, {Stream, Event});
}

std::optional<Operand> torch::modelStreams(FunctionBuilder &B,
                                           const LibraryCall &Call) {
  const QualType Class = classOf(Call);
  if (Class.isNull())
    return modelStreamFunction(B, Call);
  if (B.bytes(Class) < 2 * WordBytes)
    return std::nullopt;
  if (typeName(Class) == "CUDAStream")
    return modelStream(B, Call);
  if (isStreamGuard(Class))
    return modelStreamGuard(B, Call);
  return typeName(Class) == "CUDAEvent" ? modelEvent(B, Call) : std::nullopt;
}

bool destroyTorchStreamObject(FunctionBuilder &B, Operand Address, QualType T) {
  if (!isStreamGuard(T) || B.bytes(T) < 2 * WordBytes)
    return typeName(T) == "CUDAEvent";
  B.callIntrinsic(flow::intrinsic::SelectStream, {heldQueue(B, Address), True});
  return true;
}

} // namespace cublas_lint::frontend
