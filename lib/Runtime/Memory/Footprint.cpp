#include "Runtime/Memory/Footprint.h"

#include <algorithm>

namespace cublas_lint::runtime {
namespace {

/// Pieces of Bytes bytes each, the first at Begin.
struct Pieces {
  int64_t Begin, Bytes;
  Progression Layout;

  int64_t at(int64_t Index) const { return Begin + Index * Layout.Step; }
};

struct IndexRange {
  int64_t First, Last;
};

} // namespace

/// Which of \p All meet the bytes from \p Begin up to \p End.
static IndexRange meeting(const Pieces &All, int64_t Begin, int64_t End) {
  const int64_t Low = Begin - All.Begin - All.Bytes, High = End - All.Begin - 1;
  const int64_t Step = All.Layout.Step;
  if (High < 0 || (Step == 0 && Low >= 0))
    return {0, -1};
  if (Step == 0)
    return {0, 0};
  return {Low < 0 ? 0 : Low / Step + 1,
          std::min(High / Step, All.Layout.Count - 1)};
}

/// Whether \p Test holds for the starts of two pieces that meet.
static bool anyMeeting(Pieces A, Pieces B, int &Budget, auto Test) {
  if (A.Layout.Step == B.Layout.Step) {
    // Only the difference of the indices matters: hold A's last piece against
    // a longer B.
    A.Begin += A.Layout.reach();
    B.Layout.Count += A.Layout.Count - 1;
    A.Layout.Count = 1;
  }
  const IndexRange Near =
      meeting(A, B.Begin, B.Begin + B.Layout.reach() + B.Bytes);
  for (int64_t I = Near.First; I <= Near.Last && Budget-- > 0; ++I) {
    const IndexRange Met = meeting(B, A.at(I), A.at(I) + A.Bytes);
    for (int64_t J = Met.First; J <= Met.Last && Budget-- > 0; ++J)
      if (Test(A.at(I), B.at(J)))
        return true;
  }
  return false;
}

bool overlap(const Footprint &First, const Footprint &Second) {
  int Budget = 8192;
  auto MatricesOverlap = [&](int64_t FirstBegin, int64_t SecondBegin) {
    return anyMeeting({FirstBegin, First.RunBytes, First.Runs},
                      {SecondBegin, Second.RunBytes, Second.Runs}, Budget,
                      [](int64_t, int64_t) { return true; });
  };
  return anyMeeting({First.Begin, First.matrixBytes(), First.Batch},
                    {Second.Begin, Second.matrixBytes(), Second.Batch}, Budget,
                    MatricesOverlap);
}

} // namespace cublas_lint::runtime
