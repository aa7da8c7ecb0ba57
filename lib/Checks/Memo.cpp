#include "Checks/Memo.h"

#include "IR/Archive.h"
#include "IR/ReportSchema.h"

#include "llvm/ADT/StringSet.h"

namespace cublas_lint::checks {
namespace {

using flow::FunctionId;

struct StoredFunction {
  /// Its numbers in the program that wrote it.
  FunctionId Id = 0;
  flow::Site First = 0;
  /// Its fingerprints.
  uint64_t Name = 0, Code = 0, Place = 0, Surroundings = 0;
};

struct StoredClass {
  std::string Key;
  uint64_t Print = 0;
};

struct StoredTask {
  flow::Task Work;
  Observations Seen;
};

struct StoredProgram {
  uint64_t Print = 0;
  std::vector<StoredFunction> Functions; ///< By Id, and so by First.
  std::vector<StoredClass> Classes;
  std::vector<StoredTask> Tasks;
};

struct MemoSchema {
  template <class Archive, class T> static void members(Archive &Visit, T &X) {
    using Record = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Record, StoredProgram>)
      Visit(X.Print, X.Functions, X.Classes, X.Tasks);
    else if constexpr (std::is_same_v<Record, StoredFunction>)
      Visit(X.Id, X.First, X.Name, X.Code, X.Place, X.Surroundings);
    else if constexpr (std::is_same_v<Record, StoredClass>)
      Visit(X.Key, X.Print);
    else if constexpr (std::is_same_v<Record, StoredTask>)
      Visit(X.Work.Mode, X.Work.Roots, X.Work.HasObject, X.Work.IsHurried,
            X.Work.Makers, X.Work.Judged, X.Seen);
    else if constexpr (std::is_same_v<Record, Observations>)
      Visit(X.Run, X.Counted.Pointers, X.Counted.Calls, X.Sightings,
            X.Descriptions, X.TracedPaths, X.FunctionsRead, X.ClassesRead);
    else if constexpr (std::is_same_v<Record, flow::TaskResult>)
      Visit(X.Found, X.Reached, X.Entered, X.Skipped, X.Dispatched,
            X.OverBudget, X.Unfinished);
    else if constexpr (std::is_same_v<Record, flow::Suspicion>)
      // The other members mean nothing once their entry point has ended.
      Visit(X.Finding, X.MisplacedAllocation, X.AtCaller, X.Doubt.Why,
            X.Doubt.Where, X.Recheck);
    else if constexpr (std::is_same_v<Record, Tally::Pointer>)
      Visit(X.Call, X.Supplier, X.Operand, X.Worst, X.Source, X.Why);
    else if constexpr (std::is_same_v<Record, Sighting>)
      Visit(X.Where, X.Source, X.Words);
    else
      flow::ReportSchema::members(Visit, X);
  }
};

/// Shows each site and each function that a task or its result names.
void forEachNumber(StoredTask &Stored,
                   llvm::function_ref<void(flow::Site &)> OnSite,
                   llvm::function_ref<void(FunctionId &)> OnFunction) {
  const auto Sites = [&](auto &...Each) {
    ((Each != 0 ? OnSite(Each) : void()), ...);
  };
  auto &[Work, Seen] = Stored;
  flow::TaskResult &Run = Seen.Run;
  for (FunctionId &Id : llvm::concat<FunctionId>(
           Work.Roots, Work.Makers, Run.Entered, Run.Skipped, Run.Dispatched,
           Run.OverBudget, Run.Unfinished, Seen.FunctionsRead))
    OnFunction(Id);
  for (flow::Site &Where :
       llvm::concat<flow::Site>(Work.Judged, Run.Reached, Seen.Counted.Calls))
    Sites(Where);
  for (flow::Suspicion &Each : Run.Found) {
    Sites(Each.MisplacedAllocation, Each.Doubt.Where);
    if (Each.Recheck != flow::None)
      OnFunction(Each.Recheck);
  }
  for (Tally::Pointer &Each : Seen.Counted.Pointers)
    Sites(Each.Call, Each.Supplier);
  for (std::vector<Sighting> &OfCheck : Seen.Sightings)
    for (Sighting &Each : OfCheck)
      Sites(Each.Where, Each.Source);
}

/// From the numbers of the program that wrote a memo to those of this one.
class Renumbering {
public:
  Renumbering(llvm::ArrayRef<StoredFunction> Stored, const flow::Program &Code,
              flow::Fingerprints &Prints)
      : Stored(Stored), Code(Code) {
    llvm::DenseMap<uint64_t, const StoredFunction *> Named;
    for (const StoredFunction &Each : Stored)
      Named[Each.Name] = &Each;
    for (const flow::LinkedFunction &Now : Code.Functions) {
      const FunctionId Id = Code.idOf(Now);
      const StoredFunction *Then = Named.lookup(Prints.nameOf(Id));
      if (Then && Prints.ofSurroundings(Id) == Then->Surroundings &&
          (Prints.ofPlace(Now) == Then->Place ||
           Prints.ofCode(Now) == Then->Code)) {
        Unchanged[Then->Id] = Id;
        CodePrints[Id] = Then->Code;
      }
    }
  }

