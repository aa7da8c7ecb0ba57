#include "Driver/Preambles.h"

#include "Driver/Parse.h"
#include "Driver/Paths.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace cublas_lint::driver {
namespace {

/// A run that parses no more files than this follows an edit.
constexpr size_t FewFiles = 3;
/// With fewer users, a longer preamble costs more than it saves them.
constexpr unsigned ManyUsers = 5;

/// Some of the first directives of one file or more.
struct Prefix {
  std::string Key, Directives;
  const Unit *Example = nullptr;
  unsigned Files = 0; ///< That start with it.
  unsigned Users = 0; ///< That chose it.
  bool WasLookedUp = false;
  std::shared_ptr<const Preamble> Built;
};

struct Choice {
  Prefix *Shared = nullptr;
  size_t Covered = 0;
};

class Planner {
public:
  Planner(ArrayRef<PendingFile> Pending, Context &Run)
      : Pending(Pending), Run(Run), Uses(Pending.size()),
        Chosen(Pending.size()) {
    for (auto [Each, Use] : zip(Pending, Uses))
      Choices.push_back(listChoices(*Each.File, Use.Dependencies));
  }

  std::vector<PreambleUse> plan() {
    // Those whose headers have an error try once more, with fewer headers.
    for (bool IsFirst : {true, false}) {
      for (size_t I = 0; I < Pending.size(); ++I)
        if (!Chosen[I].Shared || !isUsable(*Chosen[I].Shared, I))
          choose(I, IsFirst && Run.KeepsStore && Pending.size() <= FewFiles);
      build();
    }
    for (auto [I, Pick, Use] : enumerate(Chosen, Uses))
      if (Pick.Shared && isUsable(*Pick.Shared, I)) {
        Use.Start = Pick.Shared->Built;
        Use.Directives = Pick.Shared->Directives;
        Use.Covered = Pick.Covered;
      }
    return std::move(Uses);
  }

private:
  /// Shortest first, starting with the forced includes alone.
  std::vector<Choice> listChoices(const Unit &File,
                                  std::vector<Dependency> &Probes) {
    StringRef Path = File.Compile.File;
    std::string Dialect = keyOf(clang::getClangFullVersion() +
                                CUBLAS_LINT_PREAMBLE_SOURCES + dialectOf(File));
    std::string Text;
    std::vector<Choice> All;
    auto Add = [&](size_t Covered) {
      std::string Key = keyOf(Dialect + Text);
      Prefix &Shared = Prefixes[Key];
      if (Shared.Files++ == 0)
        Shared = {Key, Text, &File, /*Files=*/1};
      All.push_back({&Shared, Covered});
    };
    Add(0);
    bool HasNewInclude = false;
    for (const LeadingDirective &Line : Run.Shapes.of(Path).Leading) {
      std::string Moved = Line.Text.str();
      if (Line.Includes && !Line.Includes->IsAngled) {
        std::string Beside =
            joinPath(sys::path::parent_path(Path), Line.Includes->Name);
        Probes.push_back(
            {Beside, Question::Kind, Run.Disk.answer(Beside, Question::Kind)});
        if (Run.Disk.isFile(Beside)) {
          Beside = canonicalFile(Beside);
          if (Beside.find_first_of("\"\\\r\n") != std::string::npos)
            break;
          Moved = "#include \"" + Beside + '"';
        }
      }
      Text += Moved + '\n';
      HasNewInclude |= Line.Includes.has_value();
      if (Line.EndsAtTopLevel && std::exchange(HasNewInclude, false))
        Add(Line.Text.end() - Run.Disk.contents(Path)->begin());
    }
    return All;
  }

  /// Whether the cache knows it as it is now, be that as a failure.
  bool isKnown(Prefix &Shared) {
    if (std::exchange(Shared.WasLookedUp, true))
      return Shared.Built != nullptr;
    std::optional<Cache::Entry> Stored = Run.Store.get(Shared.Key);
    std::optional<Preamble> Found =
        Stored ? fromBytes<Preamble>(Stored->Bytes) : std::nullopt;
    if (Found && (Found->Key.empty() || Run.Store.contains(Found->Key)) &&
        Run.Disk.areUnchanged(Found->Dependencies))
      Shared.Built = std::make_shared<Preamble>(std::move(*Found));
    return Shared.Built != nullptr;
  }

