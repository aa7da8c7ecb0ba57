// The command. docs/command-line.md describes it.
#include "Checks/Analysis.h"
#include "Driver/Lint.h"
#include "Driver/Project/Toolkit.h"
#include "Report/Baseline.h"
#include "Report/CheckDocs.h"
#include "Report/Diff.h"
#include "Report/Fixes.h"
#include "Report/Print.h"
#include "Report/Suppression.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

#include <csignal>

using namespace llvm;
using namespace cublas_lint;
using namespace cublas_lint::driver;

namespace {

enum ExitCode : uint8_t { Clean = 0, HasFindings = 1, Failed = 2 };
enum class When : uint8_t { Auto, Always, Never };

constexpr const char *Overview = R"(finds misuse of cuBLAS before it runs

  cublas-lint solver.cu          one file, with the rest of its project
  cublas-lint                    everything below this folder
  cublas-lint -p build           everything in build/compile_commands.json
  cublas-lint a.c -- -Iinclude   with these flags and no database

Exits with 0 if all is clean, 1 if there are findings, and 2 after a usage error
or if cuBLAS code could not be analysed.
)";

cl::OptionCategory Input("What to lint"), Output("What to report"),
    Work("How to run");

cl::list<std::string> Paths(cl::Positional, cl::cat(Input),
                            cl::desc("[files or folders] [-- compiler flags]"));
cl::opt<std::string>
    DatabasePath("p", cl::cat(Input), cl::value_desc("dir"),
                 cl::desc("Read compile_commands.json from this folder"));
cl::list<std::string> ExtraArgs("extra-arg", cl::cat(Input),
                                cl::value_desc("flag"),
                                cl::desc("Add a flag to every command"));
cl::opt<std::string> CudaPath("cuda-path", cl::cat(Input),
                              cl::value_desc("dir"),
                              cl::desc("Use the headers of this CUDA toolkit"));
cl::opt<std::string> ConfigFile("config-file", cl::cat(Input),
                                cl::value_desc("file"),
                                cl::desc("Read this in place of .clang-tidy"));
cl::opt<bool> NoContext("no-context", cl::cat(Input),
                        cl::desc("Do not read the project's other files"));
cl::opt<std::string> WriteDatabase(
    "write-database", cl::cat(Input), cl::value_desc("dir"),
    cl::desc("Write a compile_commands.json that Clang accepts, and stop"));

cl::opt<std::string>
    Checks("checks", cl::cat(Output), cl::value_desc("list"),
           cl::desc("Run only these checks (a,b), or all but these (-a,-b)"));
cl::opt<bool> ListChecks("list-checks", cl::cat(Output),
                         cl::desc("List the checks, and stop"));
cl::opt<std::string> Explain("explain", cl::cat(Output),
                             cl::value_desc("check"),
                             cl::desc("Describe a check, and stop"));
cl::opt<report::Format> Format(
    "format", cl::cat(Output), cl::desc("How to print the findings"),
    cl::values(
        clEnumValN(report::Format::Text, "text", "For people (default)"),
        clEnumValN(report::Format::Json, "json", "For programs"),
        clEnumValN(report::Format::Sarif, "sarif", "SARIF 2.1.0"),
        clEnumValN(report::Format::GitHub, "github", "GitHub annotations"),
        clEnumValN(report::Format::GitLab, "gitlab", "GitLab Code Quality")));
cl::opt<When>
    Colour("colour", cl::cat(Output), cl::desc("When to use colour"),
           cl::values(clEnumValN(When::Auto, "auto", "On a terminal (default)"),
                      clEnumValN(When::Always, "always", "In a pipe too"),
                      clEnumValN(When::Never, "never", "Not at all")));
cl::opt<std::string> Baseline("baseline", cl::cat(Output),
                              cl::value_desc("file"),
                              cl::desc("Leave out the findings listed here"));
cl::opt<std::string>
    WriteBaseline("write-baseline", cl::cat(Output), cl::value_desc("file"),
                  cl::desc("Accept today's findings, and list them here"));
cl::opt<std::string>
    DiffBase("diff", cl::cat(Output), cl::value_desc("rev"),
             cl::desc("Report only what changed since this git revision"));
cl::opt<bool> UnusedNolint("unused-nolint", cl::cat(Output),
                           cl::desc("Report NOLINTs that suppress nothing"));
cl::opt<bool> Fix("fix", cl::cat(Output),
                  cl::desc("Apply the fixes that are certainly right"));
cl::opt<bool> Quiet("quiet", cl::cat(Output),
                    cl::desc("Print no progress and no summary"));
cl::opt<bool> Verbose("verbose", cl::cat(Output),
                      cl::desc("Print each file's flags, and the work done"));
/// LLVM has an option of this name, which gives way.
cl::opt<bool> &statistics() {
  static cl::opt<bool> Option("stats", cl::cat(Output),
                              cl::desc("Say how much could be decided"));
  return Option;
}

cl::opt<unsigned> Jobs("j", cl::cat(Work), cl::Prefix, cl::value_desc("count"),
                       cl::desc("Files to parse at once (default: all cores)"));
