// The table of device copies, and the runtime routines that use it. Those that
// do not, such as acc_malloc, are in lib/Api/models.
#include "Frontend/Libraries/Offload.h"

#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend {
using namespace clang;

Operand deviceAddress(FunctionBuilder &B, Operand Host, flow::Type Ty) {
  return B.callIntrinsic(flow::intrinsic::DeviceAddress, {Host}, Ty);
}

void omitPragma(FunctionBuilder &B, llvm::ArrayRef<Operand> Addresses) {
  flow::Call Site{.StandsFor = flow::Omission::Pragma};
  for (const Operand Each : Addresses)
    Site.Arguments.push_back(B.objectArgument(Each, {}));
  B.emitCall(std::move(Site), {});
}

Operand lowerDataAction(FunctionBuilder &B, DataAction Action, Operand Start,
                        Operand Bytes, Operand Frees) {
  switch (Action.Step) {
  case DataStep::Enter:
    return B.callIntrinsic(
        flow::intrinsic::Map,
        {Start, Bytes, Operand::integer(Action.CopiesIn), Frees,
         Operand::integer(Action.CopiesIn || Action.CopiesOut)},
        flow::BoolType);
  case DataStep::Exit:
    B.callIntrinsic(flow::intrinsic::Unmap,
                    {Start, Bytes, Operand::integer(Action.CopiesOut), Frees});
    break;
  case DataStep::Update: {
    const Operand Copy = deviceAddress(B, Start);
    B.callIntrinsic(flow::intrinsic::Copy,
                    {Action.CopiesIn ? Copy : Start,
                     Action.CopiesIn ? Start : Copy, Bytes});
    break;
  }
  case DataStep::Nothing:
    break;
  }
  return Null;
}

std::optional<Operand> modelOffloadRoutine(FunctionBuilder &B,
                                           const LibraryCall &Call) {
  llvm::StringRef Name = simpleName(&Call.Callee);
  if (!Name.consume_front("acc_") && !Name.consume_front("omp_"))
    return std::nullopt;
  Name.consume_back("_async");
  Name.consume_back("_finalize");
  Name.consume_front("present_or_");
  const DataAction Action =
      llvm::StringSwitch<DataAction>(Name)
          .Cases({"copyin", "pcopyin"}, {DataStep::Enter, true})
          .Cases({"create", "pcreate"}, {DataStep::Enter})
          .Case("copyout", {DataStep::Exit, false, true})
          .Case("delete", {DataStep::Exit})
          .Case("update_device", {DataStep::Update, true})
          .Case("update_self", {DataStep::Update, false, true})
          .Default({});
  const bool Finds = Name == "deviceptr" || Name == "get_mapped_ptr";
  // These tie memory that the program manages itself to a host address.
  const bool Associates =
      llvm::is_contained({"map_data", "unmap_data", "target_associate_ptr",
                          "target_disassociate_ptr"},
                         Name);
  if ((Action.Step == DataStep::Nothing && !Finds && !Associates) ||
      Call.Arguments.empty() || !Call.Arguments[0]->getType()->isPointerType())
    return std::nullopt;
  llvm::SmallVector<Operand> Given;
  for (const Expr *Each : Call.Arguments)
    Given.push_back(B.value(Each));
  Given.resize(2);
  if (Associates) {
    omitPragma(B, Given);
    return Operand();
  }
  lowerDataAction(B, Action, Given[0], Given[1],
                  Operand::integer(Action.Step == DataStep::Exit));
  return Call.Callee.getReturnType()->isPointerType()
             ? deviceAddress(B, Given[0])
             : Operand();
}

} // namespace cublas_lint::frontend
