#include "Trace.h"

#include "Options.h"

#include "Report/Print.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace cublas_lint::command {

static cl::list<std::string>
    Traced("trace", cl::cat(Work), cl::value_desc("file:line"),
           cl::desc("Print what is known at the calls on this line, and stop"));

bool traces() { return !Traced.empty(); }

llvm::Error trace(Pass &Loaded) {
  std::vector<report::Location> &Lines = Loaded.Run.Traced;
  for (const llvm::StringRef Given : Traced) {
    const auto [File, Number] = Given.rsplit(':');
    unsigned Line = 0;
    if (Number.getAsInteger(10, Line) || Line == 0)
      return llvm::createStringError("--trace takes FILE:LINE, not '" + Given +
                                     "'");
    if (!llvm::sys::fs::is_regular_file(File))
      return llvm::createStringError("--trace: there is no file '" + File +
                                     "'");
    Lines.push_back({report::realPath(File), Line});
  }
  if (llvm::Error Failure = lint(Loaded))
    return Failure;
  for (const auto [Given, Line] : llvm::zip(Traced, Lines)) {
    std::string Text;
    for (const report::Note &Each : Loaded.Result.All.Traces)
      if (Each.Where == Line)
        Text += Each.Message;
    if (Text.empty())
      Text =
          "  No path reaches a call on this line. Calls of the program's own "
          "functions are\n  followed, so trace a line in them. Functions "
          "that lead to no cuBLAS call run\n  only for a caller that does.";
    llvm::outs() << report::printable(Given) << ":\n";
    for (const llvm::StringRef Row :
         llvm::split(llvm::StringRef(Text).rtrim(), '\n'))
      llvm::outs() << report::printable(Row) << '\n';
  }
  report::printGaps(Loaded.Result.All.Gaps, {report::realPath(".")},
                    llvm::errs());
  return llvm::Error::success();
}

} // namespace cublas_lint::command
