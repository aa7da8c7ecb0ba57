#include "Api/Footprint.h"
#include "Checks/AllSizes.h"
#include "Checks/SquareOnly.h"
#include "Checks/UserSteps.h"
#include "Checks/Wording.h"

namespace cublas_lint::checks {

/// " (1 + 15*16)": the first run, the steps to the last, and those of a batch.
static std::string arithmetic(CublasCall &Call, const Access &Operand) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const api::Operand &Shape = *Operand.Shape;
  const std::optional<Polynomial> Rows = Call.number(Shape.Rows);
  if (!Rows || Operand.IsTable)
    return "";
  const auto Factor = [&](Polynomial Number) {
    const std::string Text = print(Call, Number);
    return llvm::StringRef(Text).contains(' ') ? "(" + Text + ")" : Text;
  };
  Polynomial Sum = *Rows;
  std::string Text = print(Call, *Rows);
  for (const auto &[Count, Step] :
       {std::pair(Shape.Columns, Shape.Leading),
        std::pair(Operand.Entry ? nullptr : Shape.BatchCount,
                  Shape.BatchStride)}) {
    const std::optional<Polynomial> Times = Call.number(Count);
    const std::optional<Polynomial> Length = Call.number(Step);
    if (!Times || !Length || Times->is(1))
      continue;
    Sum = Math.add(Sum, Math.mul(Math.sub(*Times, {1}), *Length));
    Text +=
        formatv(" + {0}*{1}", Factor(Math.sub(*Times, {1})), Factor(*Length));
  }
  const bool IsPlainRun = Sum == Call.number(Shape.Columns) || Sum == *Rows;
  return Sum == Operand.Elements && !IsPlainRun ? " (" + Text + ")" : "";
}

static std::string unitName(const Access &Operand) {
  std::string_view Name = api::typeName(Operand.Type);
  if (Operand.Type == api::Address)
    Name = "pointer";
  else if (Name != "float" && Name != "double" && Name != "int")
    Name = Operand.ElementSize == 1 ? "byte" : "element";
  return std::string(Name) + (Operand.Elements->is(1) ? "" : "s");
}

/// A heuristic may ask for as much as the preference allowed.
static void checkHeuristicWorkspace(CublasCall &Call, Access &Operand,
                                    Polynomial Held, Suspicions &Found) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const int64_t Most = Call.At.Now.Path.range(Math, *Operand.Elements).High;
  if (!Held.isConstant() || Most <= Held.Constant ||
      Math.info(flow::Algebra::asSymbol(*Operand.Elements)).A !=
          Polynomial{Most})
    return;
  flow::Suspicion &Made = reportOn(
      Call, Operand,
      formatv("{0} may write {1} bytes of '{2}', which holds {3}",
              routineName(Call), Most, Operand.Shape->Name, Held.Constant),
      Found);
  note(Made, Call.At.Heap.Code, Call.evaluate(*Operand.Shape->Extent).Cause,
       formatv("the size is that of an algorithm chosen here, with a limit of "
               "{0} bytes",
               Most));
  noteOrigin(Made, Call.At, Operand.Pointer);
}

/// With a negative stride, each batch lies before the one that precedes it.
static void checkBackwardBatches(CublasCall &Call, Access &Operand,
                                 Polynomial Offset, Polynomial Size,
                                 Suspicions &Found) {
  const int64_t Stride = Call.constant(Operand.Shape->BatchStride).value_or(0);
  if (Stride >= 0 || !Offset.isConstant() ||
      std::abs(Offset.Constant) > flow::Endless)
    return;
  const std::optional<api::Footprint> All = api::evaluateFootprint(
      *Operand.Shape, Offset.Constant,
      [&](const api::Formula *Node) { return Call.constant(Node); });
  if (!All || All->Batch.Count < 2)
    return;
  const int64_t Before = -All->Begin;
  const int64_t Past = Size.isConstant() ? All->end() - Size.Constant : 0;
  if (Before > 0 || Past > 0)
    noteOrigin(
        reportOn(Call, Operand,
                 formatv("{0} {1} '{2}' in {3} batches with a stride of "
                         "{4}, and so {5} bytes {6} its allocation",
                         routineName(Call), verb(Operand), Operand.Shape->Name,
                         All->Batch.Count, Stride, Before > 0 ? Before : Past,
                         Before > 0 ? "before" : "past"),
                 Found),
        Call.At, Operand.Pointer);
}

