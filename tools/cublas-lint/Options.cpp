#include "Options.h"

#include "Queries.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace cublas_lint::command {
namespace {

enum class When : uint8_t { Auto, Always, Never };

constexpr const char *Overview = R"(finds misuse of cuBLAS before it runs

  cublas-lint solver.cu          one file, with the rest of its project
  cublas-lint                    everything below this folder
  cublas-lint -p build           everything in build/compile_commands.json
  cublas-lint a.c -- -Iinclude   with these flags and no database

Exits with 0 if all is clean, 1 if there are findings, and 2 after a usage error
or if cuBLAS code could not be analysed.
)";

Choice<When>
    Colour("colour", cl::cat(Output), cl::desc("When to use colour"),
           cl::values(clEnumValN(When::Auto, "auto", "On a terminal (default)"),
                      clEnumValN(When::Always, "always", "In a pipe too"),
                      clEnumValN(When::Never, "never", "Not at all")));

/// LLVM has an option of this name, which gives way.
cl::opt<bool> &statistics() {
  static cl::opt<bool> Option("stats", cl::cat(Output),
                              cl::desc("Say how much could be decided"));
  return Option;
}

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
  cl::SetVersionPrinter(printVersion);
}

void chooseColours() {
  bool IsRefused = !sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (raw_fd_ostream *OS : {&outs(), &errs()})
    OS->enable_colors(Colour == When::Always ||
                      (Colour == When::Auto && !IsRefused && OS->has_colors()));
}

} // namespace

bool wantsStatistics() { return statistics(); }

bool parseOptions(int Count, char **Words) {
  char **Dashes = std::find(Words + 1, Words + Count, StringRef("--"));
  if (Dashes != Words + Count)
    CompilerFlags.emplace(Dashes + 1, Words + Count);
  registerOptions();
  if (!cl::ParseCommandLineOptions(Dashes - Words, Words, Overview, &errs()))
    return false;
  chooseColours();
  return true;
}

} // namespace cublas_lint::command
