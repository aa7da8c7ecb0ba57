// SARIF 2.1.0, with what GitHub code scanning asks for on top of the schema.
#include "Report/Baseline.h"
#include "Report/CheckDocs.h"
#include "Report/Formats.h"
#include "Report/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;
using json::Array;
using json::Object;

namespace cublas_lint::report {
namespace {

std::string percentEncoded(StringRef Path) {
  std::string Encoded;
  for (char C : Path)
    Encoded += isAlnum(C) || StringRef("/-._~").contains(C)
                   ? std::string(1, C)
                   : "%" + toHex(StringRef(&C, 1));
  return Encoded;
}

/// Braces are doubled, or they would be placeholders (section 3.11.5). A bare
/// "[text](target)" would be a link (3.11.6); other brackets are left alone, as
/// the messages are full of subscripts.
Object message(StringRef Text) {
  bool LooksLikeLink = Text.contains("](");
  std::string Escaped;
  for (char C : printable(Text)) {
    if (LooksLikeLink && (C == '[' || C == ']'))
      Escaped += '\\';
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return Object{{"text", Escaped}};
}

StringRef sarifLevel(Severity Level) {
  return Level == Severity::Advice ? "note" : nameOf(Level);
}

Object rule(StringRef Check, Severity Level) {
  Object Rule{{"id", Check},
              {"defaultConfiguration", Object{{"level", sarifLevel(Level)}}},
              {"properties", Object{{"tags", Array{"correctness"}}}}};
  if (const CheckDoc *Doc = findCheckDoc(Check)) {
    Rule["shortDescription"] = Object{{"text", Doc->summary()}};
    Rule["fullDescription"] = Object{{"text", Doc->summary()}};
    Rule["help"] = Object{{"text", Doc->Page}, {"markdown", Doc->Page}};
  }
  return Rule;
}

class SarifWriter {
public:
  SarifWriter(const PrintOptions &Options, Sources &Code)
      : Root(Options.Root), SeverityOf(Options.SeverityOf), Code(Code) {}

  Object run(const Results &All) {
    std::map<StringRef, size_t> RuleIndex;
    Array Rules, Found;
    auto AddRule = [&](StringRef Check, Severity Level) {
      auto [Entry, IsNew] = RuleIndex.try_emplace(Check, Rules.size());
      if (IsNew)
        Rules.push_back(rule(Check, Level));
      return Entry->second;
    };
    for (const CheckDoc &Doc : checkDocs())
      AddRule(Doc.Name, SeverityOf ? SeverityOf(Doc.Name) : Severity::Warning);
    for (auto [Item, Fingerprint] :
         zip(All.Findings, fingerprints(All.Findings, Root, Code)))
      Found.push_back(
          result(Item, AddRule(Item.Check, Item.Level), Fingerprint));

    Object Run{
        {"tool", Object{{"driver", Object{{"name", "cublas-lint"},
                                          {"version", CUBLAS_LINT_VERSION},
                                          {"rules", std::move(Rules)}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"invocations", Array{invocation(All.Gaps)}},
        {"results", std::move(Found)}};
    if (!Root.empty())
      Run["originalUriBaseIds"] = Object{
          {"SRCROOT",
           Object{{"uri", "file://" + percentEncoded(Root.rtrim('/')) + "/"}}}};
    return Run;
  }

private:
  Object artifact(StringRef File) {
    std::string Path = relativePath(File, Root);
    if (sys::path::is_absolute(Path))
      return Object{{"uri", "file://" + percentEncoded(Path)}};
    return Object{{"uri", percentEncoded(Path)}, {"uriBaseId", "SRCROOT"}};
  }

  /// Without an end, a region reaches to the end of its line.
  Object region(const Location &Start) {
    return Object{{"startLine", Start.Line},
                  {"startColumn", Code.characterColumn(Start)}};
  }

  Object location(const Location &Where, StringRef Message = "") {
    Object Physical{{"artifactLocation", artifact(Where.File)}};
    if (Where.Line)
      Physical["region"] = region(Where);
    Object Place{{"physicalLocation", std::move(Physical)}};
    if (!Message.empty())
      Place["message"] = message(Message);
    return Place;
  }

  std::optional<Object> fix(ArrayRef<Fix> Edits) {
    std::map<StringRef, Array> ByFile;
    for (const Fix &Edit : Edits) {
      std::optional<size_t> Offset = Code.offset(Edit.Where);
      if (!Offset)
        return std::nullopt;
      Location End = Code.location(Edit.Where.File, *Offset + Edit.Length);
      Object Deleted = region(Edit.Where);
      Deleted["endLine"] = End.Line;
      Deleted["endColumn"] = Code.characterColumn(End);
      ByFile[Edit.Where.File].push_back(Object{
          {"deletedRegion", std::move(Deleted)},
          {"insertedContent", Object{{"text", jsonString(Edit.Replacement)}}}});
    }
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    if (Changes.empty())
      return std::nullopt;
    return Object{{"artifactChanges", std::move(Changes)}};
  }

  void addNotes(const Finding &Found, Object &Result) {
    Array Related, Steps;
    for (const Note &Step : Found.Notes) {
      Object Place = location(Step.Where, Step.Message);
      Steps.push_back(Object{{"location", Object(Place)}});
      Place["id"] = Related.size() + 1;
      Related.push_back(std::move(Place));
    }
    Steps.push_back(Object{{"location", location(Found.Where, Found.Message)}});
    Result["relatedLocations"] = std::move(Related);
    Result["codeFlows"] = Array{Object{
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
  }

  Object result(const Finding &Found, size_t Rule,
                const std::string &Fingerprint) {
    Object Place = location(Found.Where);
    if (!Found.Function.empty())
      Place["logicalLocations"] =
          Array{Object{{"kind", "function"},
                       {"fullyQualifiedName", jsonString(Found.Function)}}};
    Object Result{{"ruleId", Found.Check},
                  {"ruleIndex", Rule},
                  {"level", sarifLevel(Found.Level)},
                  {"message", message(Found.Message)},
                  {"locations", Array{std::move(Place)}},
                  {"partialFingerprints",
                   Object{{"primaryLocationLineHash", Fingerprint}}}};
    if (!Found.Notes.empty())
      addNotes(Found, Result);
    if (std::optional<Object> Repair = fix(Found.Fixes))
      Result["fixes"] = Array{std::move(*Repair)};
    return Result;
  }

  /// A gap is a warning. An error would mean that the run failed (3.20.21), and
  /// GitHub takes no result from such a run.
  Object invocation(ArrayRef<Gap> Gaps) {
    Array Notifications;
    for (const Gap &Lost : Gaps)
      Notifications.push_back(
          Object{{"level", Lost.IsFailure ? "warning" : "note"},
                 {"message", message(describe(Lost))},
                 {"locations", Array{location(Lost.Where)}}});
    return Object{{"executionSuccessful", true},
                  {"toolExecutionNotifications", std::move(Notifications)}};
  }

  StringRef Root;
  std::function<Severity(StringRef)> SeverityOf;
  Sources &Code;
};

} // namespace

json::Value toSarif(const Results &All, const PrintOptions &Options,
                    Sources &Code) {
  return Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                            "errata01/os/schemas/sarif-schema-2.1.0.json"},
                {"version", "2.1.0"},
                {"runs", Array{SarifWriter(Options, Code).run(All)}}};
}

} // namespace cublas_lint::report
