#include "Driver/Lint.h"

#include "Checks/Analysis.h"
#include "Driver/Groups.h"
#include "Driver/Parsing/Modules.h"
#include "IR/Serialize.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cublas_lint::driver {
namespace {

struct Member {
  const Unit *File;
  bool IsLinted;
};

/// One call of the analysis.
struct Job {
  std::vector<Member> Members;
  const Configuration *Config;
  bool IsWhole;
  std::string Key;
};

template <class T> void sortUnique(std::vector<T> &Items) {
  sort(Items);
  Items.erase(llvm::unique(Items), Items.end());
}

void add(const report::Statistics &Part, report::Statistics &Sum) {
  using report::Statistics;
  for (unsigned Statistics::*Count :
       {&Statistics::Calls, &Statistics::Right, &Statistics::Wrong,
        &Statistics::Undecided, &Statistics::Functions, &Statistics::Skipped,
        &Statistics::OverBudget})
    Sum.*Count += Part.*Count;
  append_range(Sum.UnknownSources, Part.UnknownSources);
}

void mergeSources(std::vector<report::UnknownSource> &Sources) {
  std::map<std::pair<std::string, std::string>, unsigned> Totals;
  for (const report::UnknownSource &Each : Sources)
    Totals[{Each.Kind, Each.Name}] += Each.Arguments;
  Sources.clear();
  for (const auto &[Source, Arguments] : Totals)
    Sources.push_back({Source.first, Source.second, Arguments});
  sort(Sources, [](const auto &A, const auto &B) {
    return std::tie(B.Arguments, A.Kind, A.Name) <
           std::tie(A.Arguments, B.Kind, B.Name);
  });
}

class Linter {
public:
  Linter(const Project &Whole, Context &Run)
      : Whole(Whole), Run(Run), Code(Run) {}

  Linted lint() {
    Result.All.Gaps = Whole.Gaps;
    std::vector<Job> Jobs;
    for (const Group &Units : formGroups(Whole, Code, Run))
      addJobs(Units, Jobs);
    analyze(std::move(Jobs));
    listFiles();
    settleGaps();
    mergeSources(Result.All.Stats.UnknownSources);
    return std::move(Result);
  }

private:
  void lose(const Unit &File, const std::string &Reason, bool IsFailure) {
    Result.All.Gaps.push_back({{File.Compile.File}, "", Reason, IsFailure});
  }

  /// One for each set of options among the linted files.
  void addJobs(const Group &Units, std::vector<Job> &Jobs) {
    Group Parsed;
    std::map<std::string, const Configuration *> Configs;
    for (const Unit *Each : Units) {
      bool IsLinted = Each->Use != Role::Context;
      if (const std::string &Failure = Code.of(Each).Failure;
          !Failure.empty()) {
        lose(*Each, Failure, IsLinted);
        continue;
      }
      Parsed.push_back(Each);
      if (IsLinted)
        Configs.try_emplace(Each->Config->analysisKey(), Each->Config);
    }
    for (const auto &[Options, Config] : Configs) {
      Job &New = Jobs.emplace_back();
      New.Config = Config;
      New.IsWhole = Whole.IsWhole && Parsed.size() == Units.size() &&
                    Units.front()->Use != Role::Standby;
      for (const Unit *Each : Parsed)
        New.Members.push_back(
            {Each, Each->Use != Role::Context &&
                       Each->Config->analysisKey() == Options});
    }
  }

  std::string keyFor(const Job &Work) const {
    std::string Bytes =
        toBytes(Run.ToolVersion, Work.IsWhole, Work.Config->analysisKey());
    for (const Member &Each : Work.Members)
      Bytes += toBytes(keyOf(Code.of(Each.File).Module), Each.File->Target,
                       Each.IsLinted);
    return keyOf(Bytes);
  }