  bool isUsable(Prefix &Shared, size_t File) {
    return isKnown(Shared) && !Shared.Built->Key.empty() &&
           !is_contained(Shared.Built->Headers,
                         Pending[File].File->Compile.File);
  }

  void choose(size_t File, bool PlanForEdits) {
    ArrayRef<Choice> Left = Choices[File];
    if (Prefix *Failed = Chosen[File].Shared) {
      // Which directive failed is unknown; most often it is a project's header.
      Left = Left.take_while([&](const Choice &Each) {
        return Each.Shared != Failed &&
               !StringRef(Each.Shared->Directives).contains("#include \"");
      });
      --Failed->Users;
    }
    auto Longest = [&](auto Accepts) {
      auto Found = find_if(reverse(Left), [&](const Choice &Each) {
        return Accepts(*Each.Shared);
      });
      return Found == Left.rend() ? Choice() : *Found;
    };
    auto ReadyOrSharedBy = [&](unsigned Count) {
      return Longest([&](Prefix &Shared) {
        return Shared.Files >= Count || isUsable(Shared, File);
      });
    };
    Choice Pick;
    if (!PlanForEdits || !Pending[File].WasEdited)
      Pick = ReadyOrSharedBy(ManyUsers);
    if (!Pick.Shared)
      Pick = PlanForEdits ? Left.back() : ReadyOrSharedBy(2);
    if (Pick.Shared)
      Pick.Shared->Users += PlanForEdits ? 2 : 1;
    Chosen[File] = Pick;
  }

  void build() {
    std::vector<Prefix *> Wanted;
    std::vector<std::string> Names;
    for (const Choice &Pick : Chosen)
      if (Prefix *Shared = Pick.Shared;
          Shared && Shared->Users > 1 && !isKnown(*Shared) &&
          Run.Store.isWritable() && !is_contained(Wanted, Shared)) {
        Wanted.push_back(Shared);
        Names.push_back(Shared->Example->Compile.File);
      }
    std::vector<Outcome> Outcomes =
        Run.Pool.run("precompiling the headers of", Names, [&](size_t I) {
          std::string Bytes;
          Preamble Result = precompile(Wanted[I]->Example->Arguments,
                                       Wanted[I]->Directives, Run.Disk, Bytes);
          if (!Bytes.empty()) {
            Result.Key = keyOf(Bytes);
            if (!Run.Store.put(Result.Key, Bytes))
              return toBytes(Preamble());
          }
          std::string Record = toBytes(Result);
          Run.Store.put(Wanted[I]->Key, Record);
          return Record;
        });
    for (auto [Shared, Done] : zip(Wanted, Outcomes)) {
      Shared->Built = std::make_shared<Preamble>(
          fromBytes<Preamble>(Done.Bytes).value_or(Preamble()));
      Run.Spent.PreamblesBuilt += !Shared->Built->Key.empty();
    }
  }

  ArrayRef<PendingFile> Pending;
  Context &Run;
  StringMap<Prefix> Prefixes;
  std::vector<std::vector<Choice>> Choices;
  std::vector<PreambleUse> Uses;
  std::vector<Choice> Chosen;
};

} // namespace

std::string dialectOf(const Unit &File) {
  std::vector<std::string> Parts = File.Arguments;
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Parts.push_back(sys::Process::GetEnv(Name).value_or(""));
  if (is_contained(File.Arguments, "-march=native"))
    Parts.push_back(sys::getHostCPUName().str());
  return toBytes(Parts);
}

std::vector<PreambleUse> preparePreambles(ArrayRef<PendingFile> Pending,
                                          Context &Run) {
  if (!Run.UseShortcuts)
    return std::vector<PreambleUse>(Pending.size());
  return Planner(Pending, Run).plan();
}

} // namespace cublas_lint::driver
