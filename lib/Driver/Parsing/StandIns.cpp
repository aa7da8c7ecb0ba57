#include "Driver/Parsing/StandIns.h"

#include "Driver/Parsing/NameUse.h"

#include "clang/AST/DeclContextInternals.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cublas_lint::driver {
namespace {

using Declarations = SmallVector<NamedDecl *, 4>;

class StandIns : public ExternalSemaSource {
public:
  StandIns(Sema &Actions, bool FromStart, UnknownNames &Found)
      : Actions(Actions), Context(Actions.Context),
        Sources(Actions.getSourceManager()), FromStart(FromStart),
        Found(Found) {}

  /// Sema has no hook for a missing member, so each name that could be one is
  /// added to the stand-in class before the parser looks for it.
  void see(const Token &Next) {
    if (Next.is(tok::identifier) && isActive(Next.getLocation())) {
      bool IsQualified = Last[0] == tok::coloncolon;
      if (!IsQualified || Last[1] != tok::identifier)
        BeforeName = tokenBefore();
      Preceding[Next.getLocation()] = BeforeName;
      if (IsQualified || Last[0] == tok::period || Last[0] == tok::arrow)
        addMember(*Next.getIdentifierInfo(), Next.getLocation());
      else if (Last[0] == tok::kw_class || Last[0] == tok::kw_struct)
        noteExportMacro(*Next.getIdentifierInfo(), Next.getLocation());
    }
    Last = {Next.getKind(), Last[0], Last[1]};
  }

  bool LookupUnqualified(LookupResult &Result, Scope *Around) override {
    IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    SourceLocation Where = Result.getNameLoc();
    if (!Name || Result.isForRedeclaration() || !Preceding.contains(Where) ||
        !Actions.CodeSynthesisContexts.empty() ||
        llvm::is_contained({tok::period, tok::arrow}, Preceding[Where]) ||
        !llvm::is_contained(
            {Sema::LookupOrdinaryName, Sema::LookupNestedNameSpecifierName},
            Result.getLookupKind()) ||
        Name->getBuiltinID() != 0)
      return false;
    for (NamedDecl *Each : bind(*Name, Where, Around))
      Result.addDecl(Each);
    Result.resolveKind();
    return !Result.empty();
  }

  /// For a name in a namespace or class that the program does declare.
  TypoCorrection CorrectTypo(const DeclarationNameInfo &Typo, int Kind,
                             Scope *Around, CXXScopeSpec *Qualifier,
                             CorrectionCandidateCallback &, DeclContext *Object,
                             bool IsDeclaring,
                             const ObjCObjectPointerType *) override {
    IdentifierInfo *Name = Typo.getName().getAsIdentifierInfo();
    // Sema would take any stand-in after `using namespace` for a namespace.
    if (!Name || Kind == Sema::LookupNamespaceName || !Qualifier ||
        !Qualifier->isSet() || Object || IsDeclaring ||
        !Preceding.contains(Typo.getLoc()) ||
        !Actions.CodeSynthesisContexts.empty())
      return {};
    if (DeclContext *Owner = Actions.computeDeclContext(*Qualifier);
        Owner && Owner->isStdNamespace())
      Found.Names.insert("std");
    Declarations Bound = bind(*Name, Typo.getLoc(), Around);
    return Bound.empty() ? TypoCorrection()
                         : TypoCorrection(Typo.getName(), Bound.front());
  }

private:
  bool isActive(SourceLocation Where) const {
    return (FromStart || Actions.getDiagnostics().hasErrorOccurred()) &&
           !Sources.isInSystemHeader(Sources.getSpellingLoc(Where));
  }

  /// As guessUse() wants it.
  tok::TokenKind tokenBefore() const {
    if (Last[0] == tok::equal && Last[2] == tok::kw_using)
      return tok::kw_using;
    bool OpensCast = !llvm::is_contained(
        {tok::identifier, tok::kw_if, tok::kw_while, tok::kw_switch}, Last[1]);
    return Last[0] == tok::l_paren && !OpensCast ? tok::comma : Last[0];
  }

  StringRef textAt(SourceLocation Where) const {
    auto [File, Offset] = Sources.getDecomposedSpellingLoc(Where);
    return Sources.getBufferDataOrNone(File).value_or("").substr(Offset);
  }

  Declarations lookUp(const DeclContext *Owner, StringRef Name) const {
    DeclContextLookupResult Result = Owner->lookup(&Context.Idents.get(Name));
    return {Result.begin(), Result.end()};
  }