cl::opt<unsigned>
    Timeout("timeout", cl::cat(Work), cl::value_desc("seconds"), cl::init(600),
            cl::desc("Processor time for one file (default: 600)"));
cl::opt<std::string> CacheFolder(
    "cache-dir", cl::cat(Work), cl::value_desc("dir"),
    cl::desc("Keep the cache here (default: ~/.cache/cublas-lint)"));
cl::opt<unsigned> CacheSize("cache-size", cl::cat(Work), cl::value_desc("MiB"),
                            cl::init(1024),
                            cl::desc("Limit of the cache (default: 1024)"));
cl::opt<bool> NoCache("no-cache", cl::cat(Work),
                      cl::desc("Neither read nor keep a cache"));
cl::opt<bool> NoShortcuts("no-shortcuts", cl::cat(Work),
                          cl::desc("Parse every file in full, with no cache"));

cl::opt<bool> InProcess("in-process", cl::cat(Work),
                        cl::desc("Start no other process, for a debugger"));

/// Leaves only this tool's options, of the thousands that LLVM registers.
void registerOptions() {
  std::vector<cl::Option *> Foreign;
  for (auto &[Name, Option] : cl::getRegisteredOptions())
    if (Name != "help" && Name != "h" && Name != "version" &&
        !is_contained({&Input, &Output, &Work}, Option->Categories.front()))
      Foreign.push_back(Option);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();
  cl::getRegisteredOptions()["help"]->setDescription("Print this, and stop");
  statistics();
  static cl::alias Color("color", cl::aliasopt(Colour),
                         cl::desc("The same as --colour"));
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "cublas-lint " CUBLAS_LINT_VERSION "\n"
       << clang::getClangFullVersion() << '\n';
  });
}

void chooseColours() {
  bool IsRefused = !sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (raw_fd_ostream *OS : {&outs(), &errs()})
    OS->enable_colors(Colour == When::Always ||
                      (Colour == When::Auto && !IsRefused && OS->has_colors()));
}

/// Returns the folder to remove after the run, if there is one.
std::string configure(Context &Run) {
  Run.UseShortcuts = !NoShortcuts;
  Run.Pool = {InProcess ? 0 : hardware_concurrency(Jobs).compute_thread_count(),
              Timeout, !Quiet && errs().is_displayed()};
  if (NoShortcuts)
    return "";
  SmallString<256> Folder(CacheFolder.getValue());
  if (Folder.empty() && sys::path::cache_directory(Folder))
    sys::path::append(Folder, "cublas-lint");
  if (auto Self = MemoryBuffer::getFile(executablePath());
      Self && !NoCache && !Folder.empty()) {
    Run.ToolVersion =
        keyOf((*Self)->getBuffer()) + clang::getClangFullVersion();
    Run.Store = Cache(Folder.str().str());
    Run.KeepsStore = true;
    return "";
  }
  // The files of this run still share preambles.
  if (sys::fs::createUniqueDirectory("cublas-lint", Folder))
    return "";
  Run.Store = Cache(Folder.str().str());
  return Folder.str().str();
}

Linted lintAndTidyUp(const Project &Whole, Context &Run) {
  std::string Scratch = configure(Run);
  Linted Result = lint(Whole, Run);
  if (!Scratch.empty())
    std::ignore = sys::fs::remove_directories(Scratch);
  else if (Run.Spent.Parsed + Run.Spent.Analysed > 0 ||
           CacheSize.getNumOccurrences())
    Run.Store.prune(uint64_t{CacheSize} << 20);
  return Result;
}

void printCommands(const Project &Whole) {
  for (const Unit &Each : Whole.Units)
    if (Each.Use == Role::Linted)
      errs() << report::printable(join(Each.Arguments, " ") + " " +
                                  Each.Compile.File)
             << '\n';
}

void printEffort(const Effort &Spent) {
  errs() << formatv("files: {0} parsed, {1} from the cache, {2} left out\n"
                    "preambles: {3} built, {4} files started from one\n"
                    "analyses: {5} run, {6} from the cache\n",
                    Spent.Parsed, Spent.FromCache, Spent.LeftOut,
                    Spent.PreamblesBuilt, Spent.ParsedAfterPreamble,
                    Spent.Analysed, Spent.AnalysesFromCache);
}

void suppress(Linted &Result, report::Sources &Code, report::Tally &Count) {
  std::vector<report::Finding> Unused;
  if (UnusedNolint) {
    // Where code was lost, a NOLINT may yet be needed.
    std::vector<std::string> Files;
    append_range(Files, make_first_range(Result.Files));
    for (const report::Gap &Lost : Result.All.Gaps)
      erase(Files, Lost.Where.File);
    Unused = report::unusedSuppressions(
        Files, Result.All.Findings,
        [&](StringRef File, StringRef Glob) {
          return Result.Files.at(File.str())->enablesAny(Glob);
        },
        Code);
  }
  Count.Suppressed = report::removeSuppressed(Result.All.Findings, Code);
  append_range(Result.All.Findings, Unused);
  sort(Result.All.Findings);
}

