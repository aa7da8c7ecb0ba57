# cmake -DRoutines=Routines.inc -DOutput=FILE -P WriteOptions.cmake
#
# Writes the linker options that go with libcublas-shim-static.a. --gc-sections
# drops the forwarders that the program does not call, some of which name
# routines that its release of cuBLAS lacks.
file(READ ${Routines} Text)
string(REGEX MATCHALL "CUBLAS_ROUTINE\\([0-9]+, [A-Za-z0-9_]+" Options "${Text}")
list(TRANSFORM Options REPLACE ".*, " "--wrap=")
list(JOIN Options "\n" Lines)
file(WRITE ${Output} "--gc-sections\n${Lines}\n")
