#include "Runtime/Support/Log.h"

#include "Runtime/Protocol.h"
#include "Runtime/Support/Module.h"
#include "Runtime/Support/Options.h"
#include "Runtime/Support/Phrase.h"
#include "Runtime/Support/Python.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace cublas_lint::runtime {

/// Faults have room of their own, which other records cannot use up.
static constexpr off_t RoomForAll = 12 << 20, RoomForFaults = 16 << 20;
static constexpr unsigned StacksPerSite = 8, ReachedDepth = 4;

static bool hasLog() { return *options().LogPath; }

static void complain() {
  static Relaxed<unsigned> Complaints;
  if (Complaints.add(1) == 0)
    dprintf(STDERR_FILENO, "cublas-shim: cannot write %s: %s\n",
            options().LogPath, strerror(errno));
}

/// The file is opened for each record, since a program may close any
/// descriptor. One write in append mode keeps records of processes apart.
static bool append(std::string_view Line, off_t Room) {
  const int File =
      open(options().LogPath, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (File < 0) {
    complain();
    return false;
  }
  const off_t Size = std::max<off_t>(lseek(File, 0, SEEK_END), 0);
  if (Size == 0)
    dprintf(File, "{\"format\":\"%s\",\"version\":%u}\n%s", LogFormat,
            LogVersion,
            options().IsLaunched ? "{\"record\":\"launch\"}\n" : "");
  static Relaxed<unsigned> Dropped;
  const bool Fits = Size < Room;
  if (!Fits)
    Line = Size < RoomForFaults + (1 << 20) && Dropped.add(1) == 0
               ? "{\"record\":\"full\"}\n"
               : "";
  const bool Written =
      write(File, Line.data(), Line.size()) == ssize_t(Line.size());
  if (!Written)
    complain();
  close(File);
  return Written;
}

namespace {

/// One line of the log.
class Record {
public:
  explicit Record(const char *Kind) : Out(open_memstream(&Text, &Size)) {
    print("{\"record\":\"%s\"", Kind);
  }

  [[gnu::format(printf, 2, 3)]] void print(const char *Format, ...) {
    va_list Arguments;
    va_start(Arguments, Format);
    if (Out)
      vfprintf(Out, Format, Arguments);
    va_end(Arguments);
  }

  void text(const char *Key, std::string_view Value) {
    print(",\"%s\":\"", Key);
    for (unsigned char Byte : Value)
      print(isPlain(Byte) ? "%c" : "\\u%04x", Byte);
    print("\"");
  }

  void stack(const char *Key, std::span<const uintptr_t> Frames) {
    print(",\"%s\":[", Key);
    for (const uintptr_t &Frame : Frames) {
      if (&Frame != Frames.data())
        print(",");
      place(Frame - 1);
    }
    print("]");
  }

  void python(const PythonStack &Python) {
    if (Python.frames().empty())
      return;
    print(",\"python\":[");
    for (const PythonStack::Frame &Each : Python.frames()) {
      print(&Each == Python.frames().data() ? "{" : ",{");
      bytes("file", Each.File);
      print(",");
      bytes("function", Each.Function);
      print(",\"line\":%d}", Each.Line);
    }
    print("]");
  }

  void call(const Site &Call, std::span<const uintptr_t> Frames) {
    text("routine", Call.Routine->Symbol);
    stack("stack", Frames);
    if (const uintptr_t Callee = directCallee(Call.ReturnAddress)) {
      const uintptr_t Entered[] = {Callee + 1};
      stack("callee", Entered);
    }
  }

  bool write(off_t Room) {
    print("}\n");
    const bool Written = Out && fclose(Out) == 0 && append({Text, Size}, Room);
    free(Text);
    return Written;
  }

private:
  static bool isPlain(unsigned char Byte) {
    return Byte >= ' ' && Byte <= '~' && Byte != '"' && Byte != '\\';
  }

  /// Percent-encoded, since a JSON string cannot hold all that a path can.
  void bytes(const char *Key, std::string_view Value) {
    print("\"%s\":\"", Key);
    for (unsigned char Byte : Value)
      print(isPlain(Byte) && Byte != '%' ? "%c" : "%%%02X", Byte);
    print("\"");
  }

  void place(uintptr_t Address) {
    const Module Found(Address);
    print("{");
    bytes("module", Found.Path);
    print(",\"buildId\":\"");
    for (uint8_t Byte : Found.BuildId)
      print("%02x", Byte);
    print("\",\"offset\":%" PRIuPTR "}", Found.Offset);
  }

  char *Text = nullptr;
  size_t Size = 0;
  FILE *Out;
};

struct Repeats {
  Relaxed<unsigned> Times, Stacks;
};

constinit Registry<Repeats> Logged;

} // namespace

/// Counts one more sighting of \p Key. Null once its stack is no longer read.
static Repeats *sight(uint64_t Key) {
  Repeats *Seen = Logged.insert(Key);
  if (!Seen) {
    static Relaxed<unsigned> Dropped;
    if (hasLog() && Dropped.add(1) == 0)
      Record("full").write(RoomForFaults);
    return nullptr;
  }
  const unsigned Allowed = hasLog() ? UnwoundRepeats : 1;
  return Seen->Times < Allowed && Seen->Times.add(1) < Allowed ? Seen : nullptr;
}

/// Whether to log a sighting whose key and stack together hash to \p Hash.
static bool isNewStack(Repeats &Seen, uint64_t Hash) {
  Repeats *Same = Logged.insert(Hash);
  return Same && Same->Times.add(1) == 0 && Seen.Stacks.add(1) < StacksPerSite;
}

static bool record(const Observation &Seen, const Stack &Frames,
                   const PythonStack &Python, const char *Message) {
  constexpr const char *Kinds[] = {"fault", "evidence", "unchecked"};
  Record Line(Kinds[int(Seen.Kind)]);
  Line.text("check", Seen.Check);
  Line.text("message", Message);
  Line.text("operand", Seen.Operand);
  Line.text("otherOperand", Seen.OtherOperand);
  if (Seen.Access) {
    Line.stack("access", Frames.frames());
    Line.call(*Seen.Call, {&Seen.Call->ReturnAddress, 1});
  } else {
    Line.call(*Seen.Call, Frames.frames());
  }
  Line.python(Python);
  if (Seen.Cause) {
    Line.text("causeText", Seen.CauseText);
    Line.stack("cause", {&Seen.Cause->ReturnAddress, 1});
  }
  return Line.write(Seen.Kind == Weight::Fault ? RoomForFaults : RoomForAll);
}

static uint64_t identity(const Observation &Seen) {
  uint64_t Key = mix(uint64_t(Seen.Kind) + 1, Seen.Access);
  Key = mix(Key, reinterpret_cast<uintptr_t>(Seen.Call));
  return mixText(mixText(Key, Seen.Check), Seen.Operand);
}

static void printFault(const Observation &Seen, const Stack &Frames,
                       const PythonStack &Python, const char *Message) {
  const Module Place(Frames.Frames[0] - 1);
  dprintf(STDERR_FILENO, "cublas-shim: %s+%#" PRIxPTR ": %s [%s]\n", Place.Path,
          Place.Offset, Message, Seen.Check);
  for (const PythonStack::Frame &Each : Python.frames())
    dprintf(STDERR_FILENO, "cublas-shim: %s:%d: called from '%s'\n", Each.File,
            Each.Line, Each.Function);
}

void observeList(const Observation &Seen, const char *Format,
                 va_list Arguments) {
  const bool IsFault = Seen.Kind == Weight::Fault;
  const uint64_t Key = identity(Seen);
  if (Repeats *Earlier = IsFault || hasLog() ? sight(Key) : nullptr) {
    const Stack Frames =
        Seen.PastStack
            ? *Seen.PastStack
            : captureStack(Seen.Access ? Seen.Access : Seen.Call->ReturnAddress,
                           Seen.IsPast ? 1 : Stack::MaxDepth);
    const PythonStack Python(IsFault && !Seen.IsPast && !Seen.PastStack &&
                             !Seen.IsInSignalHandler);
    if (isNewStack(*Earlier, mix(mix(Key, Frames.hash()), Python.hash()))) {
      char Message[512];
      vsnprintf(Message, sizeof Message, Format, Arguments);
      if (!(hasLog() && record(Seen, Frames, Python, Message)) && IsFault)
        printFault(Seen, Frames, Python, Message);
    }
  }
  if (IsFault && options().Reaction == OnFault::Abort)
    abort();
}

void observe(const Observation &Seen, const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  observeList(Seen, Format, Arguments);
  va_end(Arguments);
}

void logStart() {
  if (hasLog())
    append("", RoomForAll);
}

/// Formats on the stack, since a signal handler may have interrupted malloc.
static void logProcess(const char *Kind, int Process, const char *Rest = "") {
  utsname Machine{};
  uname(&Machine);
  for (char &Letter : Machine.nodename)
    if (Letter && !isalnum(static_cast<unsigned char>(Letter)))
      Letter = '-';
  append(Phrase("{\"record\":\"%s\",\"process\":\"%s:%d\"%s}\n", Kind,
                Machine.nodename, Process, Rest)
             .Text,
         RoomForFaults);
}

/// The process that has logged its start and not its exit. A child inherits
/// this from its parent, and so finds another id than its own.
static constinit std::atomic<pid_t> Started;

void logReached(const Site &Call) {
  if (!hasLog())
    return;
  static constinit std::atomic<pid_t> Announced;
  if (const pid_t Self = getpid(); Announced.exchange(Self) != Self)
    logProcess("start", Started = Self);
  const auto Key = reinterpret_cast<uintptr_t>(&Call);
  Repeats *Earlier = sight(Key);
  if (!Earlier)
    return;
  const Stack Frames = captureStack(Call.ReturnAddress, ReachedDepth);
  if (!isNewStack(*Earlier, mix(Key, Frames.hash())))
    return;
  Record Line("call");
  Line.call(Call, Frames.frames());
  Line.write(RoomForAll);
}

void logExit() {
  pid_t Self = getpid();
  if (!Started.compare_exchange_strong(Self, 0))
    return;
  const Counts Total = takeCounts();
  logProcess("count", Self,
             Phrase(",\"calls\":%" PRIu64 ",\"looseOperands\":%" PRIu64,
                    Total.Calls, Total.LooseOperands)
                 .Text);
}

void logDismissal(int Process) {
  if (hasLog())
    logProcess("dismiss", Process);
}

void logDeepMode(const char *Failure) {
  if (hasLog()) {
    Record Line("deep");
    Line.text("failure", Failure);
    Line.write(RoomForFaults);
  } else if (*Failure) {
    dprintf(STDERR_FILENO, "cublas-shim: no deep checks: %s\n", Failure);
  }
}

} // namespace cublas_lint::runtime
