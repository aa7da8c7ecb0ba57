// Chooses the functions to lower, and says which could not be.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Frontend.h"
#include "Frontend/Lower/ModuleBuilder.h"
#include "Frontend/Lower/Types.h"
#include "Frontend/SourceText.h"
#include "IR/Verify.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace cublas_lint::frontend {
using namespace clang;
namespace {

/// Visits Root and all below it until Matches, without recursion: generated
/// code has expressions thousands deep.
bool anyNode(const Stmt *Root, llvm::function_ref<bool(const Stmt &)> Matches) {
  for (llvm::SmallVector<const Stmt *, 32> Work{Root}; !Work.empty();)
    if (const Stmt *Next = Work.pop_back_val()) {
      if (Matches(*Next))
        return true;
      llvm::append_range(Work, Next->children());
    }
  return false;
}

/// The routine that Node names, also where the call did not resolve.
const api::Routine *namedRoutine(const Stmt &Node) {
  const NamedDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Node))
    Named = Reference->getDecl();
  else if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(&Node);
           Lookup && Lookup->getNumDecls() != 0)
    Named = *Lookup->decls_begin();
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
  return Function ? routineOf(*Function) : nullptr;
}

class Roots {
public:
  Roots(ASTContext &Context, flow::Module &Out,
        llvm::ArrayRef<CompileError> Errors)
      : Sources(Context.getSourceManager()), Errors(Errors),
        IsExplained(Errors.size()), Builder(Context, Out, IsBroken) {}

