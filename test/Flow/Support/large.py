"""large.py SHAPE: prints a program of that shape, which ends in one fault."""

import sys

CALL = "if (cublasSscal(h, 4, &one, {}, 1)) abort();"
FAULT = CALL.format("onHost")


def main_of(*lines):
    return [
        "int main(int argc, char **argv) {",
        "  float *x; cudaMalloc((void **)&x, 16); cudaMemset(x, 0, 16);",
        "  if (cublasCreate(&h)) abort();",
        *lines,
        "}",
    ]


def long_function():
    return main_of(*[CALL.format("x")] * 20_000, FAULT)


def branches():
    tests = [
        f"int v{n} = 0; if (rand()) {{ v{n} = {n}; total += v{n}; {CALL.format('x')} }}"
        for n in range(200)
    ]
    return main_of("int total = 0;", *tests, FAULT, "return total;")


def chain(depth):
    links = [f"static void f{n}(float *p) {{ f{n - 1}(p); }}" for n in range(1, depth)]
    first = f"static void f0(float *p) {{ {CALL.format('p')} }}"
    return [first, *links, *main_of(f"f{depth - 1}(onHost);")]


def recursion():
    return [
        "static void odd(int n, float *p);",
        "static void even(int n, float *p) { if (n) { odd(n - 1, p); odd(n / 2, p); } }",
        f"static void odd(int n, float *p) {{ even(n, p); {CALL.format('p')} even(n - 1, p); }}",
        *main_of("even(argc, x);", FAULT),
    ]


def exponential():
    links = [
        f"static void f{n}(float *p) {{ f{n - 1}(p); f{n - 1}(p); }}"
        for n in range(1, 40)
    ]
    first = f"static void f0(float *p) {{ {CALL.format('p')} }}"
    return [first, *links, *main_of("f39(x);", FAULT)]


def nested_loops():
    loops = [f"for (int i{n} = 0; i{n} < argc; ++i{n})" for n in range(24)]
    return main_of(*loops, CALL.format("x"), FAULT)


SHAPES = {
    "long": long_function,
    "branches": branches,
    "deep": lambda: chain(500),
    "too-deep": lambda: chain(700),
    "recursion": recursion,
    "exponential": exponential,
    "nested-loops": nested_loops,
}
print(
    "#include <cublas_v2.h>",
    "#include <cuda_runtime_api.h>",
    "#include <stdlib.h>",
    "static cublasHandle_t h; static const float one = 1; static float onHost[4];",
    *SHAPES[sys.argv[1]](),
    sep="\n",
)
