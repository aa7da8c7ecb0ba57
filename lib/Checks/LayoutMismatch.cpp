// Every argument of such a call is valid, so the evidence is the program's own
// indexing. It may come after the call, as when a result is printed, so each
// call is suspected at first and judged when its entry point ends.
#include "Checks/Layout/Matrices.h"
#include "Checks/Layout/Remedy.h"

namespace cublas_lint::checks {
namespace {

/// How a call steps through a matrix. Sizes are in elements.
struct View {
  MatrixId Of = 0;
  const api::Operand *Shape = nullptr;
  Polynomial Start, Rows, Columns, Leading;
  int64_t ElementBytes = 0;
  bool IsWritten = false;
  std::string Name;
};

struct ViewingCall {
  const api::Routine *Routine = nullptr;
  const flow::Call *Written = nullptr;
  std::vector<Value> Arguments;
  flow::Conditions Path;
  llvm::SmallVector<View, 3> Views;
};

/// A view that disagrees with an indexing.
struct Mismatch {
  const View *Seen = nullptr;
  const Indexing *Stored = nullptr;
  Polynomial Stride;
  std::optional<Polynomial> Runs;
  bool IsTransposed = false; ///< Or else it is a block, with a wrong stride.
};

bool divides(flow::Algebra &Math, Polynomial Part, Polynomial Whole) {
  return !Part.isConstant() || !Whole.isConstant() ||
         Math.divideExactly(Whole, Part.Constant);
}

/// Whether the program means two sizes to be different things. A caller may tie
/// two parameters, unless the function itself counts runs by one of them.
bool mayDiffer(flow::Algebra &Math, const flow::Conditions &Path, Polynomial A,
               Polynomial B, bool TrustsAnySize, bool CountsRuns) {
  const Polynomial Difference = Math.sub(A, B);
  const flow::LossKind Why = Math.lossOf(Difference).Why;
  return Path.holds(Math, Difference) != Truth::No &&
         !Math.isBlurred(Difference) &&
         (TrustsAnySize || Why == flow::LossKind::Nothing ||
          (Why == flow::LossKind::UnseenCaller && CountsRuns));
}

std::optional<Mismatch> compare(flow::Algebra &Math,
                                const flow::Conditions &Path, const View &Seen,
                                const Indexing &Stored) {
  const bool IsType = Stored.Kind == Indexing::Use::Type;
  const auto *Inner = llvm::find_if(Stored.Steps, [&](const IndexStep &Each) {
    return Each.Bytes.is(Seen.ElementBytes);
  });
  if ((Inner == Stored.Steps.end()) != IsType)
    return std::nullopt;
  for (const IndexStep &Outer : Stored.Steps) {
    const std::optional<Polynomial> Stride =
        Math.divideExactly(Path.resolve(Math, Outer.Bytes), Seen.ElementBytes);
    if (!Stride || Stride->is(1) ||
        !mayDiffer(Math, Path, *Stride, Seen.Leading, IsType,
                   Outer.Count == Seen.Leading))
      continue;
    const Polynomial Offset = Math.sub(Seen.Start, Stored.Start);
    if (Offset.is(0) && Seen.Columns == *Stride && Seen.Leading == Seen.Rows)
      return Mismatch{&Seen, &Stored, *Stride, Seen.Rows, true};
    // A block of the matrix, where the leading dimension is no reshape of it.
    if (!Outer.Count || !Outer.Count->isConstant() || !Offset.isConstant() ||
        !Seen.Rows.isConstant() || !Seen.Columns.isConstant() ||
        divides(Math, Seen.Leading, *Stride) ||
        divides(Math, *Stride, Seen.Leading) || Stored.Steps.size() > 2)
      continue;
    const int64_t FirstRun =
        Offset.Constant / (Stride->Constant * Seen.ElementBytes);
    const bool IsInside =
        Offset.Constant >= 0 && FirstRun < Outer.Count->Constant;
    const bool IsPackedBlock =
        Seen.Leading == Seen.Rows && Seen.Rows.Constant < Stride->Constant &&
        Seen.Columns.Constant <= Outer.Count->Constant - FirstRun;
    if (IsInside && (IsPackedBlock || Seen.Leading == *Outer.Count))
      return Mismatch{&Seen, &Stored, *Stride, Outer.Count, false};
  }
  return std::nullopt;
}

class LayoutMismatch final : public Check {
  void entryStarts() override {
    Data = {};
    Calls.clear();
  }

