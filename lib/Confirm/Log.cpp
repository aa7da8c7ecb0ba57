#include "Confirm/Log.h"

#include "Report/Json.h"
#include "Runtime/Protocol.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cublas_lint::confirm {

static Error addLine(StringRef Line, bool IsFirst, Records &All) {
  // Logs may be joined end to end.
  if (IsFirst || Line.starts_with("{\"format\"") || Line.starts_with("\xEF"))
    return report::parseVersioned(Line, runtime::LogFormat, runtime::LogVersion)
        .takeError();
  Expected<json::Value> Parsed = json::parse(Line);
  if (!Parsed)
    return createStringError("not valid JSON: " + toString(Parsed.takeError()));
  json::Object *Record = Parsed->getAsObject();
  if (!Record || !Record->getString("record"))
    return createStringError("not a record of the shim");
  All.push_back(std::move(*Record));
  return Error::success();
}

/// Release 0.1 logged no "start", and a "count" only from a process that
/// reached its exit. Its log is taken for that of one process, which may not
/// have.
static void addMissingStart(Records &All) {
  auto Has = [&](StringRef Kind) {
    return any_of(All, [&](const json::Object &Each) {
      return Each.getString("record") == Kind;
    });
  };
  if (Has("call") && !Has("start") && !Has("count") && !Has("end"))
    All.push_back(json::Object{{"record", "start"}, {"process", "unknown"}});
}

Expected<Records> readRecords(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  if ((*Buffer)->getBufferSize() == 0)
    return Records{json::Object{{"record", "unloaded"}}};
  line_iterator Line(**Buffer);
  if (Line.is_at_end())
    return createFileError(Path, createStringError("not a log of the shim"));
  Records All;
  for (bool IsFirst = true; !Line.is_at_end(); ++Line, IsFirst = false) {
    Error Failure = addLine(*Line, IsFirst, All);
    if (!Failure)
      continue;
    if (IsFirst || Line->end() != (*Buffer)->getBufferEnd())
      return createFileError(Path, Line.line_number(), std::move(Failure));
    // The disk filled up, or the process was killed, in mid-record.
    consumeError(std::move(Failure));
    All.push_back(json::Object{{"record", "full"}});
  }
  addMissingStart(All);
  return All;
}

Error writeRecords(const Records &All, StringRef Path) {
  return writeToOutput(Path, [&](raw_ostream &OS) {
    OS << json::Value(json::Object{{"format", runtime::LogFormat},
                                   {"version", runtime::LogVersion}})
       << '\n';
    for (const json::Object &Record : All)
      OS << json::Value(json::Object(Record)) << '\n';
    return Error::success();
  });
}

void forEachAddress(json::Object &Record,
                    function_ref<void(json::Object &)> Visit) {
  for (StringRef Key : {"stack", "callee", "access", "cause"})
    if (json::Array *Addresses = Record.getArray(Key))
      for (json::Value &Each : *Addresses)
        if (json::Object *Address = Each.getAsObject())
          Visit(*Address);
}

static std::string text(const json::Object &Fields, StringRef Key) {
  return Fields.getString(Key).value_or("").str();
}

static std::string percentDecoded(const json::Object &Fields, StringRef Key) {
  std::string Path, Byte;
  for (StringRef Rest = Fields.getString(Key).value_or(""); !Rest.empty();) {
    const bool IsEscape = Rest.size() >= 3 && Rest.front() == '%' &&
                          tryGetFromHex(Rest.substr(1, 2), Byte);
    Path += IsEscape ? Byte.front() : Rest.front();
    Rest = Rest.drop_front(IsEscape ? 3 : 1);
  }
  return Path;
}

std::string modulePath(const json::Object &Address) {
  return percentDecoded(Address, "module");
}

static std::vector<const json::Object *> objectsIn(const json::Object &Fields,
                                                   StringRef Key) {
  std::vector<const json::Object *> Objects;
  if (const json::Array *List = Fields.getArray(Key))
    for (const json::Value &Each : *List)
      if (const json::Object *Object = Each.getAsObject())
        Objects.push_back(Object);
  return Objects;
}

static Stack readStack(const json::Object &Record, StringRef Key) {
  Stack Frames;
  for (const json::Object *Address : objectsIn(Record, Key)) {
    const std::string Module = modulePath(*Address);
    const auto Inlined = objectsIn(*Address, "source");
    if (Inlined.empty())
      Frames.push_back({"", Module});
    for (const json::Object *Each : Inlined)
      Frames.push_back(
          {text(*Each, "function"),
           Module,
           {text(*Each, "file"), unsigned(Each->getInteger("line").value_or(0)),
            unsigned(Each->getInteger("column").value_or(0))}});
  }
  return Frames;
}