  /// The namespace, or the tag in C. Null before C++11.
  NamedDecl *home() const {
    Declarations Named =
        lookUp(Context.getTranslationUnitDecl(), "__cublas_lint_stand_in");
    return Named.empty() ? nullptr : Named.front();
  }

  NameUse useAt(const IdentifierInfo &Name, SourceLocation Where,
                bool IsInFunction) {
    NameUse Use = guessUse(textAt(Where), Preceding[Where], IsInFunction);
    auto Earlier = Types.find(&Name);
    if (Use.Is == NameUse::BaseClass)
      Types[&Name] = Use.Is;
    else if (Use.Is == NameUse::Type)
      Use.Is = Types.try_emplace(&Name, Use.Is).first->second;
    else if (Earlier != Types.end() &&
             (Use.Is == NameUse::TypeOrValue ||
              (Use.Is == NameUse::Function &&
               Earlier->second == NameUse::BaseClass)))
      Use.Is = Earlier->second;
    return Use;
  }

  /// Many libraries define `int32` and its kin, and all mean the same by them.
  QualType integerNamed(StringRef Name) const {
    bool IsSigned = !Name.consume_front("u");
    unsigned Bits = 0;
    return Name.consume_front("int") && !Name.getAsInteger(10, Bits)
               ? Context.getIntTypeForBitwidth(Bits, IsSigned)
               : QualType();
  }

  Declarations bind(IdentifierInfo &Name, SourceLocation Where, Scope *Around) {
    bool IsInFunction =
        Around && Around->getFnParent() && !Around->isFunctionPrototypeScope();
    NameUse Use = useAt(Name, Where, IsInFunction);
    Found.Names.insert(Name.getName());
    if (QualType Integer = integerNamed(Name.getName()); !Integer.isNull())
      return {alias(Name, Where, Integer, Context.getTranslationUnitDecl())};
    Found.Uses.push_back(Where);
    std::string Macro = Name.getName().str();
    if (Use.Is == NameUse::Decoration)
      Found.Macros.insert(Macro + "=");
    else if (Use.Is == NameUse::DeclaringMacro)
      Found.Macros.insert(Macro + "(...)=");
    else if (Use.Is == NameUse::DefiningMacro)
      Found.Macros.insert(Macro + "(...)=__CUBLAS_LINT_BODY(__COUNTER__)");
    else if (NamedDecl *Home = home())
      return isa<NamespaceDecl>(Home)
                 ? declare(Name, Where, Use, cast<NamespaceDecl>(Home))
                 : declareInC(Name, Where, Use, *cast<TagDecl>(Home));
    return {};
  }

  /// As in "class EXPORT Matrix {".
  void noteExportMacro(const IdentifierInfo &Name, SourceLocation Where) {
    StringRef Rest = textAt(Where).substr(Name.getLength()).ltrim();
    StringRef Class =
        Rest.take_while([](char C) { return isAsciiIdentifierContinue(C); });
    Rest = Rest.substr(Class.size()).ltrim();
    if (!Class.empty() && Class != "final" && !Rest.starts_with("::") &&
        (Rest.starts_with("{") || Rest.starts_with(":")))
      Found.Macros.insert(Name.getName().str() + "=");
  }

  void addMember(IdentifierInfo &Name, SourceLocation Where) {
    auto *Home = dyn_cast_or_null<NamespaceDecl>(home());
    if (!Home)
      return;
    auto *Members = cast<CXXRecordDecl>(lookUp(Home, "__members").front());
    // A range-based for needs these two as they are declared.
    if (Name.isStr("begin") || Name.isStr("end"))
      return;
    Declarations Bound = declare(
        Name, Where, useAt(Name, Where, /*IsInFunction=*/false), Members);
    // A class from a preamble has no table until something is looked up.
    lookUp(Members, "__value");
    StoredDeclsMap &Table = *Members->getLookupPtr();
    Table.erase(&Name);
    for (NamedDecl *Each : Bound)
      Table[&Name].prependDeclNoReplace(Each);
  }

  Declarations declareInC(IdentifierInfo &Name, SourceLocation Where,
                          const NameUse &Use, const TagDecl &Tag) {
    TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
    // C declares a function by itself.
    if (Use.Is == NameUse::Function)
      return {};
    if (Use.Is != NameUse::Type)
      return lookUp(Unit, "__cublas_lint_stand_in_value");
    return {alias(Name, Where, Context.getCanonicalTagType(&Tag), Unit)};
  }

