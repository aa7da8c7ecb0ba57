// The registry of checks, and the run of all of them.
#include "Checks/StrayHostStores.h"
#include "Checks/Tally.h"
#include "Checks/Wording.h"
#include "Flow/Engine/Explore.h"

#include "llvm/ADT/StringSet.h"

#include <set>

namespace cublas_lint::checks {

llvm::ArrayRef<llvm::StringRef> checkNames() {
  static constexpr llvm::StringRef Names[]{
      "cublas-aliased-output",   "cublas-buffer-overrun",
      "cublas-char-argument",    "cublas-device-call",
      "cublas-device-pointer",   "cublas-device-symbol",
      "cublas-handle-churn",     "cublas-handle-lifetime",
      "cublas-host-pointer",     "cublas-invalid-argument",
      "cublas-misaligned",       "cublas-missing-sync",
      "cublas-one-based-index",  "cublas-pitch-ignored",
      "cublas-pointer-mode",     "cublas-shared-handle",
      "cublas-size-overflow",    "cublas-status-type",
      "cublas-stream-order",     "cublas-type-mismatch",
      "cublas-unchecked-status", "cublas-uninitialized-read",
      "cublas-use-after-free",   "cublas-workspace-reset"};
  return Names;
}

namespace {

/// Causes come before their effects: a check skips what an earlier one
/// reported.
constexpr std::array CallChecks{
    checkHandleLifetime,    checkCharArgument,    checkSizeOverflow,
    checkDeviceSymbol,      checkHostPointer,     checkDevicePointer,
    checkPointerMode,       checkUseAfterFree,    checkTypeMismatch,
    checkPitchIgnored,      checkInvalidArgument, checkMisaligned,
    checkOneBasedOperand,   checkBufferOverrun,   checkAliasedOutput,
    checkUninitializedRead, checkHeuristicCount,  checkStreamOrder,
    checkWorkspaceReset};
constexpr std::array UseChecks{checkHostDereference, checkOneBasedUse,
                               checkMissingSync, checkUnorderedUse};
constexpr std::array ProgramChecks{checkDeviceCall, checkStatusType,
                                   checkUncheckedStatus};

class Checker final : public flow::Observer {
public:
  explicit Checker(const Settings &Options) : Options(Options) {}

  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    Counts.count(Call, Options);
    Strays.observe(Call);
    for (CallCheck *Check : CallChecks)
      Check(Call, Options, Found);
    for (flow::Suspicion &Each : Found)
      noteCallers(Each, Call.At);
  }
  void memoryUse(const flow::Moment &At, const flow::MemoryUse &Use,
                 Suspicions &Found) override {
    for (UseCheck *Check : UseChecks)
      if (Found.empty())
        Check(At, Use, Found);
  }
  void leak(const flow::Moment &At, flow::RegionId Handle,
            Suspicions &Found) override {
    reportLeak(At, Handle, Found);
  }
  void churn(const flow::Moment &At, flow::RegionId Handle,
             Suspicions &Found) override {
    reportChurn(At, Handle, Found);
  }

  Tally Counts;
  StrayHostStores Strays;

private:
  const Settings &Options;
};

/// Several callers that misuse a wrapper are several faults, if another caller
/// shows that the wrapper itself is right.
void separateCallers(const flow::Program &Code, const Tally &Counts,
                     Suspicions &Found) {
  const auto Operand = [](const flow::Suspicion &Of) {
    const report::Call About = Of.Finding.About.value_or(report::Call());
    return std::pair(About.Where, About.Operand);
  };
  std::map<std::pair<report::Location, std::string>, std::set<report::Location>>
      Callers;
  for (const flow::Suspicion &Each : Found)
    if (Each.AtCaller)
      Callers[Operand(Each)].insert(Each.AtCaller->Where);
  std::erase_if(Callers,
                [](const auto &Each) { return Each.second.size() < 2; });
  if (Callers.empty())
    return;
  const auto Right = Counts.sometimesRight(Code);
  for (flow::Suspicion &Each : Found)
    if (Each.AtCaller && Callers.contains(Operand(Each)) &&
        Right.contains(Operand(Each)))
      blameCaller(Each);
}

/// One finding for each fault, and only for faults that touch a linted file.
std::vector<report::Finding> select(const flow::Program &Code,
                                    Suspicions Found) {
  llvm::StringSet<> Linted;
  for (const flow::Unit &Each : Code.Units)
    if (Each.IsLinted)
      Linted.insert_range(Each.Code->Files);
  std::set<std::tuple<report::Location, std::string, std::string>> Places;

  std::vector<report::Finding> Kept;
  for (flow::Suspicion &Each : Found) {
    report::Finding &Next = Each.Finding;
    const auto IsLinted = [&](const report::Location &Where) {
      return Linted.contains(Where.File);
    };
    if (!IsLinted(Next.Where) &&
        llvm::none_of(Next.Notes, [&](const report::Note &Note) {
          return IsLinted(Note.Where);
        }))
      continue;
    // Macros put many arguments at one place; a wrapper's caller has one for
    // many calls.
    const bool IsAtCall =
        Next.About && Next.About->Where.File == Next.Where.File;
    if (Places
            .insert(
                {Next.Where, Next.Check, IsAtCall ? Next.About->Operand : ""})
            .second)
      Kept.push_back(std::move(Next));
  }
  llvm::sort(Kept);
  return Kept;
}

} // namespace

report::Results analyze(llvm::ArrayRef<Input> Inputs, const Settings &Options) {
  llvm::StringMap<Space> Declarations;
  for (const auto &[Names, Where] :
       {std::pair(&Options.DeviceMemory, Space::Device),
        std::pair(&Options.HostMemory, Space::Host),
        std::pair(&Options.SharedMemory, Space::Shared)})
    for (const std::string &Name : *Names)
      Declarations[Name] = Where;
  report::Results Out;
  std::vector<flow::Unit> Units;
  for (const Input &Each : Inputs) {
    Units.push_back({Each.Code, Each.Target, Each.IsLinted});
    if (Each.IsLinted)
      llvm::append_range(Out.Gaps, Each.Code->Gaps);
  }
  const flow::Program Code(std::move(Units), Declarations,
                           Options.WholeProgram);
  Checker Checks(Options);
  flow::Exploration Explored;
  if (llvm::any_of(Code.Functions, [](const flow::LinkedFunction &Each) {
        return Each.LeadsToLinted;
      })) {
    const flow::Facts Known(Code);
    Explored = flow::explore(Code, Known, Checks);
    separateCallers(Code, Checks.Counts, Explored.Findings);
    Checks.Strays.report(Code, Known, Options, Explored.Findings);
  }
  const flow::Statuses Fates(Code);
  for (ProgramCheck *Check : ProgramChecks)
    Check(Code, Fates, Options, Explored.Findings);

  Out.Findings = select(Code, std::move(Explored.Findings));
  Out.Stats = Checks.Counts.total(Code, Out.Findings);
  Out.Stats.OverBudget = Explored.Gaps.size();
  llvm::append_range(Out.Gaps, Explored.Gaps);
  llvm::sort(Out.Gaps);
  Out.Gaps.erase(llvm::unique(Out.Gaps), Out.Gaps.end());
  return Out;
}

} // namespace cublas_lint::checks
