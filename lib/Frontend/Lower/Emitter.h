// Appends instructions to a function. Registers are handed out like a stack,
// and code that cannot be reached is dropped.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_EMITTER_H
#define CUBLAS_LINT_FRONTEND_LOWER_EMITTER_H

#include "IR/IR.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace cublas_lint::frontend {

using flow::None;
using flow::Opcode;
using flow::Operand;
using Label = int32_t;

class Emitter {
public:
  explicit Emitter(flow::Function &Out) : Out(Out) {}

  void emit(flow::Instruction Next);
  /// Emits Next with a new register as its destination.
  Operand compute(flow::Instruction Next);
  Operand apply(Opcode Op, Operand A, Operand B,
                flow::Type Ty = flow::SizeType);
  Operand offset(Operand Base, Operand Index, int64_t Scale = 1);
  Operand load(Operand Address, flow::Type Ty, int32_t Field = None);
  void store(Operand Address, Operand Value, flow::Type Ty,
             int32_t Field = None);
  /// An unknown source makes the bytes unknown.
  void copy(Operand To, Operand From, int64_t Bytes);
  Operand declare(flow::Type Ty);
  void move(Operand Variable, Operand Value, flow::Type Ty = {});
  Operand newSlot(flow::Slot Shape);

  Label newLabel();
  /// IsEntry says that a jump to it may follow.
  void bind(Label Here, bool IsEntry = false);
  void jump(Label To);
  void branch(Operand Test, Label IfTrue, Label IfFalse,
              bool IsLoopTest = false, bool IsImplicit = false);
  void when(Operand Test, llvm::function_ref<void()> Then);
  void forEach(Operand First, Operand End,
               llvm::function_ref<void(Operand)> Body);
  /// Turns labels into positions, and marks the loops.
  void finish();

  flow::Function &Out;
  int32_t Registers = 0;
  bool IsReachable = true;
  flow::Place Here; ///< For instructions that are given no place.

private:
  struct LabelState {
    int32_t Position = None;
    bool IsUsed = false;
  };
  std::vector<LabelState> Labels;
};

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_EMITTER_H
