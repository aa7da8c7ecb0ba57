"""Holds the API table against a toolkit's headers.

The preprocessor lists what the headers declare; the compiler then judges every
type and value that the table claims, through generated static assertions.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

API = Path(__file__).resolve().parents[2] / "lib" / "Api"
sys.dont_write_bytecode = True
sys.path.insert(0, str(API))

from conformance.recent import RECENT  # noqa: E402
from generator.table import Table, load  # noqa: E402

# Defining cublas_v2.h's guard keeps its macros from renaming the legacy routines.
INCLUDES = """#include <cublas.h>
#define CUBLAS_V2_H_
#include <cublasLt.h>
#include <cublasXt.h>
"""
DECLARATION = re.compile(r"(?<!return) (cublas\w+) ?\(([^()]*)\) ?[;{]")
ENUMERATION = re.compile(r"typedef enum \w* ?\{([^}]*)\} ?(\w+);")
# Second names for a value that the table lists under its first, and markers.
SYNONYM = re.compile(r"DFALT|HERMITAN|(UE4M3|_END|_RESERVED)$")
# The headers of an older major version may lack any part of the table.
TABLE_MAJOR_VERSION = 13


class Headers:
    def __init__(self, compiler: list[str]) -> None:
        source = INCLUDES + "major_version CUBLAS_VER_MAJOR\n"
        text = subprocess.check_output([*compiler, "-E", "-P"], input=source, text=True)
        words = text.split()
        text = " ".join(words)
        self.is_older = int(words[-1]) < TABLE_MAJOR_VERSION
        self.functions: dict[str, list[str]] = {}
        for name, listed in DECLARATION.findall(text):
            names = re.findall(r"(\w+)(?:\[\])? ?(?:,|$)", listed)
            self.functions.setdefault(name, [] if names == ["void"] else names)
        self.enumerations = {
            name: re.findall(r"(?:^|,) ?(\w+)", body)
            for body, name in ENUMERATION.findall(text)
        }
        self.enumerators = {
            name for each in self.enumerations.values() for name in each
        }

    def may_lack(self, name: str) -> bool:
        return self.is_older or bool(RECENT.search(name))


def routine_faults(table: Table, headers: Headers) -> Iterator[str]:
    described = {each.routine.symbol: each.routine for each in table.declarations}
    for symbol in sorted(headers.functions.keys() - described.keys()):
        yield f"{symbol} is declared but not described"
    for symbol, routine in described.items():
        names = [parameter.name for parameter in routine.parameters]
        if symbol not in headers.functions:
            if not headers.may_lack(symbol):
                yield f"{symbol} is described but not declared"
        elif names != headers.functions[symbol]:
            yield f"{symbol} takes {headers.functions[symbol]}, not {names}"


def enumerator_faults(table: Table, headers: Headers) -> Iterator[str]:
    known = table.vocabulary.constants.keys()
    known |= {attribute.name for attribute in table.vocabulary.attributes}
    for name, enumerators in headers.enumerations.items():
        if known & set(enumerators):
            for missing in enumerators:
                if missing not in known and not SYNONYM.search(missing):
                    yield f"{name} has {missing}, which the table lacks"
    for name in table.vocabulary.constants.keys() - headers.enumerators:
        if name.startswith("CU") and not headers.may_lack(name):
            yield f"the headers have no {name}"


def setting_sizes(table: Table, headers: Headers) -> Iterator[str]:
    for each in table.declarations:
        for operand in each.routine.operands:
            c_type = each.parameter_types[operand.parameter]
            is_typed = "Setting" in operand.kind and "void*" not in c_type
            if is_typed and each.routine.symbol in headers.functions:
                size = f"sizeof(*({c_type})0) == {operand.element_size.value}"
                yield f'static_assert({size}, "{each.routine.symbol}");'


def assertions(table: Table, headers: Headers) -> Iterator[str]:
    values = {each.name: each.id for each in table.vocabulary.attributes}
    for name, value in {**values, **table.vocabulary.constants}.items():
        if name in headers.enumerators:
            yield f"static_assert({name} == {value});"
    for each in table.declarations:
        symbol = each.routine.symbol
        if symbol in headers.functions:
            types = ", ".join(each.parameter_types)
            yield f"{each.return_type} (*is_{symbol})({types}) = {symbol};"
    yield from setting_sizes(table, headers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, default=API / "table")
    parser.add_argument("compiler", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    compiler = [*arguments.compiler, "-std=c++17", "-w", "-xc++", "-"]
    table, headers = load(arguments.tables), Headers(compiler)
    faults = [*routine_faults(table, headers), *enumerator_faults(table, headers)]
    print(*faults, sep="\n")
    source = INCLUDES + "\n".join(assertions(table, headers))
    compiled = subprocess.run(
        [*compiler, "-fsyntax-only"], input=source, text=True, check=False
    )
    if faults or compiled.returncode:
        sys.exit(1)
    print(f"{len(headers.functions)} declared functions match the table")


if __name__ == "__main__":
    main()