/// Puts the Python frames of a record in place of the interpreter's own.
static void addPythonFrames(const json::Object &Record, Stack &Frames) {
  const auto Python = objectsIn(Record, "python");
  if (Python.empty())
    return;
  auto IsInterpreter = [](const Frame &Each) {
    const StringRef Name = sys::path::filename(Each.Module);
    return Name.starts_with("python") || Name.starts_with("libpython") ||
           Name.starts_with("libffi") || Name.starts_with("_ctypes.") ||
           Name.starts_with("_cffi_");
  };
  Frames.erase(find_if(Frames, IsInterpreter), Frames.end());
  for (const json::Object *Each : Python)
    Frames.push_back(
        {percentDecoded(*Each, "function"),
         "",
         {percentDecoded(*Each, "file"),
          unsigned(std::max<int64_t>(Each->getInteger("line").value_or(0), 0)),
          1},
         /*IsPython=*/true});
}

static Event readEvent(const json::Object &Record, EventKind Kind) {
  Event Seen{Kind,
             text(Record, "routine"),
             text(Record, "check"),
             text(Record, "message"),
             text(Record, "operand"),
             text(Record, "otherOperand"),
             text(Record, "causeText"),
             readStack(Record, "stack"),
             readStack(Record, "access"),
             readStack(Record, "cause")};
  // A callee that is no stub of the linker left the stack by a tail call, from
  // a line that is not known.
  if (Stack Callee = readStack(Record, "callee");
      !Callee.empty() && !Callee.back().Function.empty() &&
      Callee.back().Function != "_init") {
    Callee.back().Where.Line = Callee.back().Where.Column = 0;
    Seen.Call.insert(Seen.Call.begin(), Callee.back());
  }
  addPythonFrames(Record, Seen.Access.empty() ? Seen.Call : Seen.Access);
  return Seen;
}

json::Object endingRecord(Ending How, bool WantedDeep) {
  return json::Object{{"record", "end"},
                      {"exit", How.ExitCode},
                      {"signal", How.Signal},
                      {"deep", WantedDeep}};
}

/// A process that the program itself told to end, as a pool of workers does,
/// has done its work if the program then succeeded.
static bool wasCutShort(const Records &All) {
  StringMap<int> Running;
  StringSet<> Dismissed;
  int Launches = 0;
  for (const json::Object &Record : All) {
    const std::string Name = text(Record, "record"),
                      Process = text(Record, "process");
    if (Name == "start") {
      ++Running[Process];
    } else if (Name == "count") {
      --Running[Process];
    } else if (Name == "dismiss") {
      Dismissed.insert(Process);
    } else if (Name == "launch") {
      ++Launches;
    } else if (Name == "end") {
      Launches = std::max(Launches - 1, 0);
      for (StringRef Worker : Dismissed.keys())
        Running.erase(Worker);
      Dismissed.clear();
    }
  }
  return Launches > 0 ||
         any_of(Running, [](const auto &Each) { return Each.second > 0; });
}

Run interpret(const Records &All) {
  Run Into;
  Into.WasCutShort = wasCutShort(All);
  for (const json::Object &Record : All) {
    const std::string Name = text(Record, "record");
    auto Integer = [&](StringRef Key) {
      return Record.getInteger(Key).value_or(0);
    };
    if (auto Kind = StringSwitch<std::optional<EventKind>>(Name)
                        .Case("call", EventKind::Call)
                        .Case("fault", EventKind::Fault)
                        .Case("evidence", EventKind::Evidence)
                        .Case("unchecked", EventKind::Unchecked)
                        .Default(std::nullopt)) {
      Into.Events.push_back(readEvent(Record, *Kind));
    } else if (Name == "count") {
      Into.Calls += Integer("calls");
      Into.LooseOperands += Integer("looseOperands");
    } else if (Name == "unloaded") {
      Into.WasShimLoaded = false;
    } else if (Name == "full") {
      Into.IsLogFull = true;
    } else if (Name == "deep" && text(Record, "failure").empty()) {
      Into.WasDeep = true;
    } else if (Name == "deep") {
      Into.DeepFailure = text(Record, "failure");
    } else if (Name == "end") {
      if (!Into.Ended || !Into.Ended->isFailure())
        Into.Ended = {int(Integer("exit")), int(Integer("signal"))};
      if (Record.getBoolean("deep") == true && !Into.WasDeep &&
          Into.DeepFailure.empty())
        Into.DeepFailure = "the CUDA driver did not start them";
    }
  }
  return Into;
}

} // namespace cublas_lint::confirm
