#include "WriteDatabase.h"

#include "Options.h"

#include "Driver/Project/Paths.h"
#include "Report/Json.h"
#include "Report/Writing.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cublas_lint::command {
namespace {

cl::opt<std::string> Folder(
    "write-database", cl::cat(Input), cl::value_desc("dir"),
    cl::desc("Write a compile_commands.json that Clang accepts, and stop"));

json::Value entryFor(const driver::Unit &Each) {
  const std::string &File = Each.Compile.File;
  json::Array Words;
  for (StringRef Word : Each.Arguments)
    Words.push_back(report::jsonString(Word));
  Words.push_back("-c");
  Words.push_back(report::jsonString(File));
  return json::Object{
      {"directory", report::jsonString(sys::path::parent_path(File))},
      {"file", report::jsonString(File)},
      {"arguments", std::move(Words)}};
}

/// Every command that any release wrote includes this header, and no build's
/// does.
bool wasWrittenHere(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  std::optional<json::Value> Entries = expectedToOptional(json::parse(Text));
  return Entries && Entries->getAsArray() &&
         all_of(*Entries->getAsArray(), [](const json::Value &Entry) {
           const json::Object *Fields = Entry.getAsObject();
           const json::Array *Words =
               Fields ? Fields->getArray("arguments") : nullptr;
           return Words &&
                  is_contained(*Words,
                               json::Value("__cublas_lint_compatibility.h"));
         });
}

} // namespace

bool writesDatabase() { return !Folder.empty(); }

Error writeDatabase(const driver::Project &Whole) {
  std::string Path = driver::joinPath(driver::canonicalFolder(Folder),
                                      "compile_commands.json");
  if (is_contained(Whole.Databases, driver::canonicalFolder(Path)))
    return createStringError("'" + Path +
                             "' is the database being read; name another "
                             "folder for --write-database");
  if (Error Failure =
          report::checkReplaceable(Path, "a database", wasWrittenHere))
    return Failure;
  json::Array Entries;
  for (const driver::Unit &Each : Whole.Units)
    if (Each.Use != driver::Role::Standby)
      Entries.push_back(entryFor(Each));
  if (std::error_code Failure = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failure);
  return report::writeOutput(
      Path, formatv("{0:2}\n", json::Value(std::move(Entries))).str());
}

} // namespace cublas_lint::command
