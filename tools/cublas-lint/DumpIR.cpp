#include "DumpIR.h"

#include "Options.h"

#include "Driver/Parsing/Modules.h"
#include "IR/Print.h"
#include "IR/Serialize.h"
#include "IR/Verify.h"

namespace cublas_lint::command {

static cl::opt<bool>
    DumpIR("dump-ir", cl::cat(Work),
           cl::desc("Print each file's intermediate code, and stop"));

bool dumpsIR() { return DumpIR; }

llvm::Error dumpIR(Pass &Loaded) {
  driver::Modules Parsed(Loaded.Run);
  for (const driver::Unit &Each : Loaded.Whole.Units) {
    if (Each.Use != driver::Role::Linted)
      continue;
    Parsed.load(&Each);
    const driver::Lowered &Stored = Parsed.of(&Each);
    if (!Stored.Failure.empty())
      return llvm::createFileError(Each.Compile.File,
                                   llvm::createStringError(Stored.Failure));
    const flow::Module Code = llvm::cantFail(flow::deserialize(Stored.Module));
    if (llvm::Error Failure = flow::verify(Code))
      return llvm::createFileError(Each.Compile.File, std::move(Failure));
    flow::print(Code, llvm::outs());
  }
  return llvm::Error::success();
}

} // namespace cublas_lint::command
