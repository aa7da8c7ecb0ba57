add_unit_tests(
  Report
  SOURCES ChangeTest.cpp OutputTest.cpp SuppressionTest.cpp
  LIBRARIES LintReport UsesLLVM)
target_compile_definitions(
  ReportTests PRIVATE RELEASED_FILES="${PROJECT_SOURCE_DIR}/test/Command/Inputs")
