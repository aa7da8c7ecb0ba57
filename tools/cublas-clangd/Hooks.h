// clangd has no extension point for checks or commands, and installs no
// headers. So the linker's --wrap sends clangd's calls of a few functions to
// ours, which may call the real ones. Only public types cross here; should a
// signature change, its symbol changes too and the link fails.

#ifndef CUBLAS_LINT_TOOLS_CUBLAS_CLANGD_HOOKS_H
#define CUBLAS_LINT_TOOLS_CUBLAS_CLANGD_HOOKS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <optional>

namespace clang::tidy {
struct ClangTidyOptions;
} // namespace clang::tidy
namespace clang::tooling {
class CompilationDatabase;
struct CompileCommand;
} // namespace clang::tooling

#define CLANGD_HOOK(Result, Name, Parameters, Symbol)                          \
  namespace real {                                                             \
  Result Name Parameters asm("__real_" Symbol);                                \
  }                                                                            \
  Result Name Parameters asm("__wrap_" Symbol)

namespace cublas_lint::clangd {

using TidyOptions = clang::tidy::ClangTidyOptions;
using TidyProvider = llvm::function_ref<void(TidyOptions &, llvm::StringRef)>;
using Database = std::unique_ptr<clang::tooling::CompilationDatabase>;
struct CommandMangler;
struct SymbolIndex {};

CLANGD_HOOK(std::optional<bool>, isFastTidyCheck, (llvm::StringRef Check),
            "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE");

CLANGD_HOOK(TidyOptions, getTidyOptionsForFile,
            (TidyProvider Provider, llvm::StringRef File),
            "_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS"
            "_4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_");

/// Called on each database as it is loaded.
CLANGD_HOOK(Database, inferMissingCompileCommands, (Database Listed),
            "_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_"
            "19CompilationDatabaseESt14default_deleteIS2_EE");

/// CommandMangler::operator(), the last step before a command is used.
CLANGD_HOOK(void, mangleCommand,
            (const CommandMangler *Self,
             clang::tooling::CompileCommand &Compile, llvm::StringRef File),
            "_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN"
            "4llvm9StringRefE");

/// remote::getClient, the one function that needs gRPC.
CLANGD_HOOK(std::unique_ptr<SymbolIndex>, connectToRemoteIndex,
            (llvm::StringRef Address, llvm::StringRef Root),
            "_ZN5clang6clangd6remote9getClientEN4llvm9StringRefES3_");

} // namespace cublas_lint::clangd

#endif // CUBLAS_LINT_TOOLS_CUBLAS_CLANGD_HOOKS_H
