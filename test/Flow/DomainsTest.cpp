#include "Flow/Domains/PathNotes.h"
#include "Flow/Domains/PersistentMap.h"
#include "Flow/Domains/Solver.h"
#include "Flow/Domains/Streams.h"
#include "IR/Serialize.h"

#include <gtest/gtest.h>

namespace cublas_lint::flow {
namespace {

class Sizes : public testing::Test {
protected:
  Polynomial less(Polynomial A, Polynomial B) {
    return Math.apply(Opcode::Less, A, B);
  }
  Excess compare(Polynomial Need, Polynomial Have) {
    return exceeds(Math, Path, Need, Have, {});
  }

  Algebra Math;
  Conditions Path;
  Polynomial M = Math.fresh(SymbolKind::Input, "m");
  Polynomial N = Math.fresh(SymbolKind::Input, "n");
};

TEST_F(Sizes, MasksOfOneInputMustHoldTogether) {
  const auto Bits = [&](int64_t Mask) {
    return Math.apply(Opcode::And, M, {Mask});
  };
  ASSERT_TRUE(Path.assume(Math, Bits(3), false));
  Conditions Other = Path;
  ASSERT_TRUE(Path.assume(Math, Bits(1), true));
  ASSERT_TRUE(Other.assume(Math, Bits(4), true));
  EXPECT_FALSE(canHold(Math, Path, Algebra::asSymbol(M)));
  EXPECT_TRUE(canHold(Math, Other, Algebra::asSymbol(M)));
}

TEST_F(Sizes, AJoinForgetsWhatHeldOnOneArmOnly) {
  Conditions Other = Path;
  Path.assume(Math, M, true);
  Path.assume(Math, N, false);
  Other.assume(Math, M, false);
  EXPECT_EQ(Path.contradictions(Other).size(), 1U);
  Path.join(Math, Other);
  EXPECT_FALSE(Condition::of(Math, M).FollowsJoin);
  EXPECT_TRUE(Condition::of(Math, N).FollowsJoin);
}

TEST_F(Sizes, AJoinOfTwoValuesAdmitsNoThird) {
  const auto Is = [&](int64_t Value) {
    return Math.apply(Opcode::Equal, M, {Value});
  };
  Conditions Other = Path;
  Path.assume(Math, Is(1), true);
  Other.assume(Math, Is(3), true);
  Path.join(Math, Other);
  EXPECT_EQ(Path.holds(Math, Is(2)), Truth::No);
  EXPECT_EQ(Path.holds(Math, Is(3)), Truth::Maybe);
}

TEST(PathNotes, EachKindJoinsInItsOwnWay) {
  static constexpr NoteKind Equal{NoteKind::Join::IfEqual, true};
  static constexpr NoteKind Least{NoteKind::Join::LeastIfBoth};
  static constexpr NoteKind Greatest{NoteKind::Join::GreatestOfEither};
  PathNotes Mine;
  Mine.set(Equal, 1, 5);
  Mine.set(Least, 1, 5);
  PathNotes Theirs = Mine;
  Theirs.set(Least, 1, 4);
  Theirs.set(Least, 2, 4);
  Theirs.set(Greatest, 1, 9);
  EXPECT_FALSE(Mine.differsFrom(Theirs));
  Theirs.set(Equal, 1, 6);
  EXPECT_TRUE(Mine.differsFrom(Theirs));
  Mine.join(Theirs);
  EXPECT_EQ(Mine.get(Equal, 1), std::nullopt);
  EXPECT_EQ(Mine.get(Least, 1), 4);
  EXPECT_EQ(Mine.get(Least, 2), std::nullopt);
  EXPECT_EQ(Mine.get(Greatest, 1), 9);
}

TEST_F(Sizes, EqualPolynomialsCompareEqual) {
  const Polynomial Extent = Math.add(Math.mul(M, Math.sub(N, {1})), M);
  EXPECT_EQ(Extent, Math.mul(N, M));
  EXPECT_EQ(Math.print(Math.sub(Math.mul(Extent, {4}), {1})), "4*m*n - 1");
}

TEST_F(Sizes, DividesOnlyWhatIsExact) {
  EXPECT_EQ(Math.divideExactly(Math.mul(M, {8}), 4), Math.mul(M, {2}));
  EXPECT_EQ(Math.divideExactly(Math.add(Math.mul(M, {8}), {2}), 4),
            std::nullopt);
}

TEST_F(Sizes, OverflowGivesAnUnknown) {
  EXPECT_FALSE(Math.mul({INT64_MAX}, {2}).isConstant());
}

TEST_F(Sizes, ConditionsDecideScaledTests) {
  ASSERT_TRUE(Path.assume(Math, less({4}, Math.mul(N, {2})), true));
  EXPECT_EQ(Path.holds(Math, less(N, {3})), Truth::No);
  EXPECT_EQ(Path.holds(Math, less(N, {4})), Truth::Maybe);
  EXPECT_FALSE(Path.assume(Math, N, false));
}

TEST_F(Sizes, ConditionsTakeTheLargestBound) {
  const Polynomial Room = Math.sub({INT64_MAX}, Math.mul(M, N));
  Path.assume(Math, less(Room, {0}), true);
  EXPECT_EQ(Path.holds(Math, less(M, N)), Truth::Maybe);
}

TEST_F(Sizes, JoinKeepsWhatBothPathsKnow) {
  Conditions Other;
  Path.assume(Math, less({9}, N), true);
  Path.assume(Math, M, true);
  Other.assume(Math, less({4}, N), true);
  Path.join(Math, Other);
  EXPECT_EQ(Path.range(Math, N).Low, 5);
  EXPECT_EQ(Path.holds(Math, M), Truth::Maybe);
}

TEST_F(Sizes, ForgottenSizeofAlwaysOverruns) {
  const Excess Proof = compare(Math.mul(Math.mul(M, N), {4}), Math.mul(M, N));
  EXPECT_EQ(Proof.Exceeds, Truth::Yes);
  EXPECT_TRUE(Proof.Example.empty());
}

TEST_F(Sizes, SquareOnlyCodeGetsAnExample) {
  const Excess Proof = compare(Math.mul(N, N), Math.mul(M, N));
  ASSERT_EQ(Proof.Exceeds, Truth::Yes);
  EXPECT_GT(Math.evaluate(N, Proof.Example), Math.evaluate(M, Proof.Example));
}

TEST_F(Sizes, TestedRelationGivesNoExample) {
  Path.assume(Math, less(M, N), false);
  EXPECT_NE(compare(Math.mul(N, N), Math.mul(M, N)).Exceeds, Truth::Yes);
}

TEST_F(Sizes, UnknownsAreNeverChosen) {
  const Polynomial Given = Math.fresh(SymbolKind::Unknown);
  EXPECT_EQ(compare(Math.mul(N, Given), Math.mul(M, N)).Exceeds, Truth::Maybe);
}

constexpr Queue Default, Blocking{1, true}, Free{2, false}, Event{3, false};
constexpr ByteRange Buffer{7, {}, 64};

Streams writtenOn(Queue Stream) {
  Streams Work;
  Work.access(Stream, {Buffer});
  return Work;
}

TEST(StreamOrder, DefaultStreamOrdersOnlyBlockingStreams) {
  EXPECT_FALSE(writtenOn(Blocking).race(Buffer, Default));
  EXPECT_FALSE(writtenOn(Default).race(Buffer, Blocking));
  EXPECT_TRUE(writtenOn(Free).race(Buffer, Default));
  EXPECT_TRUE(writtenOn(Default).race(Buffer, Free));
}

TEST(StreamOrder, EventOrdersWhatCameBeforeIt) {
  Streams Work = writtenOn(Blocking);
  Work.record(Event, Blocking);
  Work.wait(Free, Event);
  EXPECT_FALSE(Work.race(Buffer, Free));
  Work.access(Blocking, {Buffer});
  Work.wait(Free, Event);
  EXPECT_TRUE(Work.race(Buffer, Free));
}

TEST(StreamOrder, HostWaitsForTheRightStream) {
  Streams Work = writtenOn(Free);
  EXPECT_FALSE(Work.race({Buffer.Region, {Buffer.Bytes}, 4}, std::nullopt));
  Work.synchronize(Blocking);
  EXPECT_TRUE(Work.race(Buffer, std::nullopt));
  Work.synchronize(Free);
  EXPECT_FALSE(Work.race(Buffer, std::nullopt));
}

TEST(PersistentMap, CopiesAreIndependentAndDifferOnlyWhereChanged) {
  PersistentMap<int> Original;
  for (int Key = 0; Key != 1000; ++Key)
    Original[Key] = Key;
  PersistentMap<int> Copy = Original;
  Copy[5] = -1;
  Copy.erase(900);
  EXPECT_EQ(*Original.find(5), 5);
  std::vector<uint32_t> Changed;
  Copy.differences(Original, [&](uint32_t Key, const int *, const int *) {
    Changed.push_back(Key);
    return true;
  });
  EXPECT_EQ(Changed, (std::vector<uint32_t>{5, 900}));
}

TEST(Serialize, RoundTripsAndRefusesACutModule) {
  const Module Written{
      .MainFile = "a.c",
      .Functions = {{.Symbol = "f",
                     .Lowered = {.Code = {{.Op = Opcode::Return,
                                           .A = Operand::integer(-7)}}}}}};
  const std::string Bytes = serialize(Written);
  const Module Read = llvm::cantFail(deserialize(Bytes));
  EXPECT_EQ(unpack(Read.Functions.at(0).Packed).Code.at(0).A,
            Operand::integer(-7));
  EXPECT_EQ(serialize(Read), Bytes);
  EXPECT_TRUE(llvm::errorToBool(
      deserialize(Bytes.substr(0, Bytes.size() / 2)).takeError()));
}

} // namespace
} // namespace cublas_lint::flow