  /// Owner is the namespace, or the class of members.
  Declarations declare(IdentifierInfo &Name, SourceLocation Where,
                       const NameUse &Use, DeclContext *Owner) {
    if (Use.Is != NameUse::Type && Use.Is != NameUse::BaseClass)
      return lookUp(Owner,
                    Use.Is == NameUse::Function ? "__function" : "__value");
    auto *Class = cast<ClassTemplateDecl>(
        lookUp(cast<NamespaceDecl>(home()),
               Use.Is == NameUse::Type ? "__type" : "__base")
            .front());
    llvm::APSInt Number(llvm::APInt(64, llvm::xxh3_64bits(Name.getName())));
    TemplateArgumentListInfo Arguments(Where, Where);
    Arguments.addArgument(Actions.getTrivialTemplateArgumentLoc(
        {Context, Number, Context.UnsignedLongLongTy}, {}, Where));
    QualType Opaque = Actions.CheckTemplateIdType(
        ElaboratedTypeKeyword::None, TemplateName(Class), Where, Arguments,
        /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
    if (Opaque.isNull())
      return {};
    if (!Use.HasTemplateArguments)
      return {alias(Name, Where, Opaque, Owner)};
    return {aliasTemplate(Name, Where, Opaque, Use, Owner)};
  }

  /// It is not added to Owner, so the program can still declare the name.
  NamedDecl *alias(IdentifierInfo &Name, SourceLocation Where, QualType Opaque,
                   DeclContext *Owner) {
    return published(
        TypedefDecl::Create(Context, Owner, Where, Where, &Name,
                            Context.getTrivialTypeSourceInfo(Opaque, Where)));
  }

  /// No template takes both types and values, so each use gets one that fits.
  NamedDecl *aliasTemplate(IdentifierInfo &Name, SourceLocation Where,
                           QualType Opaque, const NameUse &Use,
                           DeclContext *Owner) {
    Declarations Parameters;
    for (auto [Index, Word] : llvm::enumerate(Use.TemplateArguments))
      if (isValue(Word))
        Parameters.push_back(NonTypeTemplateParmDecl::Create(
            Context, Owner, Where, Where, /*D=*/0, Index, /*Id=*/nullptr,
            Context.LongLongTy, /*ParameterPack=*/false,
            Context.getTrivialTypeSourceInfo(Context.LongLongTy, Where)));
      else
        Parameters.push_back(TemplateTypeParmDecl::Create(
            Context, Owner, Where, Where, /*D=*/0, Index, /*Id=*/nullptr,
            /*Typename=*/true, /*ParameterPack=*/false));
    Parameters.push_back(TemplateTypeParmDecl::Create(
        Context, Owner, Where, Where, /*D=*/0, Parameters.size(),
        /*Id=*/nullptr, /*Typename=*/true, /*ParameterPack=*/true));
    TypeAliasDecl *Pattern =
        TypeAliasDecl::Create(Context, Owner, Where, Where, &Name,
                              Context.getTrivialTypeSourceInfo(Opaque, Where));
    TypeAliasTemplateDecl *Template = TypeAliasTemplateDecl::Create(
        Context, Owner, Where, &Name,
        TemplateParameterList::Create(Context, Where, Where, Parameters, Where,
                                      /*RequiresClause=*/nullptr),
        published(Pattern));
    Pattern->setDescribedAliasTemplate(Template);
    return published(Template);
  }

  bool isValue(StringRef Word) {
    return Word == "0" || isa_and_nonnull<ValueDecl>(Actions.LookupSingleName(
                              Actions.getCurScope(), &Context.Idents.get(Word),
                              {}, Sema::LookupOrdinaryName));
  }

  static NamedDecl *published(NamedDecl *New) {
    New->setImplicit();
    if (New->getDeclContext()->isRecord())
      New->setAccess(AS_public);
    return New;
  }

  Sema &Actions;
  ASTContext &Context;
  const SourceManager &Sources;
  bool FromStart;
  UnknownNames &Found;

  /// The latest first.
  std::array<tok::TokenKind, 3> Last{tok::semi, tok::semi, tok::semi};
  tok::TokenKind BeforeName = tok::semi;
  /// For each name in the program's own code, the token before its qualifiers.
  llvm::DenseMap<SourceLocation, tok::TokenKind> Preceding;
  /// The names that were used as types, which decides their unclear uses.
  llvm::DenseMap<const IdentifierInfo *, NameUse::Role> Types;
};

} // namespace

TokenWatcher addStandIns(Sema &Actions, bool FromStart, UnknownNames &Found) {
  auto Source = llvm::makeIntrusiveRefCnt<StandIns>(Actions, FromStart, Found);
  Actions.addExternalSource(Source);
  return [Source](const Token &Next) { Source->see(Next); };
}

} // namespace cublas_lint::driver
