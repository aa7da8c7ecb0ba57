"""Hides parts of the checks' own tests from the linter.

Those files mix correct functions with faulty ones, and hiding a fault's cause
may move its finding. So the rule is: a function that had no part in any finding
gets none.
"""

import argparse
import random
import re
import shutil
import sys
from pathlib import Path

from linter import lint, shrunk_limits

sys.path.append(str(Path(__file__).resolve().parents[2] / "Seeding"))
from source import Source, Span, blank

PLAIN_TEST = re.compile(r"// RUN: %check %s( --decided)?\n(?!// RUN)")
OPAQUE = "__attribute__((const)) int opaque(int);\n"


def hide_body(function, source):
    head = function.body.source.code[: function.body.start - 1]
    # A constructor's initialisers, and a deduced type, need the body.
    if not re.search(r"(\)\s*:|\bauto\b|\bconstexpr\b)[^;{}]*$", head[-400:]):
        whole = function.body.part(-1, len(function.body.text) + 1)
        yield whole, ";" + blank(whole.text)


def add_compile_error(function, source):
    yield function.body.part(0, 0), "undeclared_type broken;"


def undeclare_callee(function, source):
    calls = [
        c for c in function.calls if c.name != "OK" and c.whole.text.startswith(c.name)
    ]
    if calls:
        yield source.choice(calls).whole.part(0, 0), "undeclared_"


def wrap_conditions(function, source):
    file = function.body.source
    for match in re.finditer(r"\b(if|while) \(", function.body.text):
        opening = function.body.start + match.end() - 1
        test = Span(file, opening + 1, file.closers[opening])
        if not re.search(r";|[^=!<>]=[^=]", test.text) and source.random() < 0.7:
            yield test.part(0, 0), "opaque(!!("
            yield Span(file, test.end, test.end), "))"


def add_pragma(function, source):
    yield function.body.part(0, 0), '_Pragma("vendor hint")'


HIDINGS = [hide_body, add_compile_error, undeclare_callee, wrap_conditions, add_pragma]


def hidden(file, source):
    """The file's text, with a third of its functions changed and no line moved."""
    edits = [
        edit
        for function in file.functions
        if source.random() < 1 / 3
        for edit in source.choice(HIDINGS)(function, source)
    ]
    text = file.text
    for span, new in sorted(edits, key=lambda edit: -edit[0].start):
        text = text[: span.start] + new + text[span.end :]
    return text


def function_at(file, line):
    for function in file.functions:
        if line <= function.body.line + function.body.text.count("\n"):
            return function
    return None


def new_findings(test, folder, source, variants):
    shutil.copytree(test.parent / "Inputs", folder / "Inputs", dirs_exist_ok=True)
    shutil.copy(test, folder)
    (folder / "opaque.h").write_text(OPAQUE)
    files = {
        str(path): Source(path)
        for path in (folder / test.name, folder / "Inputs" / "prelude.h")
    }

    def findings(*flags):
        compiler = "--", "-include", folder / "opaque.h"
        return lint(*flags, folder / test.name, *compiler)["findings"]

    def function_of(place):
        file = files.get(place["file"])
        return file and function_at(file, place["line"])

    faulty = {
        function_of(place)
        for finding in findings()
        for place in (finding, *finding["notes"])
    }
    for variant in range(variants):
        flags = [source.choice(shrunk_limits(source))] if variant % 3 == 2 else []
        for file in files.values():
            text = file.text if flags else hidden(file, source)
            file.path.write_bytes(text.encode("latin-1"))
        new = [each for each in findings(*flags) if function_of(each) not in faulty]
        for finding in new:
            yield "{file}:{line}: {message} [{check}] ".format(**finding) + "".join(
                flags
            )
        if new:
            return  # The files stay as they are, to be read.


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="for the changed copies")
    add("tests", type=Path, nargs="+", help="those that need flags are left out")
    add("--seed", type=int, default=1)
    add("--variants", type=int, default=3, help="of each; a third get a smaller limit")
    args = parser.parse_args()
    tests = [test for test in args.tests if PLAIN_TEST.match(test.read_text())]
    assert tests
    failures = 0
    for test in tests:
        # Seeded by name, so that a new test does not change the others' variants.
        source = random.Random(f"{args.seed} {test.name}")
        folder = args.folder.resolve() / test.name
        for finding in new_findings(test, folder, source, args.variants):
            print(finding, flush=True)
            failures += 1
    print(f"{failures} new findings in {len(tests)} files")
    sys.exit(bool(failures))


main()
