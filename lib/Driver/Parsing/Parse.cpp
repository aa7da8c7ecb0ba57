#include "Driver/Parsing/Parse.h"

#include "Driver/Cache/RecordingFileSystem.h"
#include "Driver/Parsing/BodyEnd.h"
#include "Driver/Project/Paths.h"
#include "Frontend/BodyPolicy.h"
#include "Frontend/Frontend.h"
#include "Frontend/Libraries/Pragmas.h"
#include "IR/Serialize.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

#include <deque>

using namespace clang;

namespace cublas_lint::driver {
namespace {

/// Made-up paths, so that a preamble does not depend on where it is kept.
constexpr llvm::StringLiteral DirectivesPath = "/.cublas-lint/preamble";
constexpr llvm::StringLiteral PrecompiledPath = "/.cublas-lint/preamble.pch";

class ErrorLog : public DiagnosticConsumer {
public:
  std::vector<frontend::CompileError> Errors;
  /// Those after which code may be missing, with no trace in the AST.
  std::vector<report::Gap> Gaps;
  bool HasErrorInSystemHeader = false;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Errors.push_back({Info.getLocation(), Message.str().str()});
    HasErrorInSystemHeader |=
        Info.getLocation().isValid() &&
        Info.getID() != diag::err_pp_file_not_found &&
        Info.getSourceManager().isInSystemHeader(Info.getLocation());
    if (Info.getLocation().isInvalid() ||
        llvm::is_contained<unsigned>(
            {diag::err_pp_file_not_found, diag::err_pp_hash_error,
             diag::err_cannot_open_file, diag::err_pp_unterminated_conditional,
             diag::err_unterminated_block_comment},
            Info.getID()))
      Gaps.push_back(
          {locate(Info), "", Message.str().str(), /*IsFailure=*/false});
  }

private:
  /// Empty for what the command line caused.
  static report::Location locate(const Diagnostic &Info) {
    if (Info.getLocation().isInvalid())
      return {};
    const SourceManager &Sources = Info.getSourceManager();
    FullSourceLoc Where(Sources.getFileLoc(Info.getLocation()), Sources);
    OptionalFileEntryRef File = Where.getFileEntryRef();
    if (!File)
      return {};
    return {canonicalFile(File->getName()), Where.getLineNumber(),
            Where.getColumnNumber()};
  }
};

class HeaderLog : public PPCallbacks {
public:
  HeaderLog(const SourceManager &Sources, std::vector<std::string> &Headers)
      : Sources(Sources), Headers(Headers) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind) &&
        File != Sources.getMainFileID())
      if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
        Headers.push_back(canonicalFile(Entry->getName()));
  }

private:
  const SourceManager &Sources;
  std::vector<std::string> &Headers;
};

/// Those that were parsed, not loaded from a preamble, outside system headers.
void addOwnDeclarations(ASTContext &Context, std::vector<Decl *> &TopLevel) {
  for (Decl *Each : Context.getTranslationUnitDecl()->noload_decls())
    if (!Each->isFromASTFile() && Each->getLocation().isValid() &&
        !Context.getSourceManager().isInSystemHeader(Each->getLocation()))
      TopLevel.push_back(Each);
}

/// Whether the body that the parser has come to is to be skipped. If so, and in
/// a system header, this moves the lexer to its end.
bool skipBody(const Decl &Function, Preprocessor &Source) {
  if (frontend::needsBody(Function))
    return false;
  // Null inside a macro, and when the parser has looked ahead.
  auto *Raw = static_cast<Lexer *>(Source.getCurrentLexer());
  if (!Raw || !Source.getSourceManager().isInSystemHeader(Raw->getFileLoc()))
    return true;
  size_t Start = Raw->getCurrentBufferOffset();
  if (Raw->getBuffer().take_front(Start).ends_with("{"))
    if (std::optional<size_t> Length =
            findBodyEnd(Raw->getBuffer().drop_front(Start)))
      Raw->seek(Start + *Length, /*IsAtStartOfLine=*/false);
  return true;
}

/// Clang has just queued Function, to instantiate it at the end of the file.
void cancelIfUnneeded(const FunctionDecl &Function,
                      CompilerInstance &Compiler) {
  auto &Queue = Compiler.getSema().PendingInstantiations;
  if (Compiler.getFrontendOpts().SkipFunctionBodies && !Queue.empty() &&
      Queue.back().first == &Function &&
      !frontend::needsInstantiation(Function))
    Queue.pop_back();
}

/// One run of Clang, which sees the disk through Seen.
class Session : public ASTFrontendAction {
public:
  explicit Session(Files &Disk)
      : Seen(llvm::makeIntrusiveRefCnt<RecordingFileSystem>(Disk)) {}

