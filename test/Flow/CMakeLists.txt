add_unit_tests(
  Flow
  SOURCES DomainsTest.cpp
  LIBRARIES LintFlow UsesLLVM)
