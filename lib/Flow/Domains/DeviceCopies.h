// The table in which OpenACC and OpenMP find the device copy of host memory.
//
// A host object's DeviceCopy is null, or points to where its first byte would
// be in the copy, or is unknown. It is trusted only for an object that the path
// allocated and that unseen code was never given, since that code could have
// made or freed a copy. An entry point that copies a parameter's memory in or
// out around a region must work when that has no copy yet, so it is run so.

#ifndef CUBLAS_LINT_FLOW_DOMAINS_DEVICECOPIES_H
#define CUBLAS_LINT_FLOW_DOMAINS_DEVICECOPIES_H

#include "Flow/Domains/Memory.h"

namespace cublas_lint::flow {

/// Part of a host object, as a data clause names it.
struct Section {
  Value Start;
  std::optional<Polynomial> Bytes;
  bool IsCopied = false; ///< To the device on entry, or from it on exit.
};

enum class Entering : uint8_t {
  ForGood,
  Region,        ///< A matching exit will follow.
  CopyingRegion, ///< The same, and one of the two copies the data.
};

/// Whether it made a new copy.
bool enterData(Memory &Heap, State &S, const Section &Host, Entering How,
               Site Where);
void exitData(Memory &Heap, State &S, const Section &Host, bool Frees,
              Site Where);
Value deviceAddress(Memory &Heap, State &S, Value Host, Site Where);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_DEVICECOPIES_H
