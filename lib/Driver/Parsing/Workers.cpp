#include "Driver/Parsing/Workers.h"

#include "Report/Print.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace cublas_lint::driver {
namespace {

/// Linux leaves at least 128 MiB for the stack of a running process to grow.
constexpr rlim_t StackBytes = rlim_t{120} << 20;
constexpr int HugePageBytes = 2 << 20, HeapBytes = 256 << 20;
constexpr std::chrono::milliseconds ProgressDelay{500};

/// One line on the terminal, which a short run never shows.
class Progress {
public:
  explicit Progress(bool IsWanted) : IsWanted(IsWanted) {}
  ~Progress() {
    if (IsShown)
      errs() << "\r\033[K";
  }

  void show(StringRef Activity, size_t Done, size_t Total, StringRef Name) {
    static const auto Start = std::chrono::steady_clock::now();
    if (!IsWanted || std::chrono::steady_clock::now() - Start < ProgressDelay)
      return;
    std::string Line = formatv("[{0}/{1}] {2} {3}", Done, Total, Activity,
                               report::printable(sys::path::filename(Name)));
    // A line that wraps could not be erased.
    if (unsigned Columns = sys::Process::StandardErrColumns())
      Line.resize(std::min<size_t>(Line.size(), Columns - 1));
    errs() << "\r" + Line + "\033[K";
    IsShown = true;
  }

private:
  bool IsWanted, IsShown = false;
};

void setSoftLimit(int Resource, rlim_t Value) {
  rlimit Limit{};
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = std::min(Value, Limit.rlim_max);
  setrlimit(Resource, &Limit);
}

/// Page faults are a tenth of a parse.
void useHugePages() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 2 * HeapBytes);
  if (void *Heap = aligned_alloc(HugePageBytes, HeapBytes)) {
    madvise(Heap, HeapBytes, MADV_HUGEPAGE);
    free(Heap);
  }
}

[[noreturn]] void work(function_ref<std::string()> Job, int Pipe,
                       unsigned Seconds) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setSoftLimit(RLIMIT_CORE, 0);
  setSoftLimit(RLIMIT_STACK, StackBytes);
  setSoftLimit(RLIMIT_CPU, Seconds);
  useHugePages();
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Job();
  _exit(Out.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

struct Worker {
  size_t Job;
  pid_t Process;
  int Pipe;
};

/// On failure errno says why.
std::optional<Worker> start(size_t Index, function_ref<std::string(size_t)> Job,
                            unsigned Seconds) {
  std::array<int, 2> Ends{};
  if (pipe(Ends.data()) != 0)
    return std::nullopt;
  pid_t Process = fork();
  if (Process == 0)
    work([&] { return Job(Index); }, Ends[1], Seconds);
  close(Ends[1]);
  if (Process > 0)
    return Worker{Index, Process, Ends[0]};
  close(Ends[0]);
  return std::nullopt;
}

/// Reads what is ready. True once the worker has ended.
bool collect(const Worker &From, Outcome &Result, unsigned Seconds) {
  std::array<char, 1 << 16> Chunk;
  ssize_t Size =
      sys::RetryAfterSignal(-1, read, From.Pipe, Chunk.data(), Chunk.size());
  if (Size > 0) {
    Result.Bytes.append(Chunk.data(), Size);
    return false;
  }
  close(From.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, From.Process, &Status, 0);
  Result.TimedOut = WIFSIGNALED(Status) && WTERMSIG(Status) == SIGXCPU;
  if (Result.TimedOut)
    Result.Failure = formatv("took more than {0} s (see --timeout)", Seconds);
  else if (WIFSIGNALED(Status))
    Result.Failure = formatv("crashed ({0})", strsignal(WTERMSIG(Status)));
  else if (WEXITSTATUS(Status) != EXIT_SUCCESS)
    Result.Failure = formatv("failed (exit status {0})", WEXITSTATUS(Status));
  return true;
}

} // namespace

std::vector<Outcome> Workers::run(StringRef Activity,
                                  ArrayRef<std::string> Names,
                                  function_ref<std::string(size_t)> Job) const {
  std::vector<Outcome> Results(Names.size());
  if (Count == 0) {
    for (auto [Index, Result] : enumerate(Results))
      Result.Bytes = Job(Index);
    return Results;
  }
  // A parent that ignores this signal would hide how the workers ended.
  std::signal(SIGCHLD, SIG_DFL);
  Progress Line(ShowProgress);
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Names.size() || !Running.empty();) {
    for (; Next < Names.size() && Running.size() < Count; ++Next) {
      if (std::optional<Worker> Started = start(Next, Job, Seconds))
        Running.push_back(*Started);
      else if (!Running.empty())
        break;
      else
        Results[Next].Failure = "could not start: " + sys::StrError();
    }
    if (Running.empty())
      continue;
    Line.show(Activity, Next - Running.size(), Names.size(),
              Names[Running.front().Job]);
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), ProgressDelay.count());
    for (size_t I = Running.size(); I-- > 0;)
      if (Pipes[I].revents &&
          collect(Running[I], Results[Running[I].Job], Seconds))
        Running.erase(Running.begin() + I);
  }
  return Results;
}

} // namespace cublas_lint::driver