Error filterAndFix(std::vector<report::Finding> &Findings,
                   const std::optional<report::Diff> &Change,
                   report::Sources &Code, report::Tally &Count) {
  if (!WriteBaseline.empty()) {
    Count.InBaseline = Findings.size();
    return report::writeBaseline(WriteBaseline, std::exchange(Findings, {}),
                                 Code);
  }
  if (!Baseline.empty())
    if (Error Failure = report::removeInBaseline(Baseline, Findings, Code)
                            .moveInto(Count.InBaseline))
      return Failure;
  if (Change)
    Count.OutsideDiff = Change->removeUntouched(Findings);
  if (Fix)
    return report::applyFixes(Findings, Code).moveInto(Count.Fixed);
  return Error::success();
}

void printResults(const report::Results &All, const report::Tally &Count,
                  report::Sources &Code) {
  report::PrintOptions Here{report::realPath(".")};
  report::print(All, Format,
                {Format == report::Format::Text
                     ? Here.Root
                     : report::projectRoot(Here.Root)},
                Code, outs());
  outs().flush();
  report::printGaps(All.Gaps, Here, errs());
  if (statistics())
    report::printStatistics(All.Stats, errs());
  if (!Quiet)
    report::printSummary(All, Count, errs());
}

/// What can be refused at once is, before a long run.
Error checkOptions(std::optional<report::Diff> &Change) {
  if (!WriteBaseline.empty() && (Fix || !DiffBase.empty()))
    return createStringError(
        "--write-baseline cannot be combined with --fix or --diff");
  if (Timeout == 0)
    return createStringError("--timeout must be at least 1");
  if (!Baseline.empty() && WriteBaseline.empty()) {
    std::vector<report::Finding> None;
    report::Sources Code;
    if (Error Failure =
            report::removeInBaseline(Baseline, None, Code).takeError())
      return Failure;
  }
  if (DiffBase.empty())
    return Error::success();
  std::string Place = report::realPath(Paths.empty() ? "." : Paths.front());
  return report::Diff::since(DiffBase, sys::fs::is_regular_file(Place)
                                           ? sys::path::parent_path(Place)
                                           : StringRef(Place))
      .moveInto(Change);
}

Expected<ExitCode> run(const Request &Wanted) {
  if (ListChecks) {
    report::listChecks(checks::checkNames(), outs());
    return Clean;
  }
  if (Explain.getNumOccurrences()) {
    if (Error Failure = report::explainCheck(Explain, outs()))
      return Failure;
    return Clean;
  }
  std::optional<report::Diff> Change;
  if (Error Failure = checkOptions(Change))
    return Failure;
  Expected<Configurations> Configs = Configurations::create(Checks, ConfigFile);
  if (!Configs)
    return Configs.takeError();
  Context Run;
  Expected<Project> Whole = loadProject(Wanted, Run.Disk, Run.Shapes, *Configs);
  if (!Whole)
    return Whole.takeError();
  if (!WriteDatabase.empty()) {
    if (Error Failure = writeDatabase(*Whole, WriteDatabase))
      return Failure;
    return Clean;
  }
  if (!Whole->Units.empty() && all_of(Whole->Units, [](const Unit &Each) {
        return Each.Config->Enabled.empty();
      }))
    return createStringError("the configuration enables no cublas- check");

  if (Verbose)
    printCommands(*Whole);
  Linted Result = lintAndTidyUp(*Whole, Run);
  if (Verbose)
    printEffort(Run.Spent);

  // Fixes and excerpts refer to the text that was analysed.
  report::Sources Code;
  for (const report::Finding &Found : Result.All.Findings)
    if (ErrorOr<StringRef> Text = Run.Disk.contents(Found.Where.File);
        Text && Fix)
      Code.add(Found.Where.File, *Text);
  report::Tally Count{Whole->countLinted()};
  suppress(Result, Code, Count);
  if (Error Failure = filterAndFix(Result.All.Findings, Change, Code, Count))
    return Failure;
  printResults(Result.All, Count, Code);
  if (any_of(Result.All.Gaps, std::mem_fn(&report::Gap::IsFailure)))
    return Failed;
  return Result.All.Findings.empty() ? Clean : HasFindings;
}

} // namespace

int main(int Count, char **Words) {
  // A file size limit then makes a write to the cache fail, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  Request Wanted;
  char **Dashes = std::find(Words + 1, Words + Count, StringRef("--"));
  if (Dashes != Words + Count)
    Wanted.Flags.emplace(Dashes + 1, Words + Count);
  registerOptions();
  if (!cl::ParseCommandLineOptions(Dashes - Words, Words, Overview, &errs()))
    return Failed;
  chooseColours();
  Wanted.Paths = Paths;
  Wanted.DatabasePath = DatabasePath;
  Wanted.ExtraFlags = ExtraArgs;
  Wanted.CudaPath = CudaPath;
  Wanted.UseContext = !NoContext;

  Expected<ExitCode> Exit = run(Wanted);
  outs().flush();
  if (Exit && outs().has_error())
    Exit = createFileError("standard output", outs().error());
  outs().clear_error();
  if (Exit)
    return *Exit;
  errs() << "cublas-lint: error: "
         << report::printable(toString(Exit.takeError())) << '\n';
  return Failed;
}
