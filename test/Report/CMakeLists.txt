add_unit_tests(
  Report
  SOURCES ChangeTest.cpp OutputTest.cpp SuppressionTest.cpp
  LIBRARIES LintReport UsesLLVM)
