#include "Driver/Project/Configuration.h"

#include "Driver/Project/CheckGlobs.h"
#include "Driver/Project/Paths.h"
#include "Report/Suppression.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace cublas_lint::driver {
namespace {

constexpr StringLiteral Prefix = "cublas-";

std::string suggestion(StringRef Name, ArrayRef<StringRef> Known) {
  StringRef Nearest = *min_element(Known, [&](StringRef A, StringRef B) {
    return A.edit_distance(Name) < B.edit_distance(Name);
  });
  return Nearest.edit_distance(Name) <= 3
             ? "; did you mean '" + Nearest.str() + "'?"
             : "";
}

Error checkGlob(StringRef Glob) {
  Glob.consume_front("-");
  if (!Glob.starts_with(Prefix) || Glob == report::UnusedNolintCheck ||
      any_of(checks::checkNames(),
             [&](StringRef Name) { return matchesGlob(Glob, Name); }))
    return Error::success();
  return createStringError("unknown check '" + Glob + "'" +
                           suggestion(Glob, checks::checkNames()));
}

/// One file, with nothing inherited.
class Parser {
public:
  Configuration Own;
  bool Inherits = false;

  Error parse(MemoryBufferRef Text) {
    SourceMgr Manager;
    Manager.setDiagHandler(
        [](const SMDiagnostic &Problem, void *First) {
          if (auto &Message = *static_cast<std::string *>(First);
              Message.empty())
            Message = formatv("line {0}: {1}", Problem.getLineNo(),
                              Problem.getMessage());
        },
        &Failure);
    yaml::Stream Documents(Text, Manager);
    Stream = &Documents;
    forEachKey(Documents.begin()->getRoot(),
               [&](StringRef Key, yaml::Node *Value) { read(Key, Value); });
    return Failure.empty() ? Error::success() : createStringError(Failure);
  }

private:
  void read(StringRef Key, yaml::Node *Value) {
    if (Key == "Checks")
      Own.Checks = splitGlobs(llvm::join(list(Value), ","));
    else if (Key == "CheckOptions")
      readOptions(Value);
    else if (Key == "HeaderFilterRegex")
      Own.HeaderFilter = regex(Value);
    else if (Key == "ExcludeHeaderFilterRegex")
      Own.ExcludeHeaderFilter = regex(Value);
    else if (Key == "ExtraArgs")
      Own.ExtraArgs = list(Value);
    else if (Key == "ExtraArgsBefore")
      Own.ExtraArgsBefore = list(Value);
    else if (Key == "InheritParentConfig")
      Inherits = yaml::parseBool(scalar(Value)).value_or(false);
  }

  /// A map, or the older list of key and value.
  void readOptions(yaml::Node *Options) {
    auto Set = [&](StringRef Key, const std::string &Value) {
      if (Key.starts_with(Prefix))
        Own.Options[Key.str()] = Value;
    };
    auto *Items = dyn_cast_or_null<yaml::SequenceNode>(Options);
    if (!Items)
      return forEachKey(Options, [&](StringRef Key, yaml::Node *Value) {
        Set(Key, scalar(Value));
      });
    for (yaml::Node &Item : *Items) {
      StringMap<std::string> Parts;
      forEachKey(&Item, [&](StringRef Key, yaml::Node *Value) {
        Parts[Key] = scalar(Value);
      });
      Set(Parts["key"], Parts["value"]);
    }
  }

  void forEachKey(yaml::Node *Node,
                  function_ref<void(StringRef, yaml::Node *)> Visit) {
    if (auto *Map = dyn_cast_or_null<yaml::MappingNode>(Node))
      for (yaml::KeyValueNode &Pair : *Map) {
        std::string Key = scalar(Pair.getKey());
        Visit(Key, Pair.getValue());
      }
    else
      refuse(Node, "expected 'key: value' lines");
  }

  std::string scalar(yaml::Node *Node) {
    SmallString<128> Storage;
    if (auto *Plain = dyn_cast_or_null<yaml::ScalarNode>(Node))
      return Plain->getValue(Storage).str();
    if (auto *Block = dyn_cast_or_null<yaml::BlockScalarNode>(Node))
      return Block->getValue().str();
    refuse(Node, "expected a string");
    return "";
  }

  std::vector<std::string> list(yaml::Node *Node) {
    auto *Items = dyn_cast_or_null<yaml::SequenceNode>(Node);
    if (!Items)
      return {scalar(Node)};
    std::vector<std::string> Result;
    for (yaml::Node &Item : *Items)
      Result.push_back(scalar(&Item));
    return Result;
  }

