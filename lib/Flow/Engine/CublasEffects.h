// What a cuBLAS call does to memory, streams, handles and descriptors.

#ifndef CUBLAS_LINT_FLOW_ENGINE_CUBLASEFFECTS_H
#define CUBLAS_LINT_FLOW_ENGINE_CUBLASEFFECTS_H

#include "Flow/Engine/CublasCall.h"

namespace cublas_lint::flow {

/// The writes of the operands that Call has resolved.
void applyWrites(CublasCall &Call);
/// The routine's effects. Gives its result, taking the call to succeed.
Value applyEffects(CublasCall &Call, Type Result);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_CUBLASEFFECTS_H
