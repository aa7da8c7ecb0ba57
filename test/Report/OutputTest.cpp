#include "Report/CheckDocs.h"
#include "Report/Json.h"
#include "Report/Print.h"

#include "gmock/gmock.h"

using namespace cublas_lint::report;
using namespace llvm;
using testing::HasSubstr;
using testing::Not;

namespace {

Results example(const std::string &File = "/p/a.c") {
  Finding Found{{File, 2, 13},
                "cublas-char-argument",
                "'N' is a character",
                "f",
                {{{File, 1, 1}, "declared here"}},
                {{{File, 2, 13}, 3, "CUBLAS_OP_N"}},
                Call{{File, 2, 2}, 3, "cublasSgemm_v2", "f", "transa"}};
  return {{Found},
          {{{File, 3, 1}, "g", "it does not compile"}},
          {4, 3, 1, 0, 2, 1, 0, {{"field", "tensor::data", 7}}}};
}

std::string printed(const Results &All, Format Kind, bool Colors = false) {
  Sources Code;
  Code.add(All.Findings[0].Where.File, "int é;\r\n\tgemm(h, é,'N');\r\n");
  std::string Text;
  raw_string_ostream OS(Text);
  OS.enable_colors(Colors);
  print(All, Kind, {"/p"}, Code, OS);
  return Text;
}

std::string refusal(StringRef Json) {
  return toString(parseResults(Json).takeError());
}

TEST(Text, ShowsExcerptsAndTheFix) {
  EXPECT_EQ(printed(example(), Format::Text),
            "a.c:2:13: warning: 'N' is a character [cublas-char-argument]\n"
            "    2 |     gemm(h, é,'N');\n"
            "      |               ^\n"
            "      |               CUBLAS_OP_N\n"
            "a.c:1:1: note: declared here\n"
            "    1 | int é;\n"
            "      | ^\n");
}

TEST(Text, IsColouredOnRequest) {
  EXPECT_THAT(printed(example(), Format::Text, true),
              HasSubstr("\033[0;1;31m"));
}

TEST(Text, SpellsOutWhatATerminalWouldObey) {
  EXPECT_EQ(printable("a\033[2J\n\xE9é\xE2\x80\xAE"),
            "a<U+001B>[2J<U+000A><E9>é<U+202E>");
}

TEST(Text, FolderWithTheRootAsPrefixStaysAbsolute) {
  EXPECT_THAT(printed(example("/p2/a.c"), Format::Text), HasSubstr("/p2/a.c:"));
}

TEST(Text, SummaryNeverHidesAGap) {
  Results All = example();
  All.Findings.clear();
  std::string Text;
  raw_string_ostream OS(Text);
  printSummary(All, {.Files = 2, .InBaseline = 3}, OS);
  EXPECT_EQ(Text, "No findings in 2 files; 3 in the baseline; 1 part could not "
                  "be analysed.\n");
}

TEST(GitHub, EscapesPathsAndMessages) {
  Results All = example("/p/a,b::c%\n.c");
  All.Findings[0].Message = "100%";
  All.Gaps.clear();
  EXPECT_EQ(printed(All, Format::GitHub),
            "::error file=a%2Cb%3A%3Ac%25%0A.c,line=2,col=12,"
            "title=cublas-char-argument::100%25%0Aa,b::c%25<U+000A>.c:1:1: "
            "declared here\n");
}

TEST(GitLab, EqualLinesGetDistinctFingerprints) {
  Results All = example();
  All.Findings.push_back(All.Findings[0]);
  json::Value Report = cantFail(json::parse(printed(All, Format::GitLab)));
  const json::Array &Items = *Report.getAsArray();
  ASSERT_EQ(Items.size(), 3U);
  EXPECT_NE(Items[0].getAsObject()->getString("fingerprint"),
            Items[1].getAsObject()->getString("fingerprint"));
  EXPECT_EQ(Items[2].getAsObject()->getString("check_name"),
            "cublas-not-analysed");
}

TEST(Sarif, CountsCharactersAndEncodesPaths) {
  std::string Text = printed(example("/p/a b#é.c"), Format::Sarif);
  EXPECT_THAT(Text, HasSubstr(R"("uri": "a%20b%23%C3%A9.c")"));
  EXPECT_THAT(Text, HasSubstr(R"("startColumn": 12)"));
  EXPECT_THAT(Text, HasSubstr(R"("endColumn": 15)"));
  EXPECT_THAT(Text, HasSubstr(R"("executionSuccessful": true)"));
}

TEST(Sarif, EscapesWhatWouldBeAPlaceholderOrALink) {
  Results All = example();
  All.Findings[0].Message = "x[0](1) + int{0}";
  EXPECT_THAT(printed(All, Format::Sarif),
              HasSubstr(R"("x\\[0\\](1) + int{{0}}")"));
}

TEST(Json, RoundTrips) {
  Results All = example("/p/\"a\"\n.c");
  All.Findings[0].Level = Severity::Advice;
  Results Read = cantFail(parseResults(printed(All, Format::Json)));
  EXPECT_EQ(Read.Findings, All.Findings);
  EXPECT_EQ(Read.Gaps, All.Gaps);
  EXPECT_EQ(Read.Stats.Right, 3U);
  EXPECT_EQ(Read.Stats.UnknownSources.at(0).Name, "tensor::data");
}

TEST(Json, OpensWhatTheFirstReleaseWrote) {
  Results Read = cantFail(readResults(RELEASED_FILES "/0.1.0/findings.json"));
  ASSERT_EQ(Read.Findings.size(), 5U);
  const Finding &Letter = Read.Findings[3];
  EXPECT_EQ(Letter.Check, "cublas-char-argument");
  EXPECT_EQ(Letter.Where, (Location{"/project/a.cpp", 7, 42}));
  EXPECT_EQ(Letter.Fixes.at(0).Replacement, "CUBLAS_OP_N");
  EXPECT_EQ(Letter.About.value().Operand, "trans");
  EXPECT_EQ(Read.Stats.Calls, 3U);
}

TEST(Json, IsUtf8WhateverTheSourceIs) {
  for (Format Kind : {Format::Json, Format::Sarif, Format::GitLab})
    EXPECT_TRUE(json::isUTF8(printed(example("/p/caf\xE9.c"), Kind)));
}

TEST(Json, RefusesWhatItCannotRead) {
  EXPECT_THAT(refusal(""), HasSubstr("not valid JSON"));
  EXPECT_THAT(refusal("[]"), HasSubstr("not a cublas-lint-findings file"));
  EXPECT_THAT(refusal(R"({"format": "cublas-lint-findings", "version": 2})"),
              HasSubstr("version 2"));
  EXPECT_THAT(refusal(R"({"format": "cublas-lint-findings", "version": 1,
                          "findings": [{"line": -1}]})"),
              HasSubstr("findings[0].line"));
}

TEST(CheckDocs, EveryPageHasItsTitleAndASentence) {
  ASSERT_FALSE(checkDocs().empty());
  for (const CheckDoc &Doc : checkDocs()) {
    EXPECT_EQ(Doc.Page.split('\n').first, "# " + Doc.Name.str());
    EXPECT_THAT(Doc.summary(), testing::EndsWith("."));
    EXPECT_THAT(Doc.summary(), Not(HasSubstr("\n")));
  }
}

TEST(CheckDocs, SuggestsTheNearestName) {
  EXPECT_EQ(findCheckDoc("host-pointer"), findCheckDoc("cublas-host-pointer"));
  EXPECT_EQ(toString(explainCheck("host-ptr", nulls())),
            "unknown check 'host-ptr'; did you mean 'cublas-host-pointer'?");
}

} // namespace
