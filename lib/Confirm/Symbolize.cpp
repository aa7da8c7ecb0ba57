#include "Confirm/Symbolize.h"

#include "Report/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;

namespace cublas_lint::confirm {

/// "ns::Class::method<float>", without its parameters or a clone's suffix.
static std::string functionName(StringRef Symbol) {
  if (Symbol == DILineInfo::BadString)
    return "";
  std::string Name = Symbol.split('.').first.str();
  ItaniumPartialDemangler Demangler;
  if (!StringRef(Name).starts_with("_Z") ||
      Demangler.partialDemangle(Name.c_str()))
    return Name;
  const std::unique_ptr<char, decltype(&free)> Text(
      Demangler.getFunctionName(nullptr, nullptr), free);
  return Text ? Text.get() : Name;
}

static bool isBuild(const std::string &Path, StringRef BuildId) {
  auto Binary = object::ObjectFile::createObjectFile(Path);
  if (!Binary) {
    consumeError(Binary.takeError());
    return false;
  }
  return toHex(object::getBuildID(Binary->getBinary()), /*LowerCase=*/true) ==
         BuildId;
}

namespace {

class Resolver {
public:
  explicit Resolver(ArrayRef<std::string> Folders)
      : Folders(Folders), Symbols(options(Folders)) {}

  /// Nothing if the binary is not here.
  std::optional<json::Array> sourceOf(const json::Object &Address) {
    const std::string &Binary = find(
        modulePath(Address), Address.getString("buildId").value_or("").str());
    if (Binary.empty())
      return std::nullopt;
    Expected<DIInliningInfo> Inlined = Symbols.symbolizeInlinedCode(
        Binary, {uint64_t(Address.getInteger("offset").value_or(0))});
    if (!Inlined) {
      consumeError(Inlined.takeError());
      return std::nullopt;
    }
    json::Array Frames;
    for (unsigned Index = 0; Index < Inlined->getNumberOfFrames(); ++Index)
      Frames.push_back(describe(Inlined->getFrame(Index)));
    return Frames;
  }

private:
  static symbolize::LLVMSymbolizer::Options
  options(ArrayRef<std::string> Folders) {
    symbolize::LLVMSymbolizer::Options Options;
    Options.Demangle = false;
    Options.DebugFileDirectory = Folders;
    Options.DebugFileDirectory.emplace_back("/usr/lib/debug");
    return Options;
  }

  static json::Object describe(const DILineInfo &Place) {
    SmallString<256> File(Place.Line ? Place.FileName : "");
    sys::path::remove_dots(File, /*remove_dot_dot=*/true);
    return json::Object{
        {"function", report::jsonString(functionName(Place.FunctionName))},
        {"file", report::jsonString(File)},
        {"line", Place.Line},
        {"column", Place.Column}};
  }

  const std::string &find(const std::string &Path, const std::string &BuildId) {
    auto [Entry, IsNew] = Binaries.try_emplace({Path, BuildId});
    if (!IsNew)
      return Entry->second;
    std::vector<std::string> Candidates;
    for (const std::string &Folder : Folders)
      Candidates.push_back((Folder + "/" + sys::path::filename(Path)).str());
    Candidates.push_back(Path);
    for (const std::string &Each : Candidates)
      if (sys::fs::is_regular_file(Each) && isBuild(Each, BuildId))
        return Entry->second = Each;
    return Entry->second;
  }

  ArrayRef<std::string> Folders;
  symbolize::LLVMSymbolizer Symbols;
  std::map<std::pair<std::string, std::string>, std::string> Binaries;
};

} // namespace

std::vector<std::string> symbolize(Records &All,
                                   ArrayRef<std::string> BinaryFolders) {
  Resolver Addresses(BinaryFolders);
  std::set<std::string> Missing;
  for (json::Object &Record : All) {
    bool IsInnermost = true;
    forEachAddress(Record, [&](json::Object &Address) {
      const bool IsCaller = std::exchange(IsInnermost, false);
      if (Address.get("source"))
        return;
      if (std::optional<json::Array> Source = Addresses.sourceOf(Address))
        Address["source"] = std::move(*Source);
      else if (IsCaller && !modulePath(Address).empty())
        Missing.insert(modulePath(Address));
    });
  }
  return {Missing.begin(), Missing.end()};
}

} // namespace cublas_lint::confirm