  /// False if Clang refused the arguments.
  bool configure(ArrayRef<std::string> Arguments, StringRef File,
                 bool SkipBodies) {
    std::string Input = File.str();
    std::vector<const char *> Words;
    for (const std::string &Word : Arguments)
      Words.push_back(Word.c_str());
    llvm::append_values(Words, "--no-default-config", "-fsyntax-only",
                        "-Wno-everything", "-ferror-limit=0",
                        "-fno-spell-checking", Input.c_str());
    if (SkipBodies)
      Words.push_back("-D__CUBLAS_LINT_SKIPS_BODIES");
    DiagnosticOptions Plain;
    Invocation = createInvocation(
        Words, {CompilerInstance::createDiagnostics(*Seen, Plain, &Log, false),
                Seen, /*RecoverOnError=*/false});
    if (!Invocation)
      return false;
    Invocation->getDiagnosticOpts().ShowCarets = false;
    Invocation->getFrontendOpts().SkipFunctionBodies = SkipBodies;
    Invocation->getLangOpts().RecoveryAST = true;
    Invocation->getLangOpts().RecoveryASTType = true;
    return true;
  }

  void run() {
    CompilerInstance Compiler(Invocation);
    Compiler.setVirtualFileSystem(Seen);
    Compiler.createDiagnostics(&Log, /*ShouldOwnClient=*/false);
    // After a fatal error, such as a missing header, no other is reported and
    // no template is instantiated.
    Compiler.getDiagnostics().setFatalsAsError(true);
    Compiler.ExecuteAction(*this);
  }

  IntrusiveRefCntPtr<RecordingFileSystem> Seen;
  std::shared_ptr<CompilerInvocation> Invocation;
  ErrorLog Log;
  std::vector<std::string> Headers;

private:
  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<HeaderLog>(Compiler.getSourceManager(), Headers));
    frontend::recordPragmas(Compiler.getPreprocessor());
    return true;
  }
};

class PreambleWriter : public PCHGenerator {
public:
  PreambleWriter(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Buffer,
                 std::vector<uint64_t> &TopLevel)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     PrecompiledPath, /*isysroot=*/"", std::move(Buffer),
                     Compiler.getCodeGenOpts(), /*Extensions=*/{},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        Compiler(Compiler), TopLevel(TopLevel) {}

  bool shouldSkipFunctionBody(Decl *Function) override {
    return skipBody(*Function, getPreprocessor());
  }
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    cancelIfUnneeded(*Function, Compiler);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    PCHGenerator::HandleTranslationUnit(Context);
    if (!hasEmittedPCH())
      return;
    std::vector<Decl *> Own;
    addOwnDeclarations(Context, Own);
    for (const Decl *Each : Own)
      TopLevel.push_back(getWriter().getDeclID(Each).getRawValue());
  }

private:
  CompilerInstance &Compiler;
  std::vector<uint64_t> &TopLevel;
};

class Precompiling : public Session {
public:
  using Session::Session;

  std::shared_ptr<PCHBuffer> Buffer = std::make_shared<PCHBuffer>();
  std::vector<uint64_t> TopLevel;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<PreambleWriter>(Compiler, Buffer, TopLevel);
  }
};

class Lowering : public Session {
public:
  using Session::Session;

  ArrayRef<uint64_t> Precompiled;
  std::optional<flow::Module> Module;

private:
  struct Consumer : ASTConsumer {
    Lowering &Owner;

    explicit Consumer(Lowering &Owner) : Owner(Owner) {}
    bool shouldSkipFunctionBody(Decl *Function) override {
      return skipBody(*Function, Owner.getCompilerInstance().getPreprocessor());
    }
    void
    HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
      cancelIfUnneeded(*Function, Owner.getCompilerInstance());
    }
    void HandleTranslationUnit(ASTContext &Context) override {
      Owner.lower(Context);
    }
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Consumer>(*this);
  }

  void lower(ASTContext &Context) {
    std::vector<Decl *> TopLevel;
    for (uint64_t ID : Precompiled) {
      ASTReader &Reader = *getCompilerInstance().getASTReader();
      auto &File = Reader.getModuleManager().getPrimaryModule();
      TopLevel.push_back(
          Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, ID)));
    }
    addOwnDeclarations(Context, TopLevel);
    // Lowering can raise more errors, which would move the list.
    Module = frontend::lower(Context, getCompilerInstance().getPreprocessor(),
                             TopLevel, std::vector(Log.Errors));
  }
};

/// Keeps every line and column where it was.
std::string blank(StringRef Text, const Covered &Part) {
  std::string Result = Text.str();
  for (char &C :
       MutableArrayRef(Result.data() + Part.Begin, Part.End - Part.Begin))
    if (C != '\n' && C != '\r')
      C = ' ';
  return Result;
}

