// A kernel is run only when a check asks, and only to be watched: what it does
// to memory is not kept.
#include "Flow/Engine/Interpreter.h"

namespace cublas_lint::flow {

void Interpreter::runKernel(const State &S, const Invocation &Made) {
  const uint64_t Allowed = AbortLimit;
  {
    const llvm::SaveAndRestore Device(IsOnDevice, true);
    const llvm::SaveAndRestore Unfinished(Verdicts.Pending, {});
    const llvm::SaveAndRestore Budget(
        AbortLimit, std::min(Allowed, Steps + Limit.KernelSteps));
    const llvm::SaveAndRestore Answer(SharedAnswer);
    const llvm::SaveAndRestore Place(Math.Occasion);
    Batch Thrown;
    invoke(*Made.Callee, {S}, [&](State &) { return Made.Arguments; }, Thrown);
  }
  IsAborted = Steps > Allowed;
}

Value Interpreter::coordinate(const Invocation &Made) {
  const llvm::StringRef Name = Made.Callee->Code->Name;
  const SymbolKind Kind = Name == intrinsic::ThreadIndex ? SymbolKind::Thread
                          : Name == intrinsic::BlockIndex
                              ? SymbolKind::Block
                              : SymbolKind::LaunchSize;
  const auto [Entry, IsNew] =
      Coordinates.try_emplace({Name, Made.Arguments.front().Number.Constant});
  if (IsNew)
    Entry->second = Math.fresh(Kind, Name.trim("<>"));
  return Value::integer(Entry->second);
}

} // namespace cublas_lint::flow
