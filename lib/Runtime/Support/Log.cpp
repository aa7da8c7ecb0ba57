#include "Runtime/Support/Log.h"

#include "Runtime/Protocol.h"
#include "Runtime/Support/Module.h"
#include "Runtime/Support/Options.h"

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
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
  struct stat Status;
  if (File < 0 || fstat(File, &Status) != 0) {
    complain();
    return false;
  }
  if (Status.st_size == 0)
    dprintf(File, "{\"format\":\"%s\",\"version\":%u}\n", LogFormat,
            LogVersion);
  static Relaxed<unsigned> Dropped;
  const bool Fits = Status.st_size < Room;
  if (!Fits)
    Line = Status.st_size < RoomForFaults + (1 << 20) && Dropped.add(1) == 0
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

  void place(uintptr_t Address) {
    const Module Found(Address);
    // A path is bytes, which a JSON string cannot hold.
    print("{\"module\":\"");
    for (unsigned char Byte : std::string_view(Found.Path))
      print(isPlain(Byte) && Byte != '%' ? "%c" : "%%%02X", Byte);
    print("\",\"buildId\":\"");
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

/// Unwinds into \p Frames, and says whether \p Key is new with that stack.
static bool isNews(uint64_t Key, uintptr_t Innermost, unsigned Depth,
                   Stack &Frames) {
  Repeats *Seen = Logged.insert(Key);
  if (!Seen) {
    static Relaxed<unsigned> Dropped;
    if (hasLog() && Dropped.add(1) == 0)
      Record("full").write(RoomForFaults);
    return false;
  }
  const unsigned Allowed = hasLog() ? UnwoundRepeats : 1;
  if (Seen->Times >= Allowed || Seen->Times.add(1) >= Allowed)
    return false;
  Frames = captureStack(Innermost, Depth);
  Repeats *Same = Logged.insert(mix(Key, Frames.hash()));
  return Same && Same->Times.add(1) == 0 && Seen->Stacks.add(1) < StacksPerSite;
}

static bool record(const Observation &Seen, const Stack &Frames,
                   const char *Message) {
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
  if (Seen.Cause) {
    Line.text("causeText", Seen.CauseText);
    Line.stack("cause", {&Seen.Cause->ReturnAddress, 1});
  }
  return Line.write(Seen.Kind == Weight::Fault ? RoomForFaults : RoomForAll);
}

static uint64_t identity(const Observation &Seen) {
  uint64_t Key = mix(uint64_t(Seen.Kind) + 1, Seen.Access);
  Key = mix(Key, reinterpret_cast<uintptr_t>(Seen.Call));
  for (const char *Text : {Seen.Check, Seen.Operand})
    for (char Letter : std::string_view(Text))
      Key = mix(Key, Letter);
  return Key;
}

void observeList(const Observation &Seen, const char *Format,
                 va_list Arguments) {
  const bool IsFault = Seen.Kind == Weight::Fault;
  Stack Frames;
  if ((IsFault || hasLog()) &&
      isNews(identity(Seen),
             Seen.Access ? Seen.Access : Seen.Call->ReturnAddress,
             Seen.IsPast ? 1 : Stack::MaxDepth, Frames)) {
    char Message[512];
    vsnprintf(Message, sizeof Message, Format, Arguments);
    if (!(hasLog() && record(Seen, Frames, Message)) && IsFault) {
      const Module Place(Frames.Frames[0] - 1);
      dprintf(STDERR_FILENO, "cublas-shim: %s+%#" PRIxPTR ": %s [%s]\n",
              Place.Path, Place.Offset, Message, Seen.Check);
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

void logReached(const Site &Call) {
  Stack Frames;
  if (!hasLog() || !isNews(reinterpret_cast<uintptr_t>(&Call),
                           Call.ReturnAddress, ReachedDepth, Frames))
    return;
  Record Line("call");
  Line.call(Call, Frames.frames());
  Line.write(RoomForAll);
}

void logCallCount(uint64_t Calls) {
  if (!hasLog() || Calls == 0)
    return;
  Record Line("count");
  Line.print(",\"calls\":%" PRIu64, Calls);
  Line.write(RoomForFaults);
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