/// The formulas of such an overrun are long, so it is shown by an example.
static void checkAllSizes(CublasCall &Call, Access &Operand, Polynomial Offset,
                          Polynomial Size, Suspicions &Found) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const Polynomial Last =
      Call.Assumed.resolve(Math, Math.add(Offset, *Call.bytes(Operand)));
  Size = Call.Assumed.resolve(Math, Size);
  const std::optional<flow::Assignment> Values =
      overrunsForAllSizes(Call, Operand, Last, Size);
  if (!Values)
    return;
  const std::optional<int64_t> End = Math.evaluate(Last, *Values);
  const std::optional<int64_t> Held = Math.evaluate(Size, *Values);
  if (!End || !Held)
    return;
  flow::Suspicion &Made = reportOn(
      Call, Operand,
      formatv("{0} {1} past the end of '{2}' for all sizes above 1: up to "
              "byte {3} of {4}",
              routineName(Call), verb(Operand), Operand.Shape->Name, *End,
              *Held),
      Found);
  Made.Cause = Operand.Pointer.Region;
  Made.NeedsLoopLength = !Offset.is(0);
  Made.Finding.Message += example(Math, {.Example = *Values}, Made);
  Made.Finding.Level = report::Severity::Warning;
  noteOrigin(Made, Call.At, Operand.Pointer);
}

/// The operand starts Offset bytes into memory of Size bytes.
static void checkOperand(CublasCall &Call, Access &Operand, Polynomial Offset,
                         std::optional<Polynomial> Size, Suspicions &Found) {
  flow::Algebra &Math = Call.At.Heap.Math;
  const std::optional<Polynomial> Touched = Call.bytes(Operand);
  if (Size && !Touched)
    return checkBackwardBatches(Call, Operand, Offset, *Size, Found);
  if (!Size || *Operand.ElementSize <= 0)
    return;
  const std::string Name = Operand.Entry
                               ? argumentName(Call, Operand)
                               : formatv("'{0}'", Operand.Shape->Name).str();
  if (Offset.isConstant() && Offset.Constant < 0)
    return noteOrigin(
        reportOn(
            Call, Operand,
            formatv("{0} {1} {2}, which starts {3} bytes before its allocation",
                    routineName(Call), verb(Operand), Name, -Offset.Constant),
            Found),
        Call.At, Operand.Pointer);
  if (const Polynomial Pitch =
          Call.At.Heap.region(Operand.Pointer.Region).Pitch;
      !Pitch.is(0) && Call.number(Operand.Shape->Leading) == Pitch &&
      Operand.ElementSize > 1 && Call.constant(Operand.Shape->Columns) != 1)
    return noteOrigin(
        reportOn(Call, Operand,
                 formatv("{0} {1} past the end of {2}: it steps by the pitch "
                         "in bytes, where it needs the pitch divided by {3}",
                         routineName(Call), verb(Operand), Name,
                         *Operand.ElementSize),
                 Found),
        Call.At, Operand.Pointer);
  Polynomial Held = Math.sub(*Size, Offset);
  if (Math.info(flow::Algebra::asSymbol(*Operand.Elements)).Kind ==
      flow::SymbolKind::Workspace)
    return checkHeuristicWorkspace(Call, Operand, Held, Found);
  const flow::Excess Proof = flow::exceeds(
      Math, Call.Assumed, Math.add(Offset, *Touched), *Size, Call.At.Counters);
  const std::optional<Polynomial> Missing =
      Proof.Exceeds == Truth::Maybe && Offset.is(0)
          ? missingFactor(Call, Operand, *Size)
          : std::nullopt;
  if (Proof.Exceeds == Truth::Maybe && !Missing)
    return checkAllSizes(Call, Operand, Offset, *Size, Found);
  if (Proof.Exceeds == Truth::No ||
      (!Proof.Example.empty() &&
       (isChosenByUser(Call, Operand.Shape->Leading) ||
        isChosenByUser(Call, Operand.Shape->BatchStride))))
    return;
  Held = Math.substitute(Held, [&](flow::Symbol Each) {
    return llvm::is_contained(Call.At.Counters, Each) &&
                   Proof.Example.contains(Each)
               ? std::optional(Polynomial{Proof.Example.lookup(Each)})
               : std::nullopt;
  });
  if (Proof.Counter != 0)
    Held = Math.substitute(Held, Proof.Counter, Proof.Turn);
  if (Held.isConstant() && Held.Constant < 0)
    Held = {};
  const std::optional<Polynomial> Elements =
      Math.divideExactly(Held, *Operand.ElementSize);
  flow::Suspicion &Made = reportOn(
      Call, Operand,
      formatv("{0} {1} {2} {3} of {4}{5}, which holds {6}{7}",
              routineName(Call), verb(Operand), print(Call, *Operand.Elements),
              unitName(Operand), Name, arithmetic(Call, Operand),
              print(Call, Elements.value_or(Held)), Elements ? "" : " bytes"),
      Found);
  Made.Cause = Operand.Pointer.Region;
  Made.NeedsLoopLength = !Offset.is(0);
  Made.Finding.Message +=
      (Offset.is(0) ? "" : " from there on") + example(Math, Proof, Made);
  if (Missing) {
    Made.Finding.Message +=
        formatv(", so the call works only if {0} is 1", print(Call, *Missing));
    Made.Finding.Level = report::Severity::Warning;
  }
  noteOrigin(Made, Call.At, Operand.Pointer);
}