  void elementAccess(const flow::Moment &At,
                     const flow::ElementAccess &Use) override {
    Data.access(At, Use);
  }

  void externalCall(const flow::Moment &At, const flow::ExternalCall &Call,
                    Suspicions &) override {
    Data.call(At, Call);
  }

  bool entersKernel(const flow::Moment &, const flow::ExternalCall &) override {
    return Data.wantsKernel();
  }

  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    if (Call.Routine.IsTransfer)
      return transfer(Call);
    if (!Call.Routine.IsCompute)
      return;
    ViewingCall Made{&Call.Routine, &Call.Written, Call.Arguments.vec(),
                     Call.At.Now.Path};
    for (const Access &Each : Call.Accesses)
      if (Each.Reads == Truth::Yes)
        addView(Call, Each, /*IsWritten=*/false, Made);
    for (const Access &Each : Call.Accesses)
      if (Each.Writes != Truth::No && Each.Pointer.isPointer()) {
        Data.seal(Data.renew(Call.At.Now, Each.Pointer.Region, Call.At.site()));
        addView(Call, Each, /*IsWritten=*/true, Made);
      }
    const auto IsOblong = [](const View &Each) {
      return Each.Rows != Each.Columns;
    };
    if (Made.Views.empty() || Call.At.turnsMade() > 1 || isElementwise(Call))
      return;
    Calls.push_back(std::move(Made));
    if (Call.HasBadSize || llvm::none_of(Calls.back().Views, IsOblong) ||
        llvm::any_of(Call.Accesses, std::mem_fn(&Access::IsReported)))
      return;
    reportOn(Call, api::NoParameter, "", Found).Cause = Calls.size();
  }

  bool stands(flow::Memory &Heap, flow::Suspicion &Made) override {
    const ViewingCall &Call = Calls[Made.Cause - 1];
    llvm::SmallVector<Mismatch, 3> Wrong;
    bool ResultIsKnown = false;
    for (const View &Each : Call.Views)
      if (isConfirmed(Heap.Math, Call.Path, Each))
        ResultIsKnown |= Each.IsWritten;
      else if (const auto Found = mismatchOf(Heap.Math, Call.Path, Each))
        Wrong.push_back(*Found);
    if (!Wrong.empty())
      explain(Heap, Call, Wrong, ResultIsKnown, Made);
    return !Wrong.empty();
  }

  void transfer(CublasCall &Call) {
    const auto IsPacked = [&](const Access &Each) {
      return Call.number(Each.Shape->Rows) == Call.number(Each.Shape->Leading);
    };
    if (Call.Accesses.size() == 2)
      Data.copy(Call.At, Call.Accesses[1].Pointer,
                llvm::all_of(Call.Accesses, IsPacked) ? Call.Accesses[0].Pointer
                                                      : Value());
  }

  /// A sum of matrices of one shape comes out the same in any layout.
  static bool isElementwise(CublasCall &Call) {
    llvm::SmallVector<
        std::pair<std::optional<Polynomial>, std::optional<Polynomial>>, 3>
        Shapes;
    for (const Access &Each : Call.Accesses)
      if (Each.Shape->Kind == api::OperandKind::Data)
        Shapes.emplace_back(Call.number(Each.Shape->Rows),
                            Call.number(Each.Shape->Columns));
    return llvm::all_equal(Shapes);
  }

  void addView(CublasCall &Call, const Access &Operand, bool IsWritten,
               ViewingCall &To) {
    const api::Operand &Shape = *Operand.Shape;
    if (!Shape.IsMatrix || !Shape.IsDense || Operand.IsTable ||
        !Operand.Pointer.isPointer() || Operand.ElementSize.value_or(0) <= 0)
      return;
    const auto Size = [&](const api::Formula *Node) {
      return Call.At.Now.Path.resolve(Call.At.Heap.Math,
                                      Call.number(Node).value_or(Polynomial()));
    };
    View Seen{Data.in(Call.At.Now, Operand.Pointer.Region),
              &Shape,
              Operand.Pointer.Number,
              Size(Shape.Rows),
              Size(Shape.Columns),
              Size(Shape.Leading),
              *Operand.ElementSize,
              IsWritten,
              argumentName(Call, Operand)};
    Data.seal(Seen.Of);
    if (llvm::all_of(std::array{Seen.Rows, Seen.Columns, Seen.Leading},
                     [](Polynomial Each) {
                       return !Each.isConstant() || Each.Constant > 1;
                     }))
      To.Views.push_back(std::move(Seen));
  }

