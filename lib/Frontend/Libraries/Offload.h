// OpenACC and OpenMP offload.
//
// Both keep a device copy of some host memory, and find it by the host address.
// The engine holds that table. A data clause adds to it or takes from it, and
// in `host_data` or `use_device_ptr` a name stands for the copy's address. Code
// that runs on the GPU is not lowered: what it may write becomes unknown.

#ifndef CUBLAS_LINT_FRONTEND_LIBRARIES_OFFLOAD_H
#define CUBLAS_LINT_FRONTEND_LIBRARIES_OFFLOAD_H

#include "Frontend/Libraries/Clauses.h"

namespace cublas_lint::frontend {

// OffloadData.cpp
enum class DataStep : uint8_t {
  Nothing,
  Enter,  ///< Makes the device copy.
  Exit,   ///< Frees it.
  Update, ///< Only copies.
};

/// What one clause or runtime routine does with one piece of host memory.
struct DataAction {
  DataStep Step = DataStep::Nothing;
  bool CopiesIn = false, CopiesOut = false;
};

/// Gives whether Enter made a new copy. Only then does a region's end free it.
Operand lowerDataAction(FunctionBuilder &B, DataAction Action, Operand Start,
                        Operand Bytes, Operand Frees = Operand::integer(1));
Operand deviceAddress(FunctionBuilder &B, Operand Host,
                      flow::Type Ty = flow::PointerType);
/// Stands for code that does something unknown with these addresses.
void omitPragma(FunctionBuilder &B, llvm::ArrayRef<Operand> Addresses);

// OffloadQueues.cpp
/// The `async` and `wait` clauses of one directive.
class QueueClauses {
public:
  QueueClauses(FunctionBuilder &B, const PlacedPragma &Placed,
               llvm::ArrayRef<Clause> Clauses)
      : B(B), Placed(Placed), Clauses(Clauses) {}

  /// The host is taken to wait where only a queue does, and for all the GPU's
  /// work unless the directive names its queues.
  void wait();
  void queueUpload(Operand Host);
  void queueWritesOf(const clang::Stmt &Body);

private:
  Operand streamOf(WordList Number);
  std::optional<Operand> queue();
  void queueWrite(Operand Memory, Operand Queue);
  bool isListed(const clang::ValueDecl &Variable,
                std::initializer_list<llvm::StringRef> In) const;

  FunctionBuilder &B;
  const PlacedPragma &Placed;
  llvm::ArrayRef<Clause> Clauses;
};

// HostParallel.cpp
/// Lowers the statement under a pragma that sharesAmongThreads, as if one
/// thread ran it, between marks that say which do.
void lowerOnThreads(FunctionBuilder &B, WordList Words,
                    llvm::function_ref<void()> LowerBody);

// OffloadCode.cpp
/// Makes unknown all that Body may write, on the host and on the GPU.
void forgetWritesOf(FunctionBuilder &B, const clang::Stmt &Body);
/// The arrays outside Body that it assigns to as `a[i] = ...`, and their
/// starts.
llvm::SmallVector<std::pair<const clang::ValueDecl *, Operand>>
assignedArrays(FunctionBuilder &B, const clang::Stmt &Body);
/// Whether Body does more with Item than read its value, and so may assign it.
bool mayAssign(const clang::Stmt &Body, const ClauseItem &Item);
/// Wherever Body spells the path of Item, it gets Instead.
void substituteIn(FunctionBuilder &B, const clang::Stmt &Body,
                  const ClauseItem &Item, FunctionBuilder::LValue Instead);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_OFFLOAD_H