/// What a pool gives is only as large as was asked, whatever lies behind it.
static void checkBlock(CublasCall &Call, Access &Operand, Suspicions &Found) {
  flow::Memory &Heap = Call.At.Heap;
  flow::Algebra &Math = Heap.Math;
  const flow::Block *Given = Heap.block(Operand.Pointer);
  const std::optional<Polynomial> Touched = Call.bytes(Operand);
  if (!Given || !Touched || Operand.IsReported)
    return;
  const Polynomial Offset = Math.sub(Operand.Pointer.Number, Given->Start);
  const auto IsOfEndedLoop = [&](flow::Symbol Each) {
    return Math.info(Each).Kind == flow::SymbolKind::Counter &&
           !llvm::is_contained(Call.At.Counters, Each);
  };
  // A program that stops exactly where the allocation or a later block does
  // knows what is there. So does one that steps back to an earlier block.
  if (Heap.isEnd(Call.At.Now, Given->Region,
                 Math.add(Operand.Pointer.Number, *Touched)) ||
      (Offset.isConstant() && Offset.Constant < 0) ||
      Math.mentions(Offset, IsOfEndedLoop) ||
      Math.mentions(Given->Bytes, IsOfEndedLoop))
    return;
  checkOperand(Call, Operand, Offset, Given->Bytes, Found);
  if (Operand.IsReported)
    note(Found.back(), Heap.Code, Given->Asked,
         formatv("that size is asked of {0} here",
                 calleeName(Heap.Code, Given->Asked)));
}

/// Whether it is a size that is not known to be enough, or to be too small.
static bool mayBeExceeded(CublasCall &Call, const Access &Operand) {
  flow::Memory &Heap = Call.At.Heap;
  const flow::Block *Given = Heap.block(Operand.Pointer);
  const std::optional<Polynomial> Size =
      Given ? Given->Bytes
            : Heap.object(Call.At.Now, Operand.Pointer.Region).Bytes;
  const std::optional<Polynomial> Touched = Call.bytes(Operand);
  return Touched && (!Size || flow::exceeds(Heap.Math, Call.Assumed, *Touched,
                                            *Size, Call.At.Counters)
                                      .Exceeds != Truth::No);
}

/// `n * sizeof(float)` is no number of floats, so it shows an overrun even of
/// memory whose size is not known.
static void checkUnits(CublasCall &Call, Suspicions &Found) {
  flow::Algebra &Math = Call.At.Heap.Math;
  using enum api::Role;
  for (const auto [Index, Wanted, Given] :
       llvm::enumerate(Call.Routine.Parameters, Call.Arguments)) {
    if (Given.From != flow::Origin::InBytes || !Given.isInteger() ||
        !llvm::is_contained({Size, LeadingDimension, Increment, Stride},
                            Wanted.Kind))
      continue;
    llvm::SmallVector<flow::Symbol> Factors;
    Math.leaves(Given.Number, Factors);
    const auto Overrun = llvm::find_if(Call.Accesses, [&](const Access &Each) {
      return Each.Shape->Kind == api::OperandKind::Data &&
             Each.Pointer.isPointer() && Each.Used == Truth::Yes &&
             Each.ElementSize > 1 && mayBeExceeded(Call, Each) &&
             Math.mentions(*Each.Elements, [&](flow::Symbol Factor) {
               return llvm::is_contained(Factors, Factor);
             });
    });
    if (Overrun == Call.Accesses.end())
      continue;
    const auto Parameter = static_cast<int>(Index);
    note(reportOn(Call, Parameter,
                  formatv("{0} is a size in bytes, but {1} counts '{2}' in "
                          "elements",
                          argumentName(Call, Parameter), routineName(Call),
                          Wanted.Name),
                  Found),
         Call.At.Heap.Code, Given.Cause, "it is multiplied by a sizeof here");
    Call.HasBadSize = true;
    return;
  }
}

/// As the vector before the first, on the first turn of a recurrence.
static bool isScaledAway(CublasCall &Call, const Access &Operand) {
  return Operand.Writes == Truth::No &&
         Operand.Shape->Kind == api::OperandKind::Data && Call.scalesByZero();
}

namespace {

class BufferOverrun final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    for (Access &Each : Call.Accesses)
      if (!Call.HasBadSize && !Each.IsReported && Each.Pointer.isPointer() &&
          Each.Used == Truth::Yes && !isScaledAway(Call, Each)) {
        checkOperand(
            Call, Each, Each.Pointer.Number,
            Call.At.Heap.object(Call.At.Now, Each.Pointer.Region).Bytes, Found);
        checkBlock(Call, Each, Found);
      }
    if (!Call.HasBadSize &&
        llvm::none_of(Call.Accesses, std::mem_fn(&Access::IsReported)))
      checkUnits(Call, Found);
  }
};

} // namespace

std::unique_ptr<Check> makeBufferOverrun() {
  return std::make_unique<BufferOverrun>();
}

} // namespace cublas_lint::checks
