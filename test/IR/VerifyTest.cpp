#include "IR/Verify.h"

#include <gmock/gmock.h>

namespace cublas_lint::flow {
namespace {

using testing::HasSubstr;

std::string faultOf(std::vector<Instruction> Code,
                    std::vector<Call> Calls = {}) {
  Module Whole{.Files = {"a.c"}};
  Whole.Functions.push_back(
      {.Name = "f",
       .Lowered = {.Calls = std::move(Calls), .Code = std::move(Code)}});
  return llvm::toString(verify(Whole));
}

constexpr Instruction Return{.Op = Opcode::Return};

Instruction label(int32_t LoopEnd = None) {
  return {.Op = Opcode::Label, .Target = LoopEnd};
}

Instruction jump(int32_t To) { return {.Op = Opcode::Jump, .Target = To}; }

TEST(Verify, AcceptsNestedLoops) {
  EXPECT_EQ(faultOf({label(3), label(2), jump(1), jump(0), Return}), "");
}

TEST(Verify, NamesTheInstruction) {
  EXPECT_EQ(faultOf({label(), jump(2), Return}),
            "invalid IR: instruction 1 of 'f': its target is not a label");
}

TEST(Verify, RefusesBrokenControlFlow) {
  EXPECT_THAT(faultOf({label()}), HasSubstr("runs off the end"));
  EXPECT_THAT(faultOf({label(), jump(0)}), HasSubstr("jumps backwards"));
  EXPECT_THAT(faultOf({label(2), label(3), jump(0), jump(1)}),
              HasSubstr("overlaps"));
}

TEST(Verify, RefusesWhatDoesNotExist) {
  EXPECT_THAT(faultOf({{.Op = Opcode::Return, .A = {OperandKind::Slot, 0}}}),
              HasSubstr("operand does not exist"));
  EXPECT_THAT(
      faultOf({{.Op = Opcode::GlobalAddress, .Dest = 0, .Index = 0}, Return}),
      HasSubstr("global does not exist"));
  EXPECT_THAT(faultOf({{.Op = Opcode::Load}, Return}),
              HasSubstr("destination"));
}

TEST(Verify, RefusesAStandInWithACallee) {
  EXPECT_THAT(faultOf({{.Op = Opcode::Call, .Dest = 0, .Index = 0}, Return},
                      {{.Callee = {OperandKind::Function, 0},
                        .StandsFor = Omission::Assembly}}),
              HasSubstr("stand-in has a callee"));
}

} // namespace
} // namespace cublas_lint::flow
