#include "Checks/Scheduler.h"

#include "llvm/Support/thread.h"

#include <atomic>

namespace cublas_lint::checks {

/// LLVM's thread pools cannot be given the stack that the interpreter needs.
static void forEachInParallel(size_t Count, unsigned Threads,
                              llvm::function_ref<void(size_t)> Work) {
  std::atomic<size_t> Next = 0;
  const auto TakeTurns = [&] {
    for (size_t Index = Next++; Index < Count; Index = Next++)
      Work(Index);
  };
  std::vector<llvm::thread> Others;
  while (Others.size() + 1 < std::min<size_t>(Threads, Count))
    Others.emplace_back(std::optional(StackBytes), TakeTurns);
  TakeTurns();
  for (llvm::thread &Each : Others)
    Each.join();
}

Scheduler::Scheduler(flow::Summaries &Whole, const Settings &Options,
                     Workspace &Means)
    : Whole(Whole), Options(Options), Means(Means) {
  if (Means.Memo)
    Earlier = Kept.emplace(Whole).read(*Means.Memo);
}

std::vector<const Observations *>
Scheduler::run(llvm::ArrayRef<flow::Task> Wave) {
  std::vector<const Observations *> Results;
  std::vector<TaskResults::iterator> Missing;
  for (const flow::Task &Work : Wave) {
    Means.Reused += Done.insert(Earlier.extract(Work)).inserted;
    const auto [Entry, IsNew] = Done.try_emplace(Work);
    if (IsNew)
      Missing.push_back(Entry);
    Results.push_back(&Entry->second);
  }
  Means.Ran += Missing.size();
  forEachInParallel(Missing.size(), Means.Threads, [&](size_t Index) {
    auto &[Work, Seen] = *Missing[Index];
    Seen = observe(Work, Whole, Options);
  });
  return Results;
}

void Scheduler::finish() {
  if (Kept)
    Means.Memo = Kept->write(std::move(Done));
}

} // namespace cublas_lint::checks
