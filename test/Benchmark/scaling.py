"""How time and memory grow with the files of a project, and the calls in a function.

Each generated program has one fault, and a run that misses it is not timed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import BUILD, Cost, measure, median, print_heading, print_row

ROUNDS = 3

HEADER = """#pragma once
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdlib.h>
#define CHECK(call) do { if (call) abort(); } while (0)
struct layer { cublasHandle_t handle; float *x, *y; int n; };
"""

STEP = """#include "layer.h"
void step{index}(struct layer *l, const float *x) {{
  const float alpha = {index};
  CHECK(cublasSaxpy(l->handle, l->n, &alpha, x, 1, l->y, 1));
}}
"""

MAIN = """#include "layer.h"
{declarations}
int main(void) {{
  struct layer l = {{.n = 64}};
  float host[64] = {{0}}, alpha = 2;
  CHECK(cublasCreate(&l.handle));
  CHECK(cudaMalloc((void **)&l.x, sizeof host));
  CHECK(cudaMalloc((void **)&l.y, sizeof host));
  CHECK(cudaMemset(l.x, 0, sizeof host));
  CHECK(cudaMemset(l.y, 0, sizeof host));
{calls}
  return 0;
}}
"""


def many_files(count: int) -> dict[str, str]:
    steps = range(count - 1)
    files = {f"step{index}.c": STEP.format(index=index) for index in steps}
    files["main.c"] = MAIN.format(
        declarations="\n".join(
            f"void step{index}(struct layer *, const float *);" for index in steps
        ),
        calls="\n".join(
            f"  step{index}(&l, {'host' if index == steps[-1] else 'l.x'});"
            for index in steps
        ),
    )
    return files


def many_calls(count: int) -> dict[str, str]:
    call = "  CHECK(cublasSaxpy(l.handle, l.n, &alpha, {}, 1, l.y, 1));"
    calls = [call.format("l.x")] * (count - 1) + [call.format("host")]
    return {"main.c": MAIN.format(declarations="", calls="\n".join(calls))}


def lint(linter: Path, files: dict[str, str]) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in (files | {"layer.h": HEADER}).items():
            (folder / name).write_text(text)
        entries = [
            {"directory": scratch, "file": name, "arguments": ["cc", "-c", name]}
            for name in files
        ]
        (folder / "compile_commands.json").write_text(json.dumps(entries))
        command = [str(linter), "-p", scratch, f"--cache-dir={scratch}/.cache"]
        cost = measure(command)
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.stdout.count("[cublas-host-pointer]") != 1:
            sys.exit(f"expected one finding\n{result.stdout}{result.stderr}")
        return cost


def compare(
    linter: Path, generate: Callable[[int], dict[str, str]], most: int, unit: str
) -> None:
    previous = None
    for count in (most // 100, most // 10, most):
        if count >= 2:
            cost = median(lint(linter, generate(count)) for _ in range(ROUNDS))
            print_row(f"{count} {unit}", cost, previous or cost)
            previous = cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--calls", type=int, default=20000)
    parser.add_argument("--build", type=Path, default=BUILD)
    args = parser.parse_args()
    linter = args.build / "bin" / "cublas-lint"
    print_heading()
    compare(linter, many_files, args.files, "files")
    compare(linter, many_calls, args.calls, "calls in one function")


if __name__ == "__main__":
    main()
