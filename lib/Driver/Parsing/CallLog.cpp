#include "Driver/Parsing/CallLog.h"

#include "Driver/Project/Outline.h"
#include "Driver/Project/Paths.h"
#include "IR/BareTemplates.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

#include <map>

using namespace clang;

namespace cublas_lint::driver {
namespace {

using report::Fate;
using report::Location;

/// Where the name is written: in a macro's definition, but not in cuBLAS's
/// own, which only rename it.
SourceLocation spellingOf(SourceLocation Name, const SourceManager &Sources) {
  while (Name.isMacroID()) {
    SourceLocation Spelled = Sources.getSpellingLoc(Name);
    if (!Sources.isInSystemHeader(Spelled) &&
        !Sources.isWrittenInScratchSpace(Spelled))
      return Spelled;
    Name = Sources.getImmediateMacroCallerLoc(Name);
  }
  return Name;
}

/// The lines of a function's definition.
struct Extent {
  Location Begin, End;
  const FunctionDecl *Function;

  bool contains(const Location &Where) const {
    return Where.File == Begin.File && Begin.Line <= Where.Line &&
           Where.Line <= End.Line;
  }
};

void addExtents(const Decl *Each, const SourceManager &Sources,
                std::vector<Extent> &All) {
  if (const auto *Friend = dyn_cast<FriendDecl>(Each))
    Each = Friend->getFriendDecl();
  if (const auto *Template = dyn_cast_or_null<TemplateDecl>(Each))
    Each = Template->getTemplatedDecl();
  if (!Each || Sources.isInSystemHeader(Each->getLocation()))
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(Each)) {
    if (Function->doesThisDeclarationHaveABody()) {
      CharSourceRange Range =
          Sources.getExpansionRange(Function->getSourceRange());
      All.push_back({locate(Range.getBegin(), Sources),
                     locate(Range.getEnd(), Sources), Function});
    }
  } else if (const auto *Owner = dyn_cast<DeclContext>(Each)) {
    for (const Decl *Member : Owner->decls())
      addExtents(Member, Sources, All);
  }
}

using Line = std::tuple<StringRef, unsigned, StringRef>;

struct LoweredCall {
  bool IsCublas = false;
  StringRef Caller;
  bool IsInBareTemplate = false;
};

/// Those of functions with a routine's name, by file, line and name.
std::map<Line, LoweredCall> loweredCalls(const flow::Module &Code) {
  std::map<Line, LoweredCall> Lowered;
  for (const flow::Function &Caller : Code.Functions)
    for (const flow::Instruction &Each : Caller.Lowered.Code) {
      if (Each.Op != flow::Opcode::Call)
        continue;
      flow::Operand Called = Caller.Lowered.Calls[Each.Index].Callee;
      if (Called.Kind != flow::OperandKind::Function || Called.Value < 0)
        continue;
      const flow::Function &Callee = Code.Functions[Called.Value];
      StringRef Name = Callee.Name;
      if (Name = Name.substr(Name.rfind(':') + 1); isRoutineName(Name))
        Lowered[{Code.Files[Each.Where.File], Each.Where.Line, Name}] = {
            Callee.IsSystem, Caller.Name, flow::isBareTemplate(Caller)};
    }
  for (const flow::DeviceCall &Each : Code.DeviceCalls)
    Lowered[{Code.Files[Each.Where.File], Each.Where.Line, Each.Symbol}] = {
        /*IsCublas=*/true, Each.Function};
  return Lowered;
}

} // namespace

Location locate(SourceLocation Where, const SourceManager &Sources) {
  if (Where.isInvalid())
    return {};
  FullSourceLoc InFile(Sources.getFileLoc(Where), Sources);
  OptionalFileEntryRef File = InFile.getFileEntryRef();
  if (!File)
    return {};
  // A worker parses one file, and asks about the same few paths many times.
  static llvm::StringMap<std::string> Canonical;
  auto [Path, IsNew] = Canonical.try_emplace(File->getName());
  if (IsNew)
    Path->second = canonicalFile(File->getName());
  return {Path->second, InFile.getLineNumber(), InFile.getColumnNumber()};
}

