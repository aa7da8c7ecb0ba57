// Operators and conversions on abstract values.

#ifndef CUBLAS_LINT_FLOW_DOMAINS_ARITHMETIC_H
#define CUBLAS_LINT_FLOW_DOMAINS_ARITHMETIC_H

#include "Flow/Domains/Memory.h"

namespace cublas_lint::flow {

/// Where is the cause of a result that wraps.
Value compute(Memory &Heap, Opcode Op, Type Ty, Value A, Value B,
              Site Where = 0);
Value convert(Memory &Heap, Value From, Type To, Site Where);
Value advance(Memory &Heap, Value Pointer, Value Index, int64_t Scale);
/// Pointer, seen as a pointer to Element.
Value retype(const Memory &Heap, Value Pointer, api::DataType Element);
/// A polynomial that is zero exactly when V is.
Polynomial truthOf(Memory &Heap, Value V);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_ARITHMETIC_H
