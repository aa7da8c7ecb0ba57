#include "Checks/Syntax.h"

#include "IR/BareTemplates.h"

namespace cublas_lint::checks {

bool WrittenCall::isLowered() const {
  const report::Location Where = File.locate(Match.Where);
  return llvm::any_of(Code.Functions, [&](const flow::LinkedFunction &Each) {
    // A lambda's name begins with that of the function around it.
    return Each.Code->Name.starts_with(Match.Function) &&
           !flow::isBareTemplate(*Each.Code) &&
           llvm::any_of(Each.body().Code, [&](const flow::Instruction &Next) {
             return Next.Where.Line == Where.Line &&
                    Each.Home->Code->locate(Next.Where) == Where;
           });
  });
}

flow::Suspicion &WrittenCall::suspect(flow::Place Where,
                                      llvm::StringRef Operand,
                                      std::string Message,
                                      Suspicions &Found) const {
  Found.push_back(
      {{.Where = File.locate(Where),
        .Message = std::move(Message),
        .Function = Match.Function,
        .About = report::Call{File.locate(Match.Where),
                              std::max(Match.LastLine, Match.Where.Line),
                              Match.Symbol, Match.Function, Operand.str()}}});
  return Found.back();
}

std::vector<WrittenCall> writtenCalls(const flow::Program &Code) {
  std::vector<WrittenCall> Calls;
  for (const flow::Unit &File : Code.Units)
    if (File.IsLinted)
      for (const flow::MatchedCall &Each : File.Code->Matched)
        Calls.push_back(
            {Code, *File.Code, Each, *api::findRoutine(Each.Symbol)});
  return Calls;
}

} // namespace cublas_lint::checks
