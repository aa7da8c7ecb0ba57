// The text of --stats.
#include "Report/Print.h"

#include "llvm/Support/Format.h"

#include <map>

using namespace llvm;

namespace cublas_lint::report {

static void printLosses(ArrayRef<Lost> Losses, raw_ostream &OS) {
  std::map<std::string, std::pair<unsigned, unsigned>> Totals;
  for (const Lost &Each : Losses) {
    Totals[Each.Reason].first += Each.Pointers;
    Totals[Each.Reason].second += Each.Suspicions;
  }
  std::multimap<std::pair<unsigned, unsigned>, StringRef, std::greater<>>
      Largest;
  for (const auto &[Reason, Counts] : Totals)
    Largest.emplace(Counts, Reason);
  if (!Largest.empty())
    OS << "pointers suspicions  lost to\n";
  for (const auto &[Counts, Reason] : Largest)
    OS << format("%8u %10u  ", Counts.first, Counts.second) << Reason << '\n';
}

static void printSources(ArrayRef<UnknownSource> All, bool OfTensors,
                         StringRef Heading, raw_ostream &OS) {
  constexpr unsigned MostRows = 10;
  unsigned Rows = 0;
  for (const UnknownSource &Source : All) {
    if ((Source.Kind == UnknownSource::Tensor) != OfTensors || Rows == MostRows)
      continue;
    if (Rows++ == 0)
      OS << Heading << ", by the arguments that depend on them:\n";
    OS << format("%7u  %-10s", Source.Arguments,
                 OfTensors ? "function" : Source.Kind.c_str())
       << printable(Source.Name) << '\n';
  }
}

void printStatistics(const Statistics &Stats, raw_ostream &OS) {
  unsigned Pointers = Stats.Right + Stats.Wrong + Stats.Undecided;
  auto Row = [&](const char *Label, unsigned Count, unsigned Whole = 0) {
    OS << format("%-18s %7u", Label, Count);
    if (Whole)
      OS << format(" %6.1f%%", 100.0 * Count / Whole);
    OS << '\n';
  };
  Row("cuBLAS calls", Stats.Calls);
  Row("pointer arguments", Pointers);
  Row("  right", Stats.Right, Pointers);
  Row("  wrong", Stats.Wrong, Pointers);
  Row("  undecided", Stats.Undecided, Pointers);
  Row("functions", Stats.Functions);
  Row("  skipped", Stats.Skipped);
  Row("  over budget", Stats.OverBudget);
  printLosses(Stats.Losses, OS);
  printSources(Stats.UnknownSources, /*OfTensors=*/false,
               "most worth declaring", OS);
  printSources(Stats.UnknownSources, /*OfTensors=*/true,
               "most in need of TORCH_CHECK(x.is_cuda())", OS);
}

} // namespace cublas_lint::report
