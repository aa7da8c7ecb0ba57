#include "Runtime/Support/ForkBarrier.h"

#include <ctime>
#include <pthread.h>

namespace cublas_lint::runtime {

static pthread_rwlock_t Gate = PTHREAD_RWLOCK_INITIALIZER;
static thread_local bool HasClosedGate;

ForkBarrier::ForkBarrier() : IsHeld(pthread_rwlock_rdlock(&Gate) == 0) {}

ForkBarrier::~ForkBarrier() {
  if (IsHeld)
    pthread_rwlock_unlock(&Gate);
}

/// Not for ever: a barrier's thread may be waiting for the one that forks.
static void closeGate() {
  timespec Deadline;
  clock_gettime(CLOCK_REALTIME, &Deadline);
  ++Deadline.tv_sec;
  HasClosedGate = pthread_rwlock_timedwrlock(&Gate, &Deadline) == 0;
}

static void openInParent() {
  if (HasClosedGate)
    pthread_rwlock_unlock(&Gate);
}

static void openInChild() { pthread_rwlock_init(&Gate, nullptr); }

[[gnu::constructor]] static void watchForks() {
  pthread_atfork(closeGate, openInParent, openInChild);
}

} // namespace cublas_lint::runtime