  /// Some of the program's own code steps through it as the call does.
  bool isConfirmed(flow::Algebra &Math, const flow::Conditions &Path,
                   const View &Seen) const {
    const Polynomial Bytes = Math.mul(Seen.Leading, {Seen.ElementBytes});
    return llvm::any_of(Data.indexings(Seen.Of), [&](const Indexing *Use) {
      return (Use->Kind == Indexing::Use::Write || Data.showsLayout(*Use)) &&
             llvm::any_of(Use->Steps, [&](const IndexStep &Each) {
               return Path.resolve(Math, Each.Bytes) == Bytes;
             });
    });
  }

  std::optional<Mismatch> mismatchOf(flow::Algebra &Math,
                                     const flow::Conditions &Path,
                                     const View &Seen) const {
    for (const Indexing *Use : Data.indexings(Seen.Of)) {
      const std::optional<Mismatch> Found = compare(Math, Path, Seen, *Use);
      // Code on another arm of a branch may lay the same buffer out otherwise.
      if (!Found || !Data.showsLayout(*Use) ||
          !Path.contradictions(Use->Path).empty())
        continue;
      // Another call that has it right shows that this one is a reshape.
      for (const ViewingCall &Call : Calls)
        for (const View &Other : Call.Views)
          if (Other.Of == Seen.Of && Other.Leading == Found->Stride &&
              Found->IsTransposed)
            return std::nullopt;
      return Found;
    }
    return std::nullopt;
  }

  static void explain(flow::Memory &Heap, const ViewingCall &Call,
                      llvm::ArrayRef<Mismatch> Wrong, bool ResultIsKnown,
                      flow::Suspicion &Made) {
    const flow::Algebra &Math = Heap.Math;
    const auto &[Seen, Stored, Stride, Runs, IsTransposed] = Wrong.front();
    report::Finding &Found = Made.Finding;
    Found.About->Operand = Seen->Shape->Name;
    Found.Message = formatv(
        "{0} is laid out as {1} runs of {2} elements, but {3} {4} '{5}' as {6} "
        "runs of {7}",
        Seen->Name, Math.print(*Runs), Math.print(Stride), Call.Routine->Name,
        Seen->IsWritten ? "writes" : "reads", Seen->Shape->Name,
        Math.print(Seen->Columns), Math.print(Seen->Rows));
    if (Seen->Leading != Seen->Rows)
      Found.Message += formatv(", {0} apart", Math.print(Seen->Leading));
    const std::vector<report::Note> Callers = std::exchange(Found.Notes, {});
    llvm::SmallVector<const api::Operand *, 3> RowMajor;
    for (const Mismatch &Each : Wrong) {
      if (llvm::is_contained(RowMajor, Each.Seen->Shape))
        continue;
      RowMajor.push_back(Each.Seen->Shape);
      note(Made, Heap.Code, Each.Stored->Where,
           formatv("{0} shows that the runs of '{1}' are {2} apart",
                   Each.Stored->Kind == Indexing::Use::Type ? "its type"
                                                            : "this indexing",
                   Each.Seen->Shape->Name, Math.print(Each.Stride)));
    }
    Found.Notes.push_back(
        {Found.Where,
         llvm::all_of(Wrong, std::mem_fn(&Mismatch::IsTransposed))
             ? remedyForRows(*Call.Routine, *Call.Written, Call.Arguments,
                             RowMajor, ResultIsKnown)
             : "a block of a matrix has the leading dimension of the whole"});
    llvm::append_range(Found.Notes, Callers);
  }

  Matrices Data;
  std::vector<ViewingCall> Calls; ///< A suspicion's Cause counts them from 1.
};

} // namespace

std::unique_ptr<Check> makeLayoutMismatch() {
  return std::make_unique<LayoutMismatch>();
}

} // namespace cublas_lint::checks
