#include "Report/Json.h"

#include "Report/Print.h"

#include "llvm/Support/MemoryBuffer.h"

#include <climits>

using namespace llvm;

namespace cublas_lint::report {

static constexpr StringLiteral FormatName = "cublas-lint-findings";
static constexpr unsigned FormatVersion = 1;

json::Value jsonString(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

// Each struct names its fields once, for a Writer and a Reader alike. A
// location's fields stand in the object that has it.

static void mapFields(auto &Map, Location &Item) {
  Map("file", Item.File);
  Map("line", Item.Line);
  Map("column", Item.Column);
}

static void mapFields(auto &Map, Note &Item) {
  mapFields(Map, Item.Where);
  Map("message", Item.Message);
}

static void mapFields(auto &Map, Fix &Item) {
  mapFields(Map, Item.Where);
  Map("length", Item.Length);
  Map("replacement", Item.Replacement);
}

static void mapFields(auto &Map, Call &Item) {
  mapFields(Map, Item.Where);
  Map("lastLine", Item.LastLine);
  Map("symbol", Item.Symbol);
  Map("function", Item.Function);
  Map("operand", Item.Operand);
}

static void mapFields(auto &Map, Finding &Item) {
  mapFields(Map, Item.Where);
  Map("check", Item.Check);
  Map("severity", Item.Level);
  Map("message", Item.Message);
  Map("function", Item.Function);
  Map("notes", Item.Notes);
  Map("fixes", Item.Fixes);
  Map("call", Item.About);
}

static void mapFields(auto &Map, Gap &Item) {
  mapFields(Map, Item.Where);
  Map("function", Item.Function);
  Map("reason", Item.Reason);
  Map("failure", Item.IsFailure);
}

static void mapFields(auto &Map, UnknownSource &Item) {
  Map("kind", Item.Kind);
  Map("name", Item.Name);
  Map("arguments", Item.Arguments);
}

static void mapFields(auto &Map, Statistics &Item) {
  Map("calls", Item.Calls);
  Map("right", Item.Right);
  Map("wrong", Item.Wrong);
  Map("undecided", Item.Undecided);
  Map("functions", Item.Functions);
  Map("skipped", Item.Skipped);
  Map("overBudget", Item.OverBudget);
  Map("unknownSources", Item.UnknownSources);
}

static void mapFields(auto &Map, Results &Item) {
  Map("findings", Item.Findings);
  Map("gaps", Item.Gaps);
  Map("statistics", Item.Stats);
}

namespace {

struct Writer {
  json::Object Fields;

  void operator()(StringLiteral Key, auto &Field) {
    Fields[Key] = write(Field);
  }

  static json::Value write(std::string &Text) { return jsonString(Text); }
  static json::Value write(unsigned Number) { return Number; }
  static json::Value write(Severity Level) { return nameOf(Level); }
  static json::Value write(bool Flag) { return Flag; }
  template <typename T> static json::Value write(std::optional<T> &Item) {
    return Item ? write(*Item) : nullptr;
  }
  template <typename T> static json::Value write(std::vector<T> &Items) {
    json::Array List;
    for (T &Item : Items)
      List.push_back(write(Item));
    return List;
  }
  template <typename T>
    requires std::is_class_v<T>
  static json::Value write(T &Item) {
    Writer Inner;
    mapFields(Inner, Item);
    return std::move(Inner.Fields);
  }
};

/// A field that is absent keeps its default; one of a wrong type is an error.
struct Reader {
  const json::Object &Fields;
  json::Path Where;
  bool IsValid = true;

  void operator()(StringLiteral Key, auto &Field) {
    if (const json::Value *Value = Fields.get(Key); Value && IsValid)
      IsValid = read(*Value, Field, Where.field(Key));
  }

  static bool fail(json::Path At, StringLiteral Expectation) {
    At.report(Expectation);
    return false;
  }
  static bool read(const json::Value &Value, std::string &Text, json::Path At) {
    return json::fromJSON(Value, Text, At);
  }
  static bool read(const json::Value &Value, bool &Flag, json::Path At) {
    return json::fromJSON(Value, Flag, At);
  }
  static bool read(const json::Value &Value, Severity &Level, json::Path At) {
    for (Severity Each : {Severity::Advice, Severity::Warning, Severity::Error})
      if (Value.getAsString() == nameOf(Each)) {
        Level = Each;
        return true;
      }
    return fail(At, "expected advice, warning or error");
  }
  static bool read(const json::Value &Value, unsigned &Number, json::Path At) {
    int64_t Wide = Value.getAsInteger().value_or(-1);
    Number = Wide;
    return (Wide >= 0 && Wide <= UINT_MAX) || fail(At, "expected a count");
  }
  template <typename T>
  static bool read(const json::Value &Value, std::optional<T> &Item,
                   json::Path At) {
    return Value.getAsNull() || read(Value, Item.emplace(), At);
  }
  template <typename T>
  static bool read(const json::Value &Value, std::vector<T> &Items,
                   json::Path At) {
    const json::Array *List = Value.getAsArray();
    if (!List)
      return fail(At, "expected an array");
    return all_of(*List, [&](const json::Value &Element) {
      json::Path Inner = At.index(Items.size());
      return read(Element, Items.emplace_back(), Inner);
    });
  }
  template <typename T>
  static bool read(const json::Value &Value, T &Item, json::Path At) {
    if (!Value.getAsObject())
      return fail(At, "expected an object");
    Reader Inner{*Value.getAsObject(), At};
    mapFields(Inner, Item);
    return Inner.IsValid;
  }
};

} // namespace

/// The copy lets mapFields() take its item by the reference that Reader needs.
template <typename T> static json::Value writeCopy(T Item) {
  return Writer::write(Item);
}

json::Value toJSON(const Location &Where) { return writeCopy(Where); }

json::Value toJSON(const Finding &Found) { return writeCopy(Found); }

json::Value toJSON(const Results &All) {
  json::Value Document = writeCopy(All);
  Document.getAsObject()->try_emplace("format", FormatName);
  Document.getAsObject()->try_emplace("version", FormatVersion);
  return Document;
}

Expected<json::Value> parseVersioned(StringRef Text, StringRef Kind,
                                     unsigned Newest) {
  Text.consume_front("\xEF\xBB\xBF");
  Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return createStringError("not valid JSON: " +
                             toString(Document.takeError()));
  const json::Object *Fields = Document->getAsObject();
  if (!Fields || Fields->getString("format") != Kind ||
      Fields->getInteger("version").value_or(0) < 1)
    return createStringError("not a " + Kind + " file");
  if (int64_t Version = *Fields->getInteger("version"); Version > Newest)
    return createStringError("its format has version " + Twine(Version) +
                             ", and this release reads up to version " +
                             Twine(Newest) + "; upgrade cublas-lint");
  return Document;
}

Expected<Results> parseResults(StringRef Text) {
  Expected<json::Value> Document =
      parseVersioned(Text, FormatName, FormatVersion);
  if (!Document)
    return Document.takeError();
  if (!Document->getAsObject()->get("findings"))
    return createStringError("it has no list of findings");
  Results All;
  json::Path::Root Root;
  if (!Reader::read(*Document, All, Root))
    return Root.getError();
  return All;
}

Expected<Results> readResults(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  Expected<Results> All = parseResults((*Buffer)->getBuffer());
  if (!All)
    return createFileError(Path, All.takeError());
  return All;
}

} // namespace cublas_lint::report