  /// Of the functions that have not changed, by their new numbers.
  llvm::DenseMap<FunctionId, uint64_t> CodePrints;

  /// False if the task read a function that has changed.
  bool apply(StoredTask &Task) const {
    bool Holds = true;
    const auto OnFunction = [&](FunctionId &Id) {
      Id = Unchanged.lookup_or(Id, flow::None);
      Holds &= Id != flow::None;
    };
    const auto OnSite = [&](flow::Site &Where) {
      StoredFunction Owner = *std::prev(
          llvm::partition_point(Stored, [&](const StoredFunction &Each) {
            return Each.First <= Where;
          }));
      OnFunction(Owner.Id);
      if (Holds)
        Where += Code.Functions[Owner.Id].First - Owner.First;
    };
    forEachNumber(Task, OnSite, OnFunction);
    // The engine breaks ties by the order of functions.
    return Holds && llvm::is_sorted(Task.Seen.FunctionsRead);
  }

private:
  llvm::ArrayRef<StoredFunction> Stored;
  const flow::Program &Code;
  llvm::DenseMap<FunctionId, FunctionId> Unchanged;
};

} // namespace

TaskResults Memo::read(llvm::StringRef Bytes) {
  StoredProgram Stored;
  flow::ArchiveReader<MemoSchema> In(Bytes);
  In(Stored);
  if (llvm::errorToBool(In.takeError()) || Stored.Print != Prints.ofProgram())
    return {};
  llvm::StringSet<> ChangedClasses;
  for (const StoredClass &Each : Stored.Classes)
    if (const flow::Class *Now = Whole.Layouts.find(Each.Key);
        !Now || Prints.ofClass(*Now) != Each.Print)
      ChangedClasses.insert(Each.Key);
  Renumbering Numbers(Stored.Functions, Whole.Code, Prints);
  CodePrints = std::move(Numbers.CodePrints);
  TaskResults Valid;
  for (StoredTask &Each : Stored.Tasks)
    if (llvm::none_of(Each.Seen.ClassesRead,
                      [&](llvm::StringRef Key) {
                        return ChangedClasses.contains(Key);
                      }) &&
        Numbers.apply(Each))
      Valid.emplace(std::move(Each.Work), std::move(Each.Seen));
  return Valid;
}

std::string Memo::write(TaskResults Done) {
  const flow::Program &Code = Whole.Code;
  StoredProgram Stored{Prints.ofProgram()};
  std::vector<bool> IsNamed(Code.Functions.size());
  std::set<std::string> Classes;
  for (auto &[Work, Seen] : Done) {
    Classes.insert(Seen.ClassesRead.begin(), Seen.ClassesRead.end());
    forEachNumber(
        Stored.Tasks.emplace_back(StoredTask{Work, std::move(Seen)}),
        [&](flow::Site Where) {
          IsNamed[Code.idOf(Code.functionAt(Where))] = true;
        },
        [&](FunctionId Id) { IsNamed[Id] = true; });
  }
  for (const flow::LinkedFunction &Each : Code.Functions)
    if (const FunctionId Id = Code.idOf(Each); IsNamed[Id])
      Stored.Functions.push_back(
          {Id, Each.First, Prints.nameOf(Id),
           CodePrints.contains(Id) ? CodePrints.at(Id) : Prints.ofCode(Each),
           Prints.ofPlace(Each), Prints.ofSurroundings(Id)});
  for (const std::string &Key : Classes)
    Stored.Classes.push_back({Key, Prints.ofClass(*Whole.Layouts.find(Key))});
  std::string Bytes;
  flow::ArchiveWriter<MemoSchema>{Bytes}(Stored);
  return Bytes;
}

} // namespace cublas_lint::checks
