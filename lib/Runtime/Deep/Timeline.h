// Which GPU work is certain to finish before which, as vector clocks. Where the
// order is not understood, everything so far counts as finished.

#ifndef CUBLAS_LINT_RUNTIME_DEEP_TIMELINE_H
#define CUBLAS_LINT_RUNTIME_DEEP_TIMELINE_H

#include <cstdint>

namespace cublas_lint::runtime::deep {

/// All of the deep checks' state is used under this one lock.
class Lock {
public:
  Lock();
  ~Lock();
  Lock(const Lock &) = delete;
};

/// A piece of work in a stream.
struct Moment {
  unsigned Lane;
  uint64_t Tick;
};

Moment enqueue(uint64_t Stream);
/// Whether \p Earlier finishes before the work that \p Later's stream has last.
bool precedes(Moment Earlier, Moment Later);
/// Whether the host has waited for it.
bool isAwaited(Moment Work);
/// The stream of work that is not awaited, if this thread can name it; or 0.
uint64_t streamOf(Moment Work);

void recordEvent(uint64_t Event, uint64_t Stream);
void streamAwaitsEvent(uint64_t Stream, uint64_t Event);
void hostAwaitsEvent(uint64_t Event);
void hostAwaitsStream(uint64_t Stream);
void hostAwaitsAll();
void forgetStream(uint64_t Stream);

} // namespace cublas_lint::runtime::deep

#endif // CUBLAS_LINT_RUNTIME_DEEP_TIMELINE_H
