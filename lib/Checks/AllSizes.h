// Sizes from a caller that is not known may obey rules that the program does
// not state, so one choice of them that fails proves nothing. A call that fails
// for every choice is at fault whatever those rules are. Both functions here
// try many: small and large, round and odd, and each far above the others.
#ifndef CUBLAS_LINT_CHECKS_ALLSIZES_H
#define CUBLAS_LINT_CHECKS_ALLSIZES_H

#include "Checks/Check.h"
#include "Flow/Domains/Samples.h"

namespace cublas_lint::checks {

/// Whether a test sets one size against another, as `m <= n` and `m*n < 100`
/// do. `m*n > 0` leaves each free.
bool tiesSizes(const flow::Algebra &Math, const flow::Conditions::Bound &Test);

/// The smallest choice that was tried, if Operand's End is past Size for all
/// sizes above 1, on the last turn of each loop. Both are in bytes, and
/// resolved.
std::optional<flow::Assignment> overrunsForAllSizes(CublasCall &Call,
                                                    const Access &Operand,
                                                    Polynomial End,
                                                    Polynomial Size);

/// Whether the call is rejected, or overruns an operand, whenever A and B
/// differ.
bool failsUnlessEqual(CublasCall &Call, Polynomial A, Polynomial B);

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_ALLSIZES_H
