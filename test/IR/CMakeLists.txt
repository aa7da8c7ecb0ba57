add_unit_tests(
  IR
  SOURCES VerifyTest.cpp
  LIBRARIES LintIR UsesLLVM)
