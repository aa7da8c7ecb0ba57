// Baselines, diffs and fixes: what deals with files that change.
#include "Report/Baseline.h"
#include "Report/Diff.h"
#include "Report/Fixes.h"
#include "Report/Writing.h"

#include "llvm/Support/FileSystem.h"
#include "gmock/gmock.h"

#include <filesystem>
#include <fstream>

using namespace cublas_lint::report;
using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
namespace fs = std::filesystem;

namespace {

class InFolder : public testing::Test {
protected:
  void SetUp() override {
    SmallString<128> Created;
    ASSERT_FALSE(sys::fs::createUniqueDirectory("report", Created));
    Folder = realPath(Created);
  }
  void TearDown() override { fs::remove_all(Folder); }

  std::string write(const std::string &Name, const std::string &Text) {
    fs::create_directories((Folder / Name).parent_path());
    std::ofstream(Folder / Name) << Text;
    return Folder / Name;
  }
  static std::string read(const std::string &File) {
    return Sources().text(File)->str();
  }
  static Finding at(const std::string &File, unsigned Line,
                    std::vector<Fix> Fixes = {}) {
    return {{File, Line, 1}, "cublas-x", "", "f", {}, std::move(Fixes)};
  }

  fs::path Folder;
  Sources Code;
};

using Baseline = InFolder;
using Fixes = InFolder;

TEST_F(Baseline, SurvivesMovedLinesAndAnotherCheckout) {
  write("one/.git", "");
  write("two/.git", "");
  std::string Old = write("one/a.c", "scal(h, x);\n");
  std::string New = write("two/a.c", "axpy(h, x);\r\n\tscal(h,x); // old\r\n"
                                     "scal(h, x);\r\n");
  std::string Path = Folder / "baseline.json";
  cantFail(writeBaseline(Path, {.Findings = {at(Old, 1)}}, Code));
  std::vector Findings{at(New, 1), at(New, 2), at(New, 3)};
  EXPECT_EQ(cantFail(removeInBaseline(Path, Findings, Code)), 1U);
  EXPECT_EQ(Findings, (std::vector{at(New, 1), at(New, 3)}));
  EXPECT_EQ(fingerprints({at(Old, 1)}, (Folder / "one").string(), Code),
            fingerprints({at(New, 2)}, (Folder / "two").string(), Code));
}

TEST_F(Baseline, RefusesANewerOne) {
  std::string Path =
      write("b.json", R"({"format": "cublas-lint-baseline", "version": 9})");
  std::vector<Finding> Findings;
  EXPECT_THAT(toString(removeInBaseline(Path, Findings, Code).takeError()),
              HasSubstr("b.json': its format has version 9"));
}

TEST_F(Fixes, KeepLineEndsPermissionsAndLinks) {
  std::string File = write("a.c", "/* \xE9 */\r\nf('N');\r\n");
  fs::permissions(File, fs::perms::owner_all);
  std::string Link = Folder / "link.c";
  fs::create_symlink(File, Link);
  std::vector Findings{at(Link, 2, {{{Link, 2, 3}, 3, "OP_N\n"}}), at(Link, 1)};
  EXPECT_EQ(cantFail(applyFixes(Findings, Code)).Findings, 1U);
  EXPECT_EQ(read(File), "/* \xE9 */\r\nf(OP_N\r\n);\r\n");
  EXPECT_EQ(fs::status(File).permissions(), fs::perms::owner_all);
  EXPECT_TRUE(fs::is_symlink(Link));
}

TEST_F(Fixes, ShareEqualEditsAndSkipOverlappingOnes) {
  std::string File = write("a.c", "abcdef");
  Fix Shared{{File, 1, 2}, 2, "X"};
  std::vector Findings{
      at(File, 1, {Shared}), at(File, 1, {Shared}),
      at(File, 1, {{{File, 1, 6}, 1, "Y"}, {{File, 1, 3}, 2, "Z"}})};
  EXPECT_EQ(cantFail(applyFixes(Findings, Code)).Findings, 2U);
  EXPECT_EQ(read(File), "aXdef");
}

TEST_F(Fixes, RefuseAFileThatChangedMeanwhile) {
  std::string File = write("a.c", "new");
  Code.add(File, "old");
  std::vector Findings{at(File, 1, {{{File, 1, 1}, 1, "X"}})};
  EXPECT_THAT(toString(applyFixes(Findings, Code).takeError()),
              HasSubstr("changed while"));
  EXPECT_EQ(read(File), "new");
}

TEST_F(Fixes, ChangeNoFileIfOneCannotBeWritten) {
  std::string File = write("a.c", "old");
  EXPECT_THAT(
      toString(replaceFiles({{File, "new"}, {Folder / "missing/b.c", "new"}})),
      HasSubstr("missing/b.c"));
  EXPECT_EQ(read(File), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(Folder), {}), 1);
}

/// Each line that is not "other();" has a finding, in File and Function.
std::vector<Finding> findingsOf(Sources &Code, StringRef Text,
                                const char *File = "/a.c",
                                const char *Function = "f") {
  Code.add(File, Text);
  std::vector<Finding> Findings;
  for (unsigned Line = 1; Line <= Text.count('\n'); ++Line)
    if (Code.line({File, Line}) != "other();")
      Findings.push_back({{File, Line, 1}, "cublas-x", "", Function});
  return Findings;
}

std::vector<unsigned> newLines(StringRef Before, StringRef After,
                               const char *File = "/a.c",
                               const char *Function = "f") {
  Sources Old, New;
  Diff Change(findingsOf(Old, Before), Old);
  std::vector<Finding> Findings = findingsOf(New, After, File, Function);
  Change.removeOld(Findings, New);
  std::vector<unsigned> Lines;
  Lines.reserve(Findings.size());
  for (const Finding &Found : Findings)
    Lines.push_back(Found.Where.Line);
  return Lines;
}

TEST(Diff, MovedAndReindentedCodeIsOld) {
  EXPECT_THAT(newLines("a();\nb();\n", "  b( ); // x\nc();\na();\n"),
              ElementsAre(2));
}

TEST(Diff, OneNewNameIsARename) {
  EXPECT_THAT(newLines("a();\n", "a();\n", "/b.c", "f"), ElementsAre());
  EXPECT_THAT(newLines("a();\n", "a();\n", "/a.c", "g"), ElementsAre());
  EXPECT_THAT(newLines("a();\n", "a();\n", "/b.c", "g"), ElementsAre(1));
}

TEST(Diff, TheCopyIsNewAndNotTheOriginal) {
  EXPECT_THAT(newLines("other();\na();\n", "a();\nother();\na();\n"),
              ElementsAre(1));
}

} // namespace
