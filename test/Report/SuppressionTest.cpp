#include "Report/Suppression.h"

#include "gtest/gtest.h"

using namespace cublas_lint::report;
using llvm::StringRef;

namespace {

Finding hostPointerAt(unsigned Line) {
  return {{"/a.c", Line, 1}, "cublas-host-pointer"};
}

bool suppresses(StringRef Text, unsigned Line) {
  Sources Code;
  Code.add("/a.c", Text);
  std::vector Findings{hostPointerAt(Line)};
  return takeSuppressed(Findings, Code).size() == 1 && Findings.empty();
}

TEST(Suppression, CoversItsOwnLineOrTheNext) {
  EXPECT_TRUE(suppresses("f(); // NOLINT", 1));
  EXPECT_FALSE(suppresses("// NOLINT\nf();", 2));
  EXPECT_TRUE(suppresses("// NOLINTNEXTLINE\r\nf();", 2));
  EXPECT_FALSE(suppresses("f(); // NOLINTNEXTLINE", 1));
  EXPECT_FALSE(suppresses("// NOLINTNEXTLINE\n\nf();", 3));
  EXPECT_FALSE(suppresses("f(); // NOLINTED", 1));
}

TEST(Suppression, MatchesGlobs) {
  EXPECT_TRUE(suppresses("// NOLINT(misc-x, cublas-host-pointer )", 1));
  EXPECT_TRUE(suppresses("// NOLINT(cublas-*)", 1));
  EXPECT_TRUE(suppresses("// NOLINT(*-host-*r)", 1));
  EXPECT_FALSE(suppresses("// NOLINT(cublas-host)", 1));
  EXPECT_FALSE(suppresses("// NOLINT(cublas-*-mode)", 1));
  EXPECT_FALSE(suppresses("// NOLINT()", 1));
}

TEST(Suppression, KeepsTheQuirksOfClangTidy) {
  EXPECT_TRUE(suppresses("// NOLINT (misc-x)", 1));
  EXPECT_TRUE(suppresses("// NOLINT(misc-x\n)", 1));
  EXPECT_TRUE(suppresses("// NOLINT(*,-cublas-host-pointer)", 1));
}

TEST(Suppression, BlocksNest) {
  StringRef Text = "// NOLINTBEGIN(cublas-*)\n// NOLINTBEGIN(misc-x)\n"
                   "// NOLINTEND(misc-x)\nf();\n// NOLINTEND( cublas-* )\nf();";
  EXPECT_TRUE(suppresses(Text, 4));
  EXPECT_FALSE(suppresses(Text, 6));
}

TEST(Suppression, UnclosedBlockIsExplained) {
  Sources Code;
  Code.add("/a.c", "// NOLINTBEGIN(cublas-*)\nf();\n// NOLINTEND");
  std::vector Findings{hostPointerAt(2)};
  EXPECT_EQ(takeSuppressed(Findings, Code).size(), 0U);
  ASSERT_EQ(Findings[0].Notes.size(), 1U);
  EXPECT_EQ(Findings[0].Notes[0].Where, (Location{"/a.c", 1, 4}));
}

TEST(Suppression, UnusedOnlyForOurChecksThatRan) {
  Sources Code;
  Code.add("/a.c", "f(); // NOLINT(cublas-host-pointer,cublas-misaligned)\n"
                   "f(); // NOLINT\n"
                   "f(); // NOLINT(misc-x,cublas-handle-churn)\n");
  const StringRef Ran[] = {"cublas-host-pointer", "cublas-misaligned"};
  auto Unused = unusedSuppressions({{"/a.c", Ran}}, {hostPointerAt(1)}, Code);
  ASSERT_EQ(Unused.size(), 1U);
  EXPECT_EQ(Unused[0].Message,
            "this NOLINT for 'cublas-misaligned' suppresses nothing");
}

} // namespace
