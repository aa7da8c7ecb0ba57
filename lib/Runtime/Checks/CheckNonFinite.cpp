// --nan: the first call that is given Inf or NaN, or makes one from finite
// inputs. Every operand is copied to the host and searched, before and after
// the call.
#include "Runtime/Checks/Checks.h"
#include "Runtime/Memory/NonFinite.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Host.h"
#include "Runtime/Support/Modes.h"
#include "Runtime/Support/Phrase.h"

#include <cinttypes>

namespace cublas_lint::runtime {

using namespace api;

namespace {

struct BadElement {
  const char *Is; ///< "NaN" or "Inf".
  int64_t Batch, Row, Column, Offset;
};

/// What the search before this thread's call found, for the one after it.
struct Prior {
  bool IsComplete;
  /// A triangular or banded input has a bad element, perhaps where it is not
  /// read.
  const Operand *Doubtful;
  /// The set of such outputs that had one already, perhaps where none is
  /// written.
  uint32_t SpoiltOutputs;
};
thread_local Prior Before;

/// Searches one operand, in the current group.
class Search {
public:
  Search(Call &Now, const Operand &Each)
      : Now(Now), Each(Each), Format(floatFormat(value(Each.Type, Untyped))),
        Size(value(Each.ElementSize)), Rows(value(Each.Rows)),
        Columns(value(Each.Columns)), Leading(value(Each.Leading)),
        Extent(value(Each.Extent)) {}

  /// Whether the call touches every element that is searched.
  bool isExact() const {
    return Each.IsDense && Leading * (Columns - 1) + Rows == Extent;
  }
  /// The first of a table's entries that belong to the group is \p FirstEntry.
  std::optional<BadElement> run(int64_t Address, int64_t FirstEntry);

  bool HasFailed = false;

private:
  int64_t value(const Formula *Node, int64_t Absent = 0) const {
    return Now.value(Node).value_or(Absent);
  }
  bool fetch(int64_t Address, void *Into, int64_t Bytes);
  std::optional<BadElement> inMatrix(int64_t Address, char *Buffer);

