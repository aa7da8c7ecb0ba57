// The shim's log, as docs/runtime-formats.md describes it.

#ifndef CUBLAS_LINT_CONFIRM_LOG_H
#define CUBLAS_LINT_CONFIRM_LOG_H

#include "Report/Finding.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace cublas_lint::confirm {

/// A log's lines after its heading, as they are stored.
using Records = std::vector<llvm::json::Object>;

/// The error names the line.
llvm::Expected<Records> readRecords(llvm::StringRef Path);
/// Replaces the file in one step.
llvm::Error writeRecords(const Records &All, llvm::StringRef Path);

/// Calls \p Visit on each address in a record's stacks.
void forEachAddress(llvm::json::Object &Record,
                    llvm::function_ref<void(llvm::json::Object &)> Visit);
/// The path of the program or library that holds an address.
std::string modulePath(const llvm::json::Object &Address);

/// A function on the stack, inlined or not.
struct Frame {
  std::string Function, Module;
  report::Location Where; ///< Line 0 without debug information.
  bool IsPython = false;
};
/// Innermost first.
using Stack = std::vector<Frame>;

enum class EventKind : uint8_t { Call, Fault, Evidence, Unchecked };

struct Event {
  EventKind Kind;
  std::string Symbol, Check, Message, Operand, OtherOperand, CauseText;
  Stack Call;   ///< Of the cuBLAS call.
  Stack Access; ///< Of the host access or graph launch, if that is at fault.
  Stack Cause;
};

struct Ending {
  int ExitCode = 0, Signal = 0;

  bool isFailure() const { return ExitCode || Signal; }
};
llvm::json::Object endingRecord(Ending How, bool WantedDeep);

struct Run {
  std::vector<Event> Events;
  bool WasShimLoaded = true;
  uint64_t Calls = 0; ///< By processes that reached their exit.
  /// Operands that were checked only against what may be a pool's allocation.
  uint64_t LooseOperands = 0;
  bool IsLogFull = false;
  /// A process that called cuBLAS, or cublas-confirm itself, never logged its
  /// end.
  bool WasCutShort = false;
  bool WasDeep = false;
  std::string DeepFailure;
  std::optional<Ending> Ended; ///< The first failure, if there was one.
};

/// For records whose addresses have been given their source lines.
Run interpret(const Records &All);

} // namespace cublas_lint::confirm

#endif // CUBLAS_LINT_CONFIRM_LOG_H