void CallLog::see(const Token &Next, const SourceManager &Sources) {
  if (Name && Next.is(tok::l_paren) &&
      !Sources.isInSystemHeader(Sources.getFileLoc(Name->getLocation())))
    Calls.push_back({locate(spellingOf(Name->getLocation(), Sources), Sources),
                     locate(Name->getLocation(), Sources),
                     Name->getIdentifierInfo()->getName().str()});
  Name.reset();
  if (Next.is(tok::identifier) &&
      isRoutineName(Next.getIdentifierInfo()->getName()) &&
      !llvm::is_contained({tok::identifier, tok::kw_void, tok::kw_int,
                           tok::kw_float, tok::kw_double, tok::period,
                           tok::arrow},
                          Last[0]) &&
      Last != std::array{tok::star, tok::kw_char})
    Name = Next;
  Last = {Next.getKind(), Last[0]};
}

void CallLog::judge(const flow::Module &Code, ArrayRef<Decl *> TopLevel,
                    ArrayRef<frontend::CompileError> Errors,
                    ArrayRef<SourceLocation> UnknownUses,
                    const SourceManager &Sources) {
  std::map<Line, LoweredCall> Lowered = loweredCalls(Code);
  auto Find = [&](const ParsedCall &Call) {
    return Lowered.find({Call.Where.File, Call.Where.Line, Call.Symbol});
  };
  std::vector<Extent> Extents;
  if (!Calls.empty() && (!Errors.empty() || !UnknownUses.empty() ||
                         llvm::any_of(Calls, [&](const ParsedCall &Call) {
                           return Find(Call) == Lowered.end();
                         })))
    for (const Decl *Each : TopLevel)
      addExtents(Each, Sources, Extents);
  // Empty text for a name that has a stand-in.
  std::map<Location, StringRef> Troubles;
  for (const frontend::CompileError &Each : Errors)
    Troubles.try_emplace(locate(Each.Where, Sources), Each.Message);
  for (SourceLocation Each : UnknownUses)
    Troubles.try_emplace(locate(Each, Sources));

  for (ParsedCall &Call : Calls) {
    auto Around = llvm::find_if(
        Extents, [&](const Extent &Each) { return Each.contains(Call.Where); });
    bool IsInFunction = Around != Extents.end();
    auto Inside = llvm::make_range(Troubles.begin(), Troubles.end());
    if (IsInFunction)
      Inside = {
          Troubles.lower_bound({Around->Begin.File, Around->Begin.Line}),
          Troubles.lower_bound(std::max<Location>(
              {Around->Begin.File, Around->End.Line + 1}, Around->Begin))};
    if (auto Entry = Find(Call); Entry != Lowered.end()) {
      Call.Function = Entry->second.Caller;
      Call.Outcome =
          Entry->second.IsInBareTemplate || (IsInFunction && !Inside.empty())
              ? Fate::Blurred
              : Fate::Analysed;
      if (!Entry->second.IsCublas)
        Call.Outcome = Fate::NotCublas;
      continue;
    }
    if (IsInFunction)
      Call.Function = Around->Function->getQualifiedNameAsString();
    if (IsInFunction && Around->Function->isDependentContext() &&
        Inside.empty()) {
      Call.Outcome = Fate::Template;
      continue;
    }
    bool IsSound =
        Inside.empty() && !(IsInFunction && Around->Function->isInvalidDecl());
    Call.Outcome = IsSound ? Fate::Unused : Fate::CompileError;
    // The last error up to the call's line is the likeliest cause.
    Location Limit{Call.Where.File, Call.Where.Line + 1};
    for (const auto &[Where, Message] : Inside)
      if (!Message.empty() && (Call.Error.empty() || Where < Limit))
        Call.Error = Message;
  }
}

} // namespace cublas_lint::driver
