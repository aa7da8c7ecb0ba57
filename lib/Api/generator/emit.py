"""Writes the table as C++: constant data, and a list of exported prototypes."""

from __future__ import annotations

import json
from dataclasses import fields, is_dataclass

from .formula import Formula
from .model import Code, Declaration, Enumeration
from .table import Table

BANNER = "// Generated from lib/Api/table. Do not edit.\n"
ABI_TYPES = {
    "cuComplex": "::cublas_lint::api::ComplexFloat",
    "cuDoubleComplex": "::cublas_lint::api::ComplexDouble",
    "long long": "int64_t",
    "uint64_t": "size_t",
    "cudaStream_t": "void *",
    "cublasLogCallback": "void *",
    "cublasLtLoggerCallback_t": "void *",
}


class DataWriter:
    """Defines each distinct formula, enumeration and list once."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self.names: dict[str, str] = {}
        self.formulas: dict[Formula, str] = {}

    def define(self, c_type: str, suffix: str, initializer: str) -> str:
        key = f"{c_type}{suffix}{initializer}"
        if key not in self.names:
            name = self.names[key] = f"{c_type}{len(self.names)}"
            self.definitions.append(f"{c_type} {name}{suffix} = {initializer};")
        return self.names[key]

    def formula(self, node: Formula) -> str:
        if node not in self.formulas:
            members = [
                f"Op::{node.op}",
                str(node.value),
                *map(self.formula, node.children),
            ]
            name = self.define("Formula", "", "{" + ", ".join(members) + "}")
            self.formulas[node] = f"&{name}"
        return self.formulas[node]

    def record(self, record: object) -> str:
        if not is_dataclass(record):
            raise TypeError(f"cannot write {record!r}")
        members = (self.value(getattr(record, each.name)) for each in fields(record))
        return "{" + ", ".join(members) + "}"

    def array(self, records: tuple[object, ...]) -> str:
        if not records:
            return "{}"
        rows = "".join(f"\n    {self.record(record)}," for record in records)
        return self.define(type(records[0]).__name__, "[]", "{" + rows + "\n}")

    def value(self, value: object) -> str:
        if value is None:
            return "nullptr"
        if isinstance(value, Code):
            return value
        if isinstance(value, Formula):
            return self.formula(value)
        if isinstance(value, Enumeration):
            return "&" + self.define("Enumeration", "", self.record(value))
        if isinstance(value, tuple):
            return self.array(value)
        return json.dumps(value)


def data_source(table: Table) -> str:
    writer = DataWriter()
    routines = writer.array(tuple(each.routine for each in table.declarations))
    attributes = writer.array(tuple(table.vocabulary.attributes))
    statuses = writer.value(table.vocabulary.types["cublasStatus_t"].values)
    definitions = "\n".join(f"constexpr {line}" for line in writer.definitions)
    return f"""{BANNER}#include "Api/Api.h"

namespace cublas_lint::api::data {{
{definitions}

constexpr std::span<const Routine> Routines = {routines};
constexpr std::span<const Attribute> Attributes = {attributes};
constexpr const Enumeration *Statuses = {statuses};
}} // namespace cublas_lint::api::data
"""


def table_source(table: Table) -> str:
    elements = sorted(table.vocabulary.elements.items())
    sizes = "".join(f"  case {key}: return {each.size};\n" for key, each in elements)
    names = "".join(
        f'  case {key}: return "{each.spelling}";\n' for key, each in elements
    )
    return f"""{BANNER}#include "Api/Data.inc"

namespace cublas_lint::api {{
std::span<const Routine> routines() {{ return data::Routines; }}
std::span<const Attribute> attributes() {{ return data::Attributes; }}
const Enumeration &statuses() {{ return *data::Statuses; }}

int64_t typeSize(int64_t Type) {{
  switch (Type) {{
{sizes}  default: return 0;
  }}
}}

std::string_view typeName(int64_t Type) {{
  switch (Type) {{
{names}  default: return {{}};
  }}
}}
}} // namespace cublas_lint::api
"""


def abi_type(c_type: str, table: Table) -> str:
    described = table.vocabulary.types.get(c_type)
    if c_type.endswith("*") or (described and described.role == "Object"):
        return "void *"
    if c_type in ABI_TYPES:
        return ABI_TYPES[c_type]
    return "int" if c_type.startswith(("cublas", "cuda", "library")) else c_type


def prototype(index: int, declaration: Declaration, table: Table) -> str:
    types = [abi_type(c_type, table) for c_type in declaration.parameter_types]
    parameters = ", ".join(f"{each} P{number}" for number, each in enumerate(types))
    arguments = ", ".join(f"P{number}" for number in range(len(types)))
    returns = abi_type(declaration.return_type, table)
    symbol = declaration.routine.symbol
    return (
        f"CUBLAS_ROUTINE({index}, {symbol}, {returns}, ({parameters}), ({arguments}))\n"
    )


def prototypes_source(table: Table) -> str:
    lines = (
        prototype(index, declaration, table)
        for index, declaration in enumerate(table.declarations)
        if not declaration.is_inline
    )
    return BANNER + "".join(lines) + "#undef CUBLAS_ROUTINE\n"