  static constexpr int64_t BufferBytes = 16 << 20;
  Call &Now;
  const Operand &Each;
  const std::optional<FloatFormat> Format;
  const int64_t Size, Rows, Columns, Leading, Extent;
};

} // namespace

bool Search::fetch(int64_t Address, void *Into, int64_t Bytes) {
  HasFailed |=
      findAllocation(Address).Kind == MemoryKind::Foreign
          ? !readHost(Address, Into, Bytes)
          : !readDevice(Now.stream().value_or(0), Address, Into, Bytes);
  return !HasFailed;
}

std::optional<BadElement> Search::inMatrix(int64_t Address, char *Buffer) {
  int64_t First = 0, End = 0; // The elements that are in the buffer.
  for (int64_t Column = 0; Column < Columns; ++Column)
    for (int64_t Row = 0, Offset = Column * Leading;
         Row < Rows && Offset < Extent; ++Row, ++Offset) {
      if (Offset < First || Offset >= End) {
        First = Offset;
        End = std::min(Extent, First + BufferBytes / Size);
        if (!fetch(Address + First * Size, Buffer, (End - First) * Size))
          return std::nullopt;
      }
      if (const char *Is = Format->classify(Buffer + (Offset - First) * Size))
        return BadElement{Is, 0, Row, Column, Offset};
    }
  return std::nullopt;
}

std::optional<BadElement> Search::run(int64_t Address, int64_t FirstEntry) {
  if (!Format || Size != int64_t(Format->Bytes) * Format->Parts || Extent < 1 ||
      Leading < 0)
    return std::nullopt;
  auto *Buffer =
      static_cast<char *>(malloc(std::min(Extent * Size, BufferBytes)));
  HasFailed = !Buffer;
  const int64_t Count = value(Each.BatchCount, 1);
  std::optional<BadElement> Found;
  for (int64_t Batch = 0; Batch < Count && !Found && !HasFailed; ++Batch) {
    int64_t Start = Address + Batch * value(Each.BatchStride) * Size;
    if (Each.IsTable && !fetch(Address + (FirstEntry + Batch) * sizeof Start,
                               &Start, sizeof Start))
      break;
    if ((Found = inMatrix(Start, Buffer)))
      Found->Batch = FirstEntry + Batch;
  }
  free(Buffer);
  return Found;
}

static const char *nameOf(const Enumeration &Values, Number Value) {
  const auto Found =
      std::ranges::find(Values.Values, Value.value_or(-1), &Enumerator::Value);
  return Found == Values.Values.end() ? nullptr : Found->Name;
}

/// A compute type that is given, or else the type of the operand.
static std::string_view computeType(Call &Now, const Operand &Typed) {
  auto IsComputeType = [](const Enumeration *Values) {
    return Values && std::string_view(Values->Values.front().Name)
                         .starts_with("CUBLAS_COMPUTE_");
  };
  for (int Index = 0; const Parameter &Each : Now.Routine.Parameters) {
    const char *Name = nullptr;
    if (IsComputeType(Each.Values))
      Name = nameOf(*Each.Values, Now.Arguments[Index]);
    for (const Attribute &Held : attributes())
      if (Held.Object == Each.Object && IsComputeType(Held.Values))
        Name =
            nameOf(*Held.Values, Now.attribute(Now.Arguments[Index], Held.Id));
    if (Name)
      return Name;
    ++Index;
  }
  return typeName(Now.value(Typed.Type).value_or(Untyped));
}

static Phrase describe(Call &Now, const Operand &Each, const BadElement &Bad) {
  const Phrase Batch(" of batch %" PRId64, Bad.Batch);
  const Phrase Cell(" (row %" PRId64 ", column %" PRId64 ")", Bad.Row,
                    Bad.Column);
  // An Lt matrix may be stored by rows or in tiles.
  const bool HasCells = Each.IsMatrix && Now.Routine.Family != Interface::Lt;
  const std::string_view Type = computeType(Now, Each);
  return Phrase("%s in '%s', at element %" PRId64 "%s%s; it computes in %.*s",
                Bad.Is, Each.Name, Bad.Offset, HasCells ? Cell.Text : "",
                Each.IsTable || Now.value(Each.BatchCount) > 1 ? Batch.Text
                                                               : "",
                int(Type.size()), Type.data());
}

/// Later calls would only show the same values spreading.
static void report(Call &Now, const Operand &Each, const Phrase &Deed,
                   const BadElement &Bad) {
  setMode(Mode::NonFinite, false);
  observe({.Check = check::NonFinite, .Call = &Now.From, .Operand = Each.Name},
          "%s %s %s", Now.Routine.Name, Deed.Text,
          describe(Now, Each, Bad).Text);
}

/// Calls \p Visit(Operand, Search, Address, FirstEntry) on what the call uses,
/// in each of its groups, until there is a report. False if memory was
/// unreadable.
static bool searchOperands(Call &Now, auto Visit) {
  bool IsComplete = true;
  int64_t FirstEntry = 0;
  const int64_t Groups = Now.value(Now.Routine.GroupCount).value_or(1);
  for (; Now.Group < Groups; ++Now.Group) {
    Now.forEachOperand([&](const Operand &Each, int64_t Address) {
      if (!isOn(Mode::NonFinite) || Each.Kind == OperandKind::Workspace ||
          !Now.awaitValue(Each.Used, 1).value_or(0))
        return;
      if (Now.Routine.GroupCount && Each.Kind == OperandKind::Scalar)
        Address += Now.Group * Now.value(Each.ElementSize).value_or(0);
      Search Elements(Now, Each);
      Visit(Each, Elements, Address, Each.IsTable ? FirstEntry : 0);
      if (Elements.HasFailed)
        Now.leaveUnchecked(Each.Name, "it could not be searched for NaN: its "
                                      "stream is busy, or being captured");
      IsComplete &= !Elements.HasFailed;
    });
    const auto Table =
        std::ranges::find_if(Now.Routine.Operands, &Operand::IsTable);
    if (Table != Now.Routine.Operands.end())
      FirstEntry += Now.value(Table->BatchCount).value_or(0);
  }
  Now.Group = 0;
  return IsComplete;
}

static uint32_t bitOf(const Call &Now, const Operand &Each) {
  return uint32_t(1) << (&Each - Now.Routine.Operands.data());
}

void checkInputsFinite(Call &Now) {
  Before = {};
  Before.IsComplete =
      searchOperands(Now, [&](const Operand &Each, Search &Elements,
                              int64_t Address, int64_t FirstEntry) {
        const bool IsRead = Now.awaitValue(Each.Reads).value_or(0);
        if (!IsRead && Elements.isExact())
          return;
        const std::optional<BadElement> Bad = Elements.run(Address, FirstEntry);
        if (!Bad)
          return;
        if (Elements.isExact())
          return report(Now, Each, Phrase("is given"), *Bad);
        Before.SpoiltOutputs |= bitOf(Now, Each);
        if (IsRead)
          Before.Doubtful = &Each;
      });
}

void checkOutputsFinite(Call &Now) {
  if (!Before.IsComplete)
    return;
  const Phrase Deed =
      Before.Doubtful ? Phrase("may have read Inf or NaN from '%s', and leaves",
                               Before.Doubtful->Name)
                      : Phrase("turns finite inputs into");
  searchOperands(Now, [&](const Operand &Each, Search &Elements,
                          int64_t Address, int64_t FirstEntry) {
    if (Now.value(Each.Writes) != 1 || Before.SpoiltOutputs & bitOf(Now, Each))
      return;
    if (const std::optional<BadElement> Bad = Elements.run(Address, FirstEntry))
      report(Now, Each, Deed, *Bad);
  });
}

} // namespace cublas_lint::runtime
