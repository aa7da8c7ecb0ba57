#include "Runtime/Deep/Timeline.h"

#include "Runtime/Support/Driver.h"
#include "Runtime/Support/Registry.h"

#include <algorithm>
#include <iterator>
#include <pthread.h>

namespace cublas_lint::runtime::deep {
namespace {

constexpr unsigned MaxLanes = 64;

/// For each lane, the last tick that is known to have finished.
struct Clock {
  uint64_t Ticks[MaxLanes];

  void join(const Clock &Other) {
    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
      Ticks[Lane] = std::max(Ticks[Lane], Other.Ticks[Lane]);
  }
};

struct Lane {
  uint64_t Key; ///< 0 for a free lane.
  uint64_t Stream;
  bool IsNonBlocking;
  Clock Seen;
};

// A host access that faults may come while the lock is held.
pthread_mutex_t Mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
Lane Lanes[MaxLanes];
Clock Host;
constinit Registry<Clock> Events;
uint64_t LastTick;
/// Every tick up to this has finished, whatever the clocks say.
uint64_t Finished;

} // namespace

Lock::Lock() { pthread_mutex_lock(&Mutex); }
Lock::~Lock() { pthread_mutex_unlock(&Mutex); }

/// The two default streams are other streams in another context or thread.
static uint64_t keyOf(uint64_t Stream) {
  static thread_local char Thread;
  if (Stream > PerThreadStream)
    return Stream;
  return mix(currentContext(), Stream == PerThreadStream
                                   ? reinterpret_cast<uintptr_t>(&Thread)
                                   : LegacyStream);
}

static Lane &laneOf(uint64_t Stream) {
  Stream = std::max(Stream, LegacyStream);
  const uint64_t Key = keyOf(Stream);
  Lane *Found = std::ranges::find(Lanes, Key, &Lane::Key);
  if (Found != std::end(Lanes))
    return *Found;
  Found = std::ranges::find(Lanes, 0, &Lane::Key);
  if (Found == std::end(Lanes)) {
    hostAwaitsAll();
    std::ranges::fill(Lanes, Lane());
    Found = Lanes;
  }
  return *Found = {Key, Stream,
                   Stream > PerThreadStream && isNonBlocking(Stream)};
}

Moment enqueue(uint64_t Stream) {
  Lane &Own = laneOf(Stream);
  Own.Seen.join(Host);
  // The legacy stream and the blocking streams wait for each other.
  if (!Own.IsNonBlocking)
    for (const Lane &Other : Lanes)
      if (Other.Key && !Other.IsNonBlocking &&
          (Own.Stream == LegacyStream || Other.Stream == LegacyStream))
        Own.Seen.join(Other.Seen);
  const auto Index = unsigned(&Own - Lanes);
  return {Index, Own.Seen.Ticks[Index] = ++LastTick};
}

bool isAwaited(Moment Work) {
  return Work.Tick <= std::max(Finished, Host.Ticks[Work.Lane]);
}

bool precedes(Moment Earlier, Moment Later) {
  return isAwaited(Earlier) ||
         Earlier.Tick <= Lanes[Later.Lane].Seen.Ticks[Earlier.Lane];
}

uint64_t streamOf(Moment Work) {
  const Lane &Owner = Lanes[Work.Lane];
  return Owner.Key == keyOf(Owner.Stream) ? Owner.Stream : 0;
}

void recordEvent(uint64_t Event, uint64_t Stream) {
  const Moment Now = enqueue(Stream);
  if (Clock *Recorded = Events.insert(Event))
    *Recorded = Lanes[Now.Lane].Seen;
}

void streamAwaitsEvent(uint64_t Stream, uint64_t Event) {
  if (const Clock *Recorded = Events.find(Event))
    laneOf(Stream).Seen.join(*Recorded);
  else
    hostAwaitsAll();
}

void hostAwaitsEvent(uint64_t Event) {
  if (const Clock *Recorded = Events.find(Event))
    Host.join(*Recorded);
  else
    hostAwaitsAll();
}

void hostAwaitsStream(uint64_t Stream) {
  Host.join(Lanes[enqueue(Stream).Lane].Seen);
}

void hostAwaitsAll() { Finished = LastTick; }

void forgetStream(uint64_t Stream) {
  Lane &Gone = laneOf(Stream);
  Host.join(Gone.Seen);
  Gone = Lane();
}

} // namespace cublas_lint::runtime::deep