  std::string work(const Job &Work) const {
    std::map<const Lowered *, flow::Module> Modules;
    std::vector<checks::Input> Inputs;
    for (const Member &Each : Work.Members) {
      const Lowered &Stored = Code.of(Each.File);
      auto [Entry, IsNew] = Modules.try_emplace(&Stored);
      if (IsNew)
        Entry->second = cantFail(flow::deserialize(Stored.Module));
      Inputs.push_back({&Entry->second, Each.File->Target, Each.IsLinted});
    }
    checks::Settings Options = Work.Config->Settings;
    Options.WholeProgram = Work.IsWhole;
    std::string Bytes = toBytes(checks::analyze(Inputs, Options));
    if (Run.KeepsStore)
      Run.Store.put(Work.Key, Bytes);
    return Bytes;
  }

  bool take(StringRef Bytes) {
    std::optional<report::Results> Part = fromBytes<report::Results>(Bytes);
    if (!Part)
      return false;
    append_range(Result.All.Findings, Part->Findings);
    append_range(Result.All.Gaps, Part->Gaps);
    // The same whether or not a program without cuBLAS was left out.
    if (Part->Stats.Calls > 0 || !Part->Gaps.empty())
      add(Part->Stats, Result.All.Stats);
    return true;
  }

  void analyze(std::vector<Job> Jobs) {
    std::vector<Job> Missing;
    std::vector<std::string> Names;
    for (Job &Work : Jobs) {
      Work.Key = keyFor(Work);
      if (auto Stored = Run.Store.get(Work.Key);
          Stored && take(Stored->Bytes)) {
        ++Run.Spent.AnalysesFromCache;
        continue;
      }
      Names.push_back(Work.Members.front().File->Compile.File);
      Missing.push_back(std::move(Work));
    }
    Run.Spent.Analysed += Missing.size();
    std::vector<Outcome> Outcomes = Run.Pool.run(
        "analysing", Names, [&](size_t I) { return work(Missing[I]); });

    // If linked files cannot be analysed, each is tried alone.
    std::vector<Job> Alone;
    for (auto [Work, Done] : zip(Missing, Outcomes)) {
      if (Done.Failure.empty() && take(Done.Bytes))
        continue;
      if (Work.Members.size() == 1) {
        lose(*Work.Members.front().File, "analysing it " + Done.Failure,
             /*IsFailure=*/true);
        continue;
      }
      lose(*find_if(Work.Members, std::mem_fn(&Member::IsLinted))->File,
           formatv("analysing it together with {0} other files {1}, so each "
                   "was analysed alone",
                   Work.Members.size() - 1, Done.Failure),
           /*IsFailure=*/true);
      for (const Member &Each : Work.Members)
        if (Each.IsLinted)
          Alone.push_back({{Each}, Work.Config, /*IsWhole=*/false});
    }
    if (!Alone.empty())
      analyze(std::move(Alone));
  }

  void listFiles() {
    for (const Unit &Each : Whole.Units)
      if (Each.Use == Role::Linted || Each.Use == Role::Standby)
        Result.Files.try_emplace(Each.Compile.File, Each.Config);
    StringSet<> Seen;
    for (const Unit &Each : Whole.Units)
      if (Each.Use != Role::Context && Code.isLoaded(&Each))
        for (const std::string &Header : Code.of(&Each).Headers)
          if ((Each.Use == Role::Linted || Whole.isRequested(Header)) &&
              Seen.insert(Header).second && Each.Config->showsHeader(Header))
            Result.Files.try_emplace(Header, Each.Config);
  }

  void settleGaps() {
    // A function that was lost elsewhere does not fail this run.
    for (report::Gap &Lost : Result.All.Gaps)
      if (!Lost.Function.empty() && !Result.Files.contains(Lost.Where.File))
        Lost.IsFailure = false;
    sortUnique(Result.All.Gaps);
  }

  const Project &Whole;
  Context &Run;
  Modules Code;
  Linted Result;
};

} // namespace

Linted lint(const Project &Whole, Context &Run) {
  return Linter(Whole, Run).lint();
}

} // namespace cublas_lint::driver