  std::string regex(yaml::Node *Node) {
    std::string Pattern = scalar(Node), Problem;
    if (!Pattern.empty() && !Regex(Pattern).isValid(Problem))
      refuse(Node, "invalid regular expression: " + Problem);
    return Pattern;
  }

  void refuse(yaml::Node *Node, const Twine &Message) {
    if (Node && !isa<yaml::NullNode>(Node))
      Stream->printError(Node, Message);
  }

  yaml::Stream *Stream = nullptr;
  std::string Failure;
};

void overlay(const Configuration &Own, Configuration &Result) {
  append_range(Result.Checks, Own.Checks);
  append_range(Result.ExtraArgs, Own.ExtraArgs);
  append_range(Result.ExtraArgsBefore, Own.ExtraArgsBefore);
  for (const auto &[Key, Value] : Own.Options)
    Result.Options[Key] = Value;
  if (Own.HeaderFilter)
    Result.HeaderFilter = Own.HeaderFilter;
  if (Own.ExcludeHeaderFilter)
    Result.ExcludeHeaderFilter = Own.ExcludeHeaderFilter;
}

Error readSettings(Configuration &Result) {
  for (const std::string &Glob : Result.Checks)
    if (Error Failure = checkGlob(Glob))
      return Failure;
  for (const std::string &Key : make_first_range(Result.Options))
    if (!is_contained(checks::optionNames(), Key))
      return createStringError("unknown option '" + Key + "'" +
                               suggestion(Key, checks::optionNames()));
  return checks::Settings::read(
             [&](StringRef Key) -> std::optional<std::string> {
               auto Entry = Result.Options.find(Key.str());
               if (Entry == Result.Options.end())
                 return std::nullopt;
               return Entry->second;
             })
      .moveInto(Result.Settings);
}

} // namespace

bool Configuration::enablesAny(StringRef Glob) const {
  return any_of(Enabled,
                [&](StringRef Name) { return matchesGlob(Glob, Name); });
}

bool Configuration::showsHeader(StringRef Header) const {
  auto Matches = [&](StringRef Pattern) {
    return !Pattern.empty() && Regex(Pattern).match(Header);
  };
  return Matches(HeaderFilter.value_or(".*")) &&
         !Matches(ExcludeHeaderFilter.value_or(""));
}

Expected<Configurations> Configurations::create(StringRef Checks,
                                                StringRef File) {
  Configurations Result;
  Result.OnlyFile = File;
  for (StringRef Glob : splitGlobs(Checks)) {
    bool Disables = Glob.consume_front("-");
    if (!Disables && Result.CommandLineChecks.empty())
      Result.CommandLineChecks.emplace_back("-*");
    bool IsWhole = Glob.starts_with("cublas") || Glob == "*";
    std::string Whole = (IsWhole ? "" : Prefix.str()) + Glob.str();
    if (Error Failure = checkGlob(Whole))
      return Failure;
    Result.CommandLineChecks.push_back((Disables ? "-" : "") + Whole);
  }
  Configuration Default;
  Result.enableChecks(Default);
  if (Default.Enabled.empty())
    return createStringError("--checks enables no check; see --list-checks");
  return Result;
}

void Configurations::enableChecks(Configuration &Result) const {
  Result.Enabled.clear();
  for (StringRef Name : checks::checkNames())
    if (isCheckEnabled(Result.Checks, Name, CommandLineChecks))
      Result.Enabled.push_back(Name);
}

Error Configurations::read(StringRef Path, Configuration &Result) {
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  Parser File;
  if (Error Failure = File.parse(**Text))
    return createFileError(Path, std::move(Failure));
  if (File.Inherits && OnlyFile.empty()) {
    Expected<const Configuration &> Parent =
        ofFolder(sys::path::parent_path(sys::path::parent_path(Path)));
    if (!Parent)
      return Parent.takeError();
    Result = *Parent;
  }
  overlay(File.Own, Result);
  if (Error Failure = readSettings(Result))
    return createFileError(Path, std::move(Failure));
  return Error::success();
}

Expected<const Configuration &> Configurations::ofFolder(StringRef Folder) {
  if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;
  std::string Path =
      Folder.empty() ? OnlyFile : joinPath(Folder, ".clang-tidy");
  if (!Folder.empty() && !sys::fs::is_regular_file(Path))
    return ofFolder(sys::path::parent_path(Folder));
  Configuration Result;
  if (!Path.empty())
    if (Error Failure = read(Path, Result))
      return Failure;
  enableChecks(Result);
  return ByFolder[Folder] = std::move(Result);
}

Expected<const Configuration &> Configurations::of(StringRef Source) {
  return ofFolder(OnlyFile.empty() ? sys::path::parent_path(Source) : "");
}

} // namespace cublas_lint::driver
