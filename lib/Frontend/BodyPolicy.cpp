#include "Frontend/BodyPolicy.h"

#include "Frontend/Frontend.h"
#include "Frontend/Lower/Types.h"
#include "Frontend/Routines.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace cublas_lint::frontend {
using namespace clang;

static OptionalFileEntryRef fileOf(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  return Sources.getFileEntryRefForID(
      Sources.getFileID(Sources.getExpansionLoc(D.getLocation())));
}

llvm::StringRef headerName(const Decl &D) {
  const OptionalFileEntryRef File = fileOf(D);
  return File ? llvm::sys::path::filename(File->getName()) : "";
}

/// The toolkit is often named by -I, which does not make it a system folder.
static bool isInToolkit(const Decl &D, FileEntryRef File) {
  return llvm::is_contained({"thrust", "cub"}, rootNamespace(D)) ||
         File.getName().contains("/cuda/std/") ||
         D.getASTContext()
             .getSourceManager()
             .getFileManager()
             .getOptionalFileRef(
                 (File.getDir().getName() + "/cuda_runtime_api.h").str())
             .has_value();
}

/// Frontend/Libraries has models of these, whose folders -I often names.
static bool isModelledHeader(llvm::StringRef Path) {
  return llvm::any_of(
      std::initializer_list<llvm::StringRef>{
          "/include/ATen/", "/include/c10/", "/torch/include/", "/pybind11/",
          "/Eigen/src/", "/Kokkos_", "/include/rmm/"},
      [&](llvm::StringRef Part) { return Path.contains(Part); });
}

bool isLibrary(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  const OptionalFileEntryRef File = fileOf(D);
  if (!File ||
      Sources.isInSystemHeader(Sources.getExpansionLoc(D.getLocation())))
    return true;
  return !Sources.isInMainFile(D.getLocation()) &&
         (isInToolkit(D, *File) || isModelledHeader(File->getName()));
}

/// A plain function that a third party's system header defines. No table of
/// libc or CUDA describes it, so only its body can tell what it does.
static bool isVendoredHelper(const FunctionDecl &Function) {
  const llvm::StringRef Name = simpleName(&Function);
  const OptionalFileEntryRef File = fileOf(Function);
  return !Name.empty() && !Name.starts_with("_") && File &&
         Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         Function.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         !Function.hasAttr<GNUInlineAttr>() && Function.getBuiltinID() == 0 &&
         !isDeviceOnly(Function) && !isInToolkit(Function, *File);
}

bool isDeviceOnly(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         (Function.hasAttr<CUDADeviceAttr>() &&
          !Function.hasAttr<CUDAHostAttr>());
}

static bool isStandard(const Decl &D) {
  return llvm::is_contained({"std", "__gnu_cxx"}, rootNamespace(D));
}

/// Standard templates that only hold and pass on what they are given.
static bool isThinTemplate(const FunctionDecl &Function) {
  static const llvm::StringSet<> Headers{
      "array",           "initializer_list", "invoke.h",
      "move.h",          "new_allocator.h",  "optional",
      "range_access.h",  "refwrap.h",        "span",
      "stl_construct.h", "stl_iterator.h",   "stl_pair.h",
      "tuple",           "unique_ptr.h",     "utility",
      "utility.h",       "variant",          "aligned_buffer.h"};
  static const llvm::StringSet<> Names{"for_each", "generate", "invoke",
                                       "max",      "min",      "transform"};
  return isStandard(Function) && (Headers.contains(headerName(Function)) ||
                                  Names.contains(simpleName(&Function)));
}

/// Standard headers for text, time and numbers instantiate none of the
/// program's own functions that could call cuBLAS.
static bool isSelfContained(llvm::StringRef Header) {
  return llvm::any_of(
      std::initializer_list<llvm::StringRef>{
          "stream", "string", "locale", "ios", "char", "chrono", "format",
          "random", "regex", "codecvt", "complex", "cmath", "specfun",
          "unicode", "limits", "fs_"},
      [&](llvm::StringRef Part) { return Header.contains(Part); });
}

/// A kernel's body shows how it indexes and which buffers it writes. Device
/// code is dear to parse, so it is read only near the calls of cuBLAS.
static bool needsDeviceBody(const FunctionDecl &Function) {
  return Function.getLocation().isValid() &&
         fileNamesRoutine(Function.getLocation(),
                          Function.getASTContext().getSourceManager());
}

bool needsBody(const Decl &Function) {
  const FunctionDecl *Declared = Function.getAsFunction();
  if (!Declared)
    return true;
  if (isLibrary(*Declared))
    return Declared->isTemplated() ? isStandard(*Declared) &&
                                         !isSelfContained(headerName(*Declared))
                                   : isVendoredHelper(*Declared);
  return !isDeviceOnly(*Declared) || needsDeviceBody(*Declared);
}

bool isFollowed(const FunctionDecl &Function) {
  if (Function.isDefaulted() || Function.isImplicit()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
    if (Method && !isLibrary(*Method->getParent()))
      return true;
  }
  if (isLibrary(Function))
    return Function.getTemplateInstantiationPattern(false) ||
                   Function.isDefaulted() || Function.isImplicit()
               ? isThinTemplate(Function)
               : isVendoredHelper(Function);
  return !isDeviceOnly(Function) || needsDeviceBody(Function);
}

static bool involvesProgram(const DeclContext *Scope);

static bool involvesProgram(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Integral:
    return false;
  case TemplateArgument::Pack:
    return llvm::any_of(
        Argument.pack_elements(),
        [](const TemplateArgument &Each) { return involvesProgram(Each); });
  case TemplateArgument::Type: {
    const Type *Inner = Argument.getAsType().getNonReferenceType().getTypePtr();
    while (Inner != Inner->getPointeeOrArrayElementType())
      Inner = Inner->getPointeeOrArrayElementType();
    const TagDecl *Tag = Inner->getAsTagDecl();
    return Tag ? involvesProgram(Tag) : !Inner->isBuiltinType();
  }
  default:
    return true;
  }
}

/// Whether it is the program's own, or instantiated with something that is.
static bool involvesProgram(const DeclContext *Scope) {
  for (; !Scope->isFileContext() && !isa<LinkageSpecDecl>(Scope);
       Scope = Scope->getParent()) {
    const TemplateArgumentList *Arguments = nullptr;
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      Arguments = Function->getTemplateSpecializationArgs();
    else if (const auto *Class =
                 dyn_cast<ClassTemplateSpecializationDecl>(Scope))
      Arguments = &Class->getTemplateArgs();
    if (!isLibrary(*cast<Decl>(Scope)) ||
        (Arguments && involvesProgram(TemplateArgument(Arguments->asArray()))))
      return true;
  }
  return false;
}

bool needsInstantiation(const FunctionDecl &Function) {
  return isFollowed(Function) ||
         (!isDeviceOnly(Function) && involvesProgram(&Function));
}

} // namespace cublas_lint::frontend
