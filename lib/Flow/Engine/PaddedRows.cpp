#include "Flow/Engine/PaddedRows.h"

namespace cublas_lint::flow {

/// Whether Stride is Width rounded up, and the memory has just those rows. The
/// ways to write a rounding are many, so it is tried on numbers.
static bool isRounded(const Algebra &Math, Symbol Height, Symbol Width,
                      Polynomial Stride, Polynomial Bytes,
                      int64_t ElementBytes) {
  constexpr int64_t Rows = 3;
  constexpr int64_t RoundWidth = 4096;
  bool HasGap = false;
  for (const int64_t Columns : {int64_t{5}, int64_t{1001}, RoundWidth}) {
    const llvm::DenseMap<Symbol, int64_t> Values{{Height, Rows},
                                                 {Width, Columns}};
    const int64_t Step = Math.evaluate(Stride, Values).value_or(0);
    if (Step < Columns || Step > Columns + RoundWidth ||
        Math.evaluate(Bytes, Values) != Rows * Step * ElementBytes)
      return false;
    HasGap |= Step != Columns;
  }
  return HasGap;
}

std::optional<PaddedRows>
findPaddedRows(Memory &Heap, const State &S, Value Rows,
               const std::map<Member, Polynomial> &Values) {
  Algebra &Math = Heap.Math;
  const std::optional<Polynomial> Bytes = Heap.sizeFromStart(S, Rows);
  const int64_t Element = api::typeSize(Rows.Element);
  if (!Bytes || Element <= 0)
    return std::nullopt;
  const Region &Shape = Heap.region(Rows.Region);
  const auto Chosen = llvm::make_filter_range(Values, [&](const auto &Each) {
    return Math.info(Algebra::asSymbol(Each.second)).Lost.Why ==
           LossKind::UnseenCaller;
  });
  for (const auto &[Height, High] : Chosen)
    for (const auto &[Width, Wide] : Chosen)
      for (const auto &[Stride, Step] : Values) {
        const bool IsPitched = Shape.RowBytes == Math.mul(Wide, {Element}) &&
                               Shape.Pitch == Math.mul(Step, {Element}) &&
                               *Bytes == Math.mul(Shape.Pitch, High);
        if (High != Wide &&
            (IsPitched ||
             isRounded(Math, Algebra::asSymbol(High), Algebra::asSymbol(Wide),
                       Step, *Bytes, Element)))
          return PaddedRows{Height, Width, Stride, Element};
      }
  return std::nullopt;
}

void assumePadded(Memory &Heap, State &S, RegionId Rows,
                  std::array<std::optional<Polynomial>, 3> Fields,
                  int64_t ElementBytes) {
  Algebra &Math = Heap.Math;
  const auto &[Height, Width, Stride] = Fields;
  if (!Height || !Width || !Stride)
    return;
  Region &Shape = Heap.region(Rows);
  Shape.Pitch = Math.mul(*Stride, {ElementBytes});
  Shape.RowBytes = Math.mul(*Width, {ElementBytes});
  Shape.Sides = {*Height, *Width};
  if (const Polynomial Fits = Math.apply(Opcode::LessEqual, *Width, *Stride);
      S.Path.holds(Math, Fits) == Truth::Maybe)
    S.Path.assume(Math, Fits, true);
}

} // namespace cublas_lint::flow