/// A header has one name, through whichever link it was included.
void canonicalizePaths(flow::Module &Code) {
  for (std::string &File : Code.Files)
    File = canonicalFile(File);
  for (report::Gap &Lost : Code.Gaps)
    Lost.Where.File = canonicalFile(Lost.Where.File);
}

void addGaps(ArrayRef<report::Gap> Gaps, bool ExpectsCalls,
             flow::Module &Code) {
  bool HidCalls = ExpectsCalls && Code.Gaps.empty() &&
                  llvm::none_of(Code.Functions, [](const flow::Function &Each) {
                    return Each.IsSystem && Each.Name.starts_with("cublas");
                  });
  for (report::Gap Lost : Gaps) {
    if (Lost.Where.File.empty())
      Lost.Where.File = Code.MainFile;
    Lost.IsFailure = HidCalls;
    Code.Gaps.push_back(std::move(Lost));
  }
}

void listSymbols(const flow::Module &Code, Lowered &Result) {
  for (const flow::Function &Each : Code.Functions)
    if (!Each.IsSystem && !Each.Symbol.empty() && Each.Symbol[0] != '<' &&
        Each.Link != flow::Linkage::Internal)
      (Each.size() == 0 && !Each.IsBroken ? Result.Needs : Result.Defines)
          .push_back(Each.Symbol);
  for (const flow::Global &Each : Code.Globals) {
    const std::string &File = Code.Files[Each.Where.File];
    if (Each.Link != flow::Linkage::Internal &&
        (File == Code.MainFile || llvm::is_contained(Result.Headers, File)))
      (Each.IsDefined ? Result.Defines : Result.Needs).push_back(Each.Symbol);
  }
}

} // namespace

Preamble precompile(ArrayRef<std::string> Arguments, StringRef Directives,
                    Files &Disk, std::string &Bytes) {
  Precompiling Run(Disk);
  Run.Seen->add(DirectivesPath, Directives);
  if (Run.configure(Arguments, DirectivesPath, /*SkipBodies=*/true)) {
    Run.Invocation->getLangOpts().CompilingPCH = true;
    Run.Invocation->getPreprocessorOpts().WriteCommentListToPCH = false;
    Run.run();
  }
  if (Run.Buffer->IsComplete && Run.Log.Errors.empty())
    Bytes.assign(Run.Buffer->Data.data(), Run.Buffer->Data.size());
  return {Run.Seen->dependencies(), Run.Headers, Run.TopLevel};
}

Lowered parse(ArrayRef<std::string> Arguments, StringRef File,
              const ParseOptions &Options, Files &Disk) {
  Lowering Run(Disk);
  std::deque<std::string> Blanked;
  if (Run.configure(Arguments, File, Options.SkipBodies)) {
    if (Options.Start) {
      for (const Covered &Part : Options.Covers)
        Run.Seen->replace(Part.File, Blanked.emplace_back(blank(
                                         *Disk.contents(Part.File), Part)));
      Run.Seen->add(DirectivesPath, Options.Directives);
      Run.Seen->add(PrecompiledPath, Options.Precompiled);
      Run.Precompiled = Options.Start->TopLevelDeclarations;
      Run.Headers = Options.Start->Headers;
      PreprocessorOptions &Input = Run.Invocation->getPreprocessorOpts();
      Input.ImplicitPCHInclude = PrecompiledPath;
      Input.Includes.clear();
      Input.Macros.clear();
      // Its dependencies were compared by content, where Clang goes by time.
      Input.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
    }
    Run.run();
  }

  // Directives may be taken out of a file only if it is read exactly once.
  if (llvm::any_of(Options.Covers, [&](const Covered &Part) {
        return llvm::count(Run.Headers, Part.File) !=
               (Part.File == File ? 0 : 1);
      }))
    return parse(Arguments, File,
                 {Options.SkipBodies, Options.ExpectsCublasCalls}, Disk);
  // Skipping can be the cause, as where a macro opens a brace.
  if (Options.SkipBodies && Run.Log.HasErrorInSystemHeader)
    return parse(Arguments, File,
                 {/*SkipBodies=*/false, Options.ExpectsCublasCalls}, Disk);

  Lowered Result{Run.Seen->dependencies(), "", Run.Headers};
  llvm::sort(Result.Headers);
  Result.Headers.erase(llvm::unique(Result.Headers), Result.Headers.end());
  if (!Run.Module) {
    Result.Failure = Run.Log.Errors.empty() ? "Clang could not parse it"
                                            : Run.Log.Errors.front().Message;
    return Result;
  }
  canonicalizePaths(*Run.Module);
  addGaps(Run.Log.Gaps, Options.ExpectsCublasCalls, *Run.Module);
  listSymbols(*Run.Module, Result);
  Result.Module = flow::serialize(std::move(*Run.Module));
  return Result;
}

} // namespace cublas_lint::driver