  void lower(llvm::ArrayRef<Decl *> TopLevel) {
    for (const Decl *D : TopLevel)
      if (isa<NamespaceDecl, LinkageSpecDecl>(D)
              ? !Sources.isInSystemHeader(D->getLocation())
              : !isLibrary(*D))
        visit(*D);
    Builder.drain();
    for (const auto [Error, Explained] : llvm::zip(Errors, IsExplained))
      if (!Explained)
        reportSwallowedCode(Error, TopLevel);
  }

private:
  void visit(const Decl &D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
      visitFunction(*Function);
    } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D)) {
      for (const FunctionDecl *Instance : Template->specializations())
        visitFunction(*Instance);
      visitFunction(*Template->getTemplatedDecl());
    } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(&D)) {
      for (const ClassTemplateSpecializationDecl *Instance :
           Template->specializations())
        visit(*Instance);
      visit(*Template->getTemplatedDecl());
    } else if (const auto *Friend = dyn_cast<FriendDecl>(&D);
               Friend && Friend->getFriendDecl()) {
      if (const auto *Function =
              dyn_cast<FunctionDecl>(Friend->getFriendDecl()))
        visitFunction(*Function);
    } else if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
      if (Variable->isThisDeclarationADefinition() &&
          !Variable->isTemplated() && !Variable->isConstexpr() &&
          (Sources.isInMainFile(D.getLocation()) ||
           Variable->isExternallyVisible()) &&
          !isLibrary(D))
        Builder.global(*Variable);
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl, ExportDecl>(
                   D) &&
               Visited.insert(&D).second) {
      for (const Decl *Member : cast<DeclContext>(D).decls())
        if (!Member->isImplicit() &&
            (isa<CXXRecordDecl>(D) ||
             !Sources.isInSystemHeader(Member->getLocation())))
          visit(*Member);
    }
  }

  void visitFunction(const FunctionDecl &Declared) {
    const FunctionDecl *Function = Declared.getDefinition();
    if (!Function || isLibrary(*Function) || !Visited.insert(Function).second)
      return;
    if (isDeviceOnly(*Function)) {
      errorIn(*Function);
      findDeviceCalls(*Function);
    } else if (Function->isDependentContext()) {
      if (!isBroken(*Function))
        Patterns.push_back(Function);
    } else if (isExported(*Function) ||
               Sources.isInMainFile(Function->getLocation()) ||
               usesCublas(*Function) || errorIn(*Function)) {
      Builder.function(*Function);
      Instantiated.insert(Function->getTemplateInstantiationPattern());
    }
  }

  static bool isExported(const FunctionDecl &Function) {
    const TemplateSpecializationKind Kind =
        Function.getTemplateSpecializationKind();
    return Kind == TSK_ExplicitInstantiationDefinition ||
           (Function.isExternallyVisible() && !Function.isInlined() &&
            Kind != TSK_ImplicitInstantiation);
  }

  /// Itself, or through the program's own functions.
  bool usesCublas(const FunctionDecl &Function) {
    if (const auto [Entry, IsNew] = Users.try_emplace(&Function, false); !IsNew)
      return Entry->second;
    const bool Uses = anyNode(Function.getBody(), [&](const Stmt &Node) {
      const auto *Call = dyn_cast<CallExpr>(&Node);
      const FunctionDecl *Callee =
          Call && Call->getDirectCallee()
              ? Call->getDirectCallee()->getDefinition()
              : nullptr;
      return namedRoutine(Node) || (Callee && !isDeviceOnly(*Callee) &&
                                    !isLibrary(*Callee) && usesCublas(*Callee));
    });
    return Users[&Function] = Uses;
  }

  void findDeviceCalls(const FunctionDecl &Function) {
    anyNode(Function.getBody(), [&](const Stmt &Node) {
      if (const api::Routine *Routine = namedRoutine(Node))
        Builder.Out.DeviceCalls.push_back({Builder.place(Node.getBeginLoc()),
                                           Routine->Name, Routine->Symbol,
                                           qualifiedName(Function)});
      return false;
    });
  }

  const CompileError *errorIn(const FunctionDecl &Function) {
    const CompileError *First = nullptr;
    if (Errors.empty() || Function.getSourceRange().isInvalid())
      return First;
    const CharSourceRange Range =
        Sources.getExpansionRange(Function.getSourceRange());
    for (const auto [Index, Error] : llvm::enumerate(Errors))
      if (Error.Where.isValid() &&
          Sources.isPointWithin(Sources.getExpansionLoc(Error.Where),
                                Range.getBegin(), Range.getEnd())) {
        IsExplained[Index] = true;
        First = First ? First : &Error;
      }
    return First;
  }

  bool isBroken(const FunctionDecl &Function) {
    const CompileError *Error = errorIn(Function);
    const auto IsInvalid = [](const Stmt &Node) {
      if (const auto *Declaration = dyn_cast<DeclStmt>(&Node))
        return llvm::any_of(Declaration->decls(),
                            [](const Decl *D) { return D->isInvalidDecl(); });
      return isa<Expr>(Node) && cast<Expr>(Node).containsErrors();
    };
    if (!Error && !Function.isInvalidDecl() &&
        !anyNode(Function.getBody(), IsInvalid))
      return false;
    if (!isDeviceOnly(Function) && !isLibrary(Function) &&
        (usesCublas(Function) || mentionsCublas(bodyText(Function))))
      addGap(Error ? Error->Where : Function.getLocation(),
             qualifiedName(Function),
             Error ? "it does not compile: " + Error->Message
                   : "it does not compile",
             true);
    return true;
  }

  /// The parser skips to the next declaration after an error between functions.
  void reportSwallowedCode(const CompileError &Error,
                           llvm::ArrayRef<Decl *> TopLevel) {
    if (Error.Where.isInvalid() || Sources.isInSystemHeader(Error.Where))
      return;
    const auto [File, Start] = Sources.getDecomposedExpansionLoc(Error.Where);
    llvm::StringRef Skipped =
        Sources.getBufferDataOrNone(File).value_or("").substr(Start);
    if (Skipped.starts_with("<") || Skipped.starts_with("\""))
      return;
    const auto StopAt = [&, File = File, Start = Start](const Decl *D) {
      if (const auto [Other, Offset] =
              Sources.getDecomposedExpansionLoc(D->getBeginLoc());
          Other == File && Offset > Start)
        Skipped = Skipped.take_front(Offset - Start);
    };
    llvm::for_each(TopLevel, StopAt);
    llvm::for_each(Visited, StopAt);
    if (Skipped.contains('{') &&
        mentionsCublas(Skipped.substr(Skipped.find('{'))))
      addGap(Error.Where, "", "it does not compile: " + Error.Message, true);
  }

  void addGap(SourceLocation Where, std::string Function, std::string Reason,
              bool IsFailure) {
    const flow::Place At = Builder.place(Where);
    Builder.Out.Gaps.push_back({Builder.Out.locate(At), std::move(Function),
                                std::move(Reason), IsFailure});
  }

public:
  void reportUnusedTemplates() {
    for (const FunctionDecl *Pattern : Patterns)
      if (!Instantiated.contains(Pattern) &&
          Sources.isInMainFile(Pattern->getLocation()) &&
          anyNode(Pattern->getBody(), [](const Stmt &Node) {
            return namedRoutine(Node) != nullptr;
          }))
        addGap(Pattern->getLocation(), qualifiedName(*Pattern),
               "it is a template that is never instantiated", false);
  }

private:
  const SourceManager &Sources;
  llvm::ArrayRef<CompileError> Errors;
  std::vector<char> IsExplained;
  std::function<bool(const FunctionDecl &)> IsBroken =
      [this](const FunctionDecl &Function) { return isBroken(Function); };
  ModuleBuilder Builder;
  llvm::DenseSet<const Decl *> Visited, Instantiated;
  llvm::DenseMap<const FunctionDecl *, bool> Users;
  std::vector<const FunctionDecl *> Patterns;
};

} // namespace

flow::Module lower(ASTContext &Context, Preprocessor &,
                   llvm::ArrayRef<Decl *> TopLevel,
                   llvm::ArrayRef<CompileError> Errors) {
  flow::Module Out;
  Roots Lowering(Context, Out, Errors);
  Lowering.lower(TopLevel);
  Lowering.reportUnusedTemplates();
  flow::assertValid(Out);
  return Out;
}

} // namespace cublas_lint::frontend
