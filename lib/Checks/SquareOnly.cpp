#include "Checks/SquareOnly.h"

#include "Checks/AllSizes.h"
#include "Checks/Wording.h"

namespace cublas_lint::checks {

/// Twice, since one equation may lead to another.
static Polynomial simplest(CublasCall &Call, Polynomial Size) {
  flow::Algebra &Math = Call.At.Heap.Math;
  return Call.Assumed.resolve(Math, Call.Assumed.resolve(Math, Size));
}

namespace {

struct MatrixSizes {
  MatrixSizes(CublasCall &Call, const Access &Of) {
    if (!Of.Shape->IsMatrix || !Of.Shape->IsDense || Of.Used != Truth::Yes)
      return;
    const auto Size = [&](const api::Formula *Node) {
      return simplest(Call, Call.number(Node).value_or(Polynomial()));
    };
    Rows = Size(Of.Shape->Rows);
    Columns = Size(Of.Shape->Columns);
    Leading = Size(Of.Shape->Leading);
  }

  Polynomial Rows, Columns, Leading;
};

} // namespace

/// Whether a caller chooses each, and no chain of tests ties them together.
static bool areChosenFreely(CublasCall &Call, Polynomial A, Polynomial B) {
  const flow::Algebra &Math = Call.At.Heap.Math;
  const flow::Conditions &Path = Call.At.Now.Path;
  llvm::SmallVector<flow::Symbol> OfA;
  llvm::SmallVector<flow::Symbol> OfB;
  Math.leaves(A, OfA);
  Math.leaves(B, OfB);
  const auto IsChosen = [&](flow::Symbol Each) {
    const flow::SymbolInfo &Info = Math.info(Each);
    return Info.Lost.Why == flow::LossKind::UnseenCaller && !Info.IsBlurred &&
           !Info.WasForgotten;
  };
  if (Path.isIncomplete() || !llvm::all_of(OfA, IsChosen) ||
      !llvm::all_of(OfB, IsChosen))
    return false;
  const auto IsTied = [&](flow::Symbol Each) {
    return llvm::is_contained(OfA, Each);
  };
  for (size_t Known = 0; std::exchange(Known, OfA.size()) != OfA.size();)
    for (const flow::Conditions::Bound &Each : Path.bounds())
      if (tiesSizes(Math, Each) && Math.mentions({0, Each.Terms}, IsTied))
        Math.leaves({0, Each.Terms}, OfA);
  return llvm::none_of(OfB, IsTied);
}

/// Whether the matrix is given with the other side as its rows than the one
/// that its class lays out in a run.
static bool hasSidesSwapped(CublasCall &Call, const Access &Matrix) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const auto [Rows, Columns, Leading] = MatrixSizes(Call, Matrix);
  const flow::Region &Memory = Call.At.Heap.region(Matrix.Pointer.Region);
  const Polynomial Height = simplest(Call, Memory.Sides[0]);
  const Polynomial Width = simplest(Call, Memory.Sides[1]);
  if (Memory.Pitch.is(0))
    return Leading == Columns &&
           std::minmax({Height, Width}) == std::minmax({Rows, Columns});
  return Rows == Height && Columns == Width &&
         Math.mul(Leading, {Matrix.ElementSize.value_or(0)}) ==
             simplest(Call, Memory.Pitch) &&
         !Math.mentions(
             Math.sub(Rows, Columns),
             [&](flow::Symbol Each) { return Math.info(Each).MayBeChecked; }) &&
         areChosenFreely(Call, Rows, Leading);
}

/// Whether the call is given Number as one of its own sizes, such as m or k.
static bool isSizeOfCall(CublasCall &Call, Polynomial Number) {
  return llvm::any_of(
      llvm::zip(Call.Routine.Parameters, Call.Arguments), [&](auto Each) {
        const auto &[Wanted, Given] = Each;
        return Wanted.Kind == api::Role::Size && Given.isInteger() &&
               simplest(Call, Given.Number) == Number;
      });
}

std::string whyOnlySquare(CublasCall &Call, int LeadingParameter) {
  flow::Memory &Heap = Call.At.Heap;
  const auto Matrix = llvm::find_if(Call.Accesses, [&](const Access &Each) {
    return Each.Shape->LeadingParameter == LeadingParameter;
  });
  if (Matrix == Call.Accesses.end() || !Matrix->Pointer.isPointer())
    return "";
  const auto [Rows, Columns, Leading] = MatrixSizes(Call, *Matrix);
  if (Rows.isConstant() || Leading.isConstant() || Rows == Leading)
    return "";
  if (hasSidesSwapped(Call, *Matrix))
    return ", and its class allows a matrix of any shape";
  const auto OnlyIfEqual = [&](const std::string &Reason) {
    return formatv("; {0}, so the call works only if the two are equal", Reason)
        .str();
  };
  const bool AreFree =
      !Call.At.IsSpeculative && areChosenFreely(Call, Rows, Leading);
  for (const Access &Each : Call.Accesses)
    if (const MatrixSizes Other(Call, Each);
        AreFree && Other.Rows == Leading && Other.Leading == Rows)
      return OnlyIfEqual(formatv("'{0}' needs the reverse", Each.Shape->Name));
  const std::optional<Polynomial> Held =
      Heap.sizeFromStart(Call.At.Now, Matrix->Pointer);
  if (AreFree && Leading == Columns && Held && Matrix->ElementSize &&
      !Matrix->IsTable &&
      simplest(Call, *Held) ==
          Heap.Math.mul(Heap.Math.mul(Rows, Columns), {*Matrix->ElementSize}))
    return OnlyIfEqual(
        formatv("'{0}' has no room for more", Matrix->Shape->Name));
  // Sizes that must agree, as the inner ones of a product, may stand for each
  // other. Two sizes of one call need not agree.
  if (isSizeOfCall(Call, Leading) && failsUnlessEqual(Call, Rows, Leading))
    return OnlyIfEqual("a larger one overruns an operand");
  return "";
}

std::optional<Polynomial> missingFactor(CublasCall &Call, const Access &Operand,
                                        Polynomial Bytes) {
  flow::Algebra &Math = Call.At.Heap.Math;
  if (Call.At.IsSpeculative || Bytes.isConstant())
    return std::nullopt;
  Bytes = simplest(Call, Bytes);
  const Polynomial Touched = simplest(Call, *Call.bytes(Operand));
  llvm::SmallVector<flow::Symbol> Counts;
  for (const api::Formula *Size :
       {Operand.Shape->Rows, Operand.Shape->Columns, Operand.Shape->BatchCount})
    Math.leaves(simplest(Call, Call.number(Size).value_or(Polynomial())),
                Counts);
  for (const flow::Symbol Each : Counts)
    if (const Polynomial Factor = flow::Algebra::of(Each);
        Math.info(Each).isUncheckedParameter() &&
        Touched == Math.mul(Bytes, Factor) &&
        Call.Assumed.range(Math, Factor).High > 1 &&
        areChosenFreely(Call, Factor, Bytes))
      return Factor;
  return std::nullopt;
}

} // namespace cublas_lint::checks
