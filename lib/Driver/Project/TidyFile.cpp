#include "Driver/Project/TidyFile.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace cublas_lint::driver {

static constexpr StringLiteral UsedKeys[] = {"Checks",
                                             "CheckOptions",
                                             "InheritParentConfig",
                                             "HeaderFilterRegex",
                                             "ExtraArgs",
                                             "ExtraArgsBefore",
                                             "RemovedArgs",
                                             "ExcludeHeaderFilterRegex"};

static void keepFirstProblem(const SMDiagnostic &Problem, void *First) {
  if (auto &Message = *static_cast<std::string *>(First); Message.empty())
    Message =
        ("line " + Twine(Problem.getLineNo()) + ": " + Problem.getMessage())
            .str();
}

/// Text with spaces in place of the entries that are not used, or have no
/// value. Lines keep their numbers.
static Expected<std::string> blankUnusedKeys(StringRef Text) {
  std::string Problem, Result = Text.str();
  SourceMgr Manager;
  Manager.setDiagHandler(keepFirstProblem, &Problem);
  yaml::Stream Documents(Text, Manager);
  yaml::Node *Root = Documents.begin()->getRoot();
  size_t Unused = StringRef::npos;
  auto BlankUpTo = [&](size_t End) {
    for (; Unused < End; ++Unused)
      if (Result[Unused] != '\n')
        Result[Unused] = ' ';
    Unused = StringRef::npos;
  };
  if (auto *Entries = dyn_cast_or_null<yaml::MappingNode>(Root)) {
    bool IsFirst = true, IsInBraces = false;
    for (yaml::KeyValueNode &Entry : *Entries) {
      auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Entry.getKey());
      if (!Key)
        continue;
      size_t Start = Key->getRawValue().data() - Text.data();
      IsInBraces |= std::exchange(IsFirst, false) &&
                    Text.take_front(Start).rtrim().ends_with("{");
      BlankUpTo(Start);
      if (SmallString<32> Storage;
          !is_contained(UsedKeys, Key->getValue(Storage)) ||
          isa_and_nonnull<yaml::NullNode>(Entry.getValue()))
        Unused = Start;
    }
    BlankUpTo(IsInBraces ? StringRef(Result).rsplit('}').first.size()
                         : Result.size());
  } else if (Root && !isa<yaml::NullNode>(Root)) {
    Documents.printError(Root, "expected 'key: value' lines");
  }
  if (!Problem.empty())
    return createStringError(Problem);
  return Result;
}

Expected<std::optional<ClangTidyOptions>>
readTidyFile(StringRef Path, std::set<std::string> &Warnings) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  if ((*File)->getBuffer().empty())
    return std::nullopt;
  Expected<std::string> Text = blankUnusedKeys((*File)->getBuffer());
  if (!Text)
    return createFileError(Path, Text.takeError());

  std::string Problem;
  ErrorOr<ClangTidyOptions> Options = clang::tidy::parseConfigurationWithDiags(
      {*Text, Path},
      [&](const SMDiagnostic &Each) { keepFirstProblem(Each, &Problem); });
  if (Options)
    return std::move(*Options);
  if (StringRef(*Text).contains("cublas"))
    return createFileError(Path, createStringError(Problem));
  Warnings.insert("'" + Path.str() + "' is ignored: " + Problem);
  return std::nullopt;
}

} // namespace cublas_lint::driver
