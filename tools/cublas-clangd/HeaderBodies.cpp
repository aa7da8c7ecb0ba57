// clangd precompiles a file's headers without their function bodies, which
// would hide every inline wrapper and allocator from the checks. A body is
// skipped only if all consumers agree, so this adds one that keeps them.
// The pragmas in those bodies are kept with them.

#include "Frontend/Frontend.h"
#include "Frontend/Libraries/Pragmas.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace cublas_lint::clangd {
namespace {

class BodyKeeper : public ASTConsumer {
public:
  bool shouldSkipFunctionBody(Decl *Function) override {
    return !frontend::needsBody(*Function);
  }
};

class KeepHeaderBodies : public PluginASTAction {
  ActionType getActionType() override { return AddAfterMainAction; }

  /// Declines all other work, such as indexing and completion.
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> & /*Arguments*/) override {
    return Compiler.getFrontendOpts().ProgramAction ==
           clang::frontend::GeneratePCH;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    frontend::recordPragmas(Compiler.getPreprocessor());
    return std::make_unique<BodyKeeper>();
  }
};

const FrontendPluginRegistry::Add<KeepHeaderBodies>
    Registration("cublas-header-bodies", "Keeps the bodies that checks read.");

} // namespace
} // namespace cublas_lint::clangd
