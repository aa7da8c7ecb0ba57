add_unit_tests(
  Api
  SOURCES TableTest.cpp
  LIBRARIES LintApi)
