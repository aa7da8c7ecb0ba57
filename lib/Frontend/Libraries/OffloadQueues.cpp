// OpenACC's queues. One with a known number is a stream.
#include "Frontend/Libraries/Offload.h"

namespace cublas_lint::frontend {
using namespace clang;

Operand QueueClauses::streamOf(WordList Number) {
  const Operand Which =
      known(B, lowerClauseNumber(B, Placed, Number), Operand::integer(-1));
  // It may be acc_async_sync.
  B.when(B.apply(Opcode::Less, Which, Null),
         [&] { B.callIntrinsic(flow::intrinsic::Wait, {}); });
  return B.callIntrinsic(flow::intrinsic::QueueStream, {Which},
                         flow::PointerType);
}

/// The stream of an `async(q)` that no other clause may cancel.
std::optional<Operand> QueueClauses::queue() {
  const Clause *Async = nullptr;
  for (const Clause &Each : Clauses)
    if (llvm::is_contained({"if", "self", "device_type", "dtype"}, Each.Name))
      return std::nullopt;
    else if (Each.Name == "async")
      Async = &Each;
  if (!Async || Async->Items.size() != 1)
    return std::nullopt;
  return streamOf(Async->Items[0]);
}

void QueueClauses::queueWrite(Operand Memory, Operand Queue) {
  queueAccess(B, flow::intrinsic::QueueWrite, Memory, Queue,
              ("'acc " + Clauses[0].Name + "'").str());
}

bool QueueClauses::isListed(const ValueDecl &Variable,
                            std::initializer_list<llvm::StringRef> In) const {
  return llvm::any_of(Clauses, [&](const Clause &Each) {
    return llvm::is_contained(In, Each.Name) &&
           llvm::any_of(Each.Items, [&](WordList Words) {
             return llvm::is_contained(Words, simpleName(&Variable));
           });
  });
}

void QueueClauses::wait() {
  const std::optional<Operand> Queue = queue();
  if (!Queue && Clauses[0].Name != "wait") {
    B.callIntrinsic(flow::intrinsic::Wait, {});
    return;
  }
  for (const Clause &Each : Clauses)
    if (Each.Name == "wait" && (Each.Items.empty() || !Each.Modifiers.empty()))
      B.callIntrinsic(flow::intrinsic::Wait, {});
    else if (Each.Name == "wait")
      for (const WordList Number : Each.Items)
        B.callIntrinsic(flow::intrinsic::WaitFor, {streamOf(Number)});
  // Even work that writes nothing puts the queue behind the default stream.
  if (Queue)
    queueWrite(Null, *Queue);
}

void QueueClauses::queueUpload(Operand Host) {
  if (const std::optional<Operand> Queue = queue())
    queueWrite(deviceAddress(B, Host), *Queue);
}

void QueueClauses::queueWritesOf(const Stmt &Body) {
  const std::optional<Operand> Queue = queue();
  if (!Queue)
    return;
  for (const auto &[Variable, Start] : assignedArrays(B, Body))
    if (!isListed(*Variable, {"private", "firstprivate"}))
      queueWrite(isListed(*Variable, {"deviceptr"}) ? Start
                                                    : deviceAddress(B, Start),
                 *Queue);
}

} // namespace cublas_lint::frontend
