// Makes CUDA parse: nvcc's commands are translated, and every file finds the
// CUDA headers and Clang's own. Other commands keep the options that shape the
// parse. .clang-tidy adds its ExtraArgs to all.

#include "Hooks.h"
#include "SafeOptions.h"

#include "Driver/Project/Configuration.h"
#include "Driver/Project/Flags.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cublas_lint::clangd {
namespace {

bool mentions(const CompileCommand &Compile, StringRef Option) {
  return any_of(Compile.CommandLine,
                [&](StringRef Word) { return Word.starts_with(Option); });
}

bool isTranslated(const CompileCommand &Compile) {
  return mentions(Compile, "-D__CUBLAS_LINT_CUDA_MAJOR");
}

bool isWarningOption(StringRef Word) {
  return Word.starts_with("-W") && !Word.contains(',');
}

void translate(CompileCommand &Compile) {
  Expected<std::vector<std::string>> Words = driver::translateCommand(
      Compile.CommandLine, Compile.Directory, Compile.Filename);
  if (!Words) {
    // Standard error is clangd's log.
    errs() << "cublas-clangd: " + toString(Words.takeError()) + '\n';
    return;
  }
  if (!driver::isNvcc(Compile.CommandLine)) {
    auto Warnings = make_filter_range(Compile.CommandLine, isWarningOption);
    Words->insert(Words->begin() + 1, Warnings.begin(), Warnings.end());
  }
  // The last word is the file, by which clangd knows it from the options.
  Compile.Filename = Words->back();
  Compile.CommandLine = std::move(*Words);
}

/// clangd guesses the command of an unlisted file from a listed one, and would
/// drop the options that only nvcc knows. So they are translated before that.
class TranslatedDatabase : public clang::tooling::CompilationDatabase {
public:
  explicit TranslatedDatabase(Database Listed) : Listed(std::move(Listed)) {}

  std::vector<std::string> getAllFiles() const override {
    return Listed->getAllFiles();
  }

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    std::vector<CompileCommand> Commands = Listed->getCompileCommands(File);
    for (CompileCommand &Compile : Commands)
      if (driver::isNvcc(Compile.CommandLine))
        translate(Compile);
    return Commands;
  }

private:
  Database Listed;
};

/// After all other folders, so that no header that was found changes.
void addHeaderFolders(CompileCommand &Compile, const driver::Command &Read) {
  std::vector<std::string> Options;
  if (!mentions(Compile, "-resource-dir"))
    Options.push_back("-resource-dir=" + driver::resourceFolder());
  if (std::optional<driver::Toolkit> Cuda =
          expectedToOptional(driver::findToolkit(Read)))
    for (const std::string &Folder : Cuda->Folders)
      append_values(Options, "-idirafter" + Folder,
                    "-idirafter" + Folder + "/cccl");
  Compile.CommandLine.insert(find(Compile.CommandLine, "--"), Options.begin(),
                             Options.end());
}

/// clangd reports the mistakes in .clang-tidy itself.
void addExtraArguments(CompileCommand &Compile, StringRef File) {
  driver::Configurations Configs = cantFail(driver::Configurations::create({}));
  if (Expected<const driver::Configuration &> Own = Configs.of(File))
    Compile.CommandLine = Own->adjust(std::move(Compile.CommandLine));
  else
    consumeError(Own.takeError());
}

} // namespace

Database inferMissingCompileCommands(Database Listed) {
  return real::inferMissingCompileCommands(
      std::make_unique<TranslatedDatabase>(std::move(Listed)));
}

void mangleCommand(const CommandMangler *Self, CompileCommand &Compile,
                   StringRef File) {
  if (Compile.CommandLine.empty())
    return real::mangleCommand(Self, Compile, File);
  addExtraArguments(Compile, File);
  if (!isTranslated(Compile)) {
    driver::Command Read = driver::readCommand(
        Compile.CommandLine, Compile.Directory, Compile.Filename);
    if (Read.Lang == driver::Language::Cuda ||
        driver::isNvcc(Compile.CommandLine))
      translate(Compile);
    if (!isTranslated(Compile))
      addHeaderFolders(Compile, Read);
  }
  keepSafeOptions(Compile.CommandLine);
  real::mangleCommand(Self, Compile, File);
}

} // namespace cublas_lint::clangd
