// The entries of a map. A table that the path made has a place for each key
// that is a known number or address. Of any other table or key, only the entry
// that was looked up last is known, since the next key may be the same or
// another.

#ifndef CUBLAS_LINT_FLOW_DOMAINS_TABLES_H
#define CUBLAS_LINT_FLOW_DOMAINS_TABLES_H

#include "Flow/Domains/Memory.h"

namespace cublas_lint::flow {

/// The address of the entry for Key.
Value findEntry(Memory &Heap, State &S, Value Table, Value Key,
                int64_t EntryBytes);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_TABLES_H
