#include "Report/Baseline.h"

#include "Report/Json.h"
#include "Report/Writing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;

namespace cublas_lint::report {
namespace {

constexpr StringLiteral BaselineFormat = "cublas-lint-baseline";
constexpr unsigned BaselineVersion = 1;

/// A finding without its place in the file.
struct Entry {
  std::string File, Function, Check, Code;

  auto operator<=>(const Entry &) const = default;

  std::string key() const {
    return join_items('\0', File, Function, Check, withoutLayout(Code));
  }
};

json::Value toJSON(const Entry &Item) {
  return json::Object{{"file", Item.File},
                      {"function", Item.Function},
                      {"check", Item.Check},
                      {"code", Item.Code}};
}

bool fromJSON(const json::Value &Value, Entry &Item, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("file", Item.File) &&
         Fields.map("function", Item.Function) &&
         Fields.map("check", Item.Check) && Fields.map("code", Item.Code);
}

Entry entryFor(const Finding &Found, StringRef Root, Sources &Code) {
  auto Stored = [](StringRef Text) {
    return jsonString(Text).getAsString()->str();
  };
  return {Stored(relativePath(Found.Where.File, Root)), Stored(Found.Function),
          Found.Check, Stored(Code.line(Found.Where).trim())};
}

/// A baseline kept outside the project, as CI may keep it, still fits another
/// checkout.
std::string rootFor(StringRef Baseline, StringRef File) {
  std::string Folder = sys::path::parent_path(realPath(Baseline)).str();
  std::optional<std::string> Tree = workTree(Folder);
  if (Tree && !sys::path::is_absolute(relativePath(File, *Tree)))
    return *Tree;
  return workTree(sys::path::parent_path(File)).value_or(Folder);
}

Expected<std::vector<Entry>> readEntries(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  Expected<json::Value> Document =
      parseVersioned((*Buffer)->getBuffer(), BaselineFormat, BaselineVersion);
  if (!Document)
    return Document.takeError();
  std::vector<Entry> Entries;
  json::Path::Root Root;
  if (!json::ObjectMapper(*Document, Root).map("findings", Entries))
    return Root.getError();
  return Entries;
}

/// Also one that a merge left with conflict markers, since writing it afresh is
/// how that is resolved.
bool isBaseline(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (!errorToBool(json::parse(Text).takeError()))
    return !errorToBool(
        parseVersioned(Text, BaselineFormat, BaselineVersion).takeError());
  return Text.ltrim().starts_with("{") &&
         Text.contains(formatv(R"("format": "{0}")", BaselineFormat).str());
}

/// A file that failed can hide a finding anywhere, as in a header that only it
/// includes.
void keepUnconfirmed(StringRef Path, ArrayRef<Gap> Gaps,
                     std::vector<Entry> &Entries) {
  if (!sys::fs::is_regular_file(Path))
    return;
  bool HasFailed = any_of(Gaps, std::mem_fn(&Gap::IsFailure));
  std::set<std::string> Incomplete;
  for (const Gap &Lost : Gaps)
    Incomplete.insert(
        relativePath(Lost.Where.File, rootFor(Path, Lost.Where.File)));
  std::map<std::string, int> Confirmed;
  for (const Entry &Item : Entries)
    ++Confirmed[Item.key()];
  for (const Entry &Old :
       expectedToOptional(readEntries(Path)).value_or(std::vector<Entry>()))
    if (Confirmed[Old.key()]-- <= 0 &&
        (HasFailed || Incomplete.contains(Old.File)))
      Entries.push_back(Old);
}

} // namespace

Error checkBaselineReplaceable(StringRef Path) {
  return checkReplaceable(Path, "a baseline", isBaseline);
}

Error writeBaseline(StringRef Path, const Results &All, Sources &Code) {
  if (Error Failure = checkBaselineReplaceable(Path))
    return Failure;
  std::vector<Entry> Entries;
  Entries.reserve(All.Findings.size());
  for (const Finding &Found : All.Findings)
    Entries.push_back(entryFor(Found, rootFor(Path, Found.Where.File), Code));
  keepUnconfirmed(Path, All.Gaps, Entries);
  sort(Entries);
  json::Value Document = json::Object{{"format", BaselineFormat},
                                      {"version", BaselineVersion},
                                      {"findings", Entries}};
  return writeOutput(Path, formatv("{0:2}\n", Document).str());
}

Expected<unsigned> removeInBaseline(StringRef Path,
                                    std::vector<Finding> &Findings,
                                    Sources &Code) {
  Expected<std::vector<Entry>> Entries = readEntries(Path);
  if (!Entries)
    return createFileError(Path, Entries.takeError());
  // An entry excuses one finding, so a pasted copy of an old fault is new.
  std::map<std::string, int> Allowed;
  for (const Entry &Item : *Entries)
    ++Allowed[Item.key()];
  return std::erase_if(Findings, [&](const Finding &Found) {
    std::string Root = rootFor(Path, Found.Where.File);
    return Allowed[entryFor(Found, Root, Code).key()]-- > 0;
  });
}

std::vector<std::string> fingerprints(ArrayRef<Finding> Findings,
                                      StringRef Root, Sources &Code) {
  std::map<std::string, unsigned> Seen;
  std::vector<std::string> Hashes;
  for (const Finding &Found : Findings) {
    std::string Key = entryFor(Found, Root, Code).key();
    Key += '\0' + std::to_string(++Seen[Key]);
    Hashes.emplace_back(MD5::hash(arrayRefFromStringRef(Key)).digest());
  }
  return Hashes;
}

} // namespace cublas_lint::report
