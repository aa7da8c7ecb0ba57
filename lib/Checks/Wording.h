// The pieces that messages and notes are made of.

#ifndef CUBLAS_LINT_CHECKS_WORDING_H
#define CUBLAS_LINT_CHECKS_WORDING_H

#include "Checks/Check.h"
#include "Flow/Domains/Solver.h"

#include "llvm/Support/FormatVariadic.h"

namespace cublas_lint::checks {

using flow::Polynomial;
using flow::Site;
using flow::Space;
using flow::Truth;
using flow::Value;
using llvm::formatv;

/// Appends a finding at Where.
flow::Suspicion &reportAt(const flow::Program &Code, Site Where,
                          std::string Message, Suspicions &Found);
/// Appends a finding at an argument of Call.
flow::Suspicion &reportOn(CublasCall &Call, int Parameter, std::string Message,
                          Suspicions &Found);
/// The same for an operand, which later checks then leave alone.
flow::Suspicion &reportOn(CublasCall &Call, Access &Operand,
                          std::string Message, Suspicions &Found);
/// Does nothing if Where is 0.
void note(flow::Suspicion &On, const flow::Program &Code, Site Where,
          std::string Message);
/// Does nothing if Where is 0.
void noteAllocation(flow::Suspicion &On, const flow::Program &Code, Site Where);
/// Says where the memory comes from.
void noteOrigin(flow::Suspicion &On, const flow::Moment &At, Value Pointer);
/// Names the calls that led here, if some note is about another function.
void noteCallers(flow::Suspicion &On, const flow::Moment &At);
/// ", for example when m = 3 and k = 2", or nothing.
std::string example(const flow::Algebra &Math, const flow::Excess &Proof,
                    flow::Suspicion &On);
/// Empty unless Where calls a cuBLAS routine by name.
std::optional<report::Call> describeCall(const flow::Program &Code, Site Where);

/// The call that a pointer was first passed to, on its way down to At.
struct Supplier {
  Site Where = 0;
  const flow::Argument *Passed = nullptr;
};
/// Innermost first; empty if the pointer is not a parameter.
llvm::SmallVector<Supplier, 2> suppliers(const flow::Moment &At, Value Pointer);
/// Reports a pointer in the wrong memory, where the user must change it.
flow::Suspicion &reportWrongSide(CublasCall &Call, Access &Operand,
                                 llvm::StringRef Is, const std::string &But,
                                 Suspicions &Found);
/// Moves a finding to its AtCaller, which it must have.
void blameCaller(flow::Suspicion &Of);
/// Whether Operand is on the wrong side, by evidence that holds here.
bool isProvedWrong(const CublasCall &Call, const Access &Operand);

/// As the user spelled it.
llvm::StringRef routineName(const CublasCall &Call);
/// The function that the call at Where names, or "this call".
std::string calleeName(const flow::Program &Code, Site Where);
/// The argument's text in quotes, or words for it.
std::string argumentName(const std::string &Text, const api::Parameter &For);
std::string argumentName(const CublasCall &Call, int Parameter);
std::string argumentName(const CublasCall &Call, const Access &Operand);
/// "reads" or "writes".
llvm::StringRef verb(const Access &Operand);
std::string print(const CublasCall &Call, Polynomial Number);
llvm::StringRef objectName(api::ObjectKind Kind);
/// The name of the enumerator, or else the number.
std::string enumeratorName(const api::Enumeration *Values, int64_t Number);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_WORDING_H
