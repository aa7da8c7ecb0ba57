"""Builds an operand from an `in`, `out` or `inout` statement."""

from __future__ import annotations

import ast
from typing import NamedTuple

from .formula import (
    ONE,
    TRUE,
    ZERO,
    Formula,
    all_of,
    apply,
    constant,
    is_constant,
    parameters_in,
)
from .model import NO_PARAMETER, Code, Operand
from .scope import Scope
from .signature import Slot
from .vocabulary import parse

SHAPE_KINDS = {
    "matrix": "Data",
    "vector": "Data",
    "array": "Data",
    "scalar": "Scalar",
    "setting": "Setting",
    "workspace": "Workspace",
}
OPTIONS = {
    "address",
    "align",
    "asynchronous",
    "batch",
    "dense",
    "extent",
    "mode",
    "one_based",
    "reads",
    "size",
    "stride",
    "type",
    "used",
    "where",
    "writes",
}


class Runs(NamedTuple):
    rows: Formula
    columns: Formula
    leading: Formula
    extent: Formula
    leading_parameter: int = NO_PARAMETER


class OperandBuilder:
    def __init__(self, scope: Scope, direction: str, name: str, shape: str) -> None:
        self.scope = scope
        self.direction = direction
        self.name = name
        self.options: dict[str, ast.expr] = {}
        self.shape, self.arguments = self._unfold(parse(shape))
        self.kind = SHAPE_KINDS[self.shape]
        self.slot: Slot | None = scope.slots.get(name)
        if unknown := self.options.keys() - OPTIONS:
            raise KeyError(min(unknown))

    def _unfold(self, node: ast.expr) -> tuple[str, list[ast.expr]]:
        """Follows `let`s down to a built-in shape; outer options win."""
        if not isinstance(node, ast.Call):
            raise ValueError(f"'{ast.unparse(node)}' is not a shape")
        for word in node.keywords:
            self.options.setdefault(str(word.arg), word.value)
        shape = ast.unparse(node.func)
        if shape in SHAPE_KINDS:
            return shape, node.args
        return self._unfold(self.scope.expand(node))

    def option(self, name: str) -> Formula | None:
        node = self.options.get(name)
        return None if node is None else self.scope.formula(node)

    def element_type(self) -> Formula:
        """The option `type`, or for `A` the name `Atype` or `AType`, or `T`."""
        if self.kind in ("Setting", "Workspace"):
            return self.option("type") or self.scope.name("UNTYPED")
        return (
            self.option("type")
            or self.scope.find(f"{self.name}type")
            or self.scope.find(f"{self.name}Type")
            or self.scope.name("T")
        )

    def spelling(self) -> str:
        element = self.element_type()
        if is_constant(element):
            return self.scope.vocabulary.elements[element.value].spelling
        return "void"

    def is_by_value(self) -> bool:
        legacy = self.scope.signature.interface == "Legacy"
        plain = self.slot is not None and not self.slot.by_pointer
        return legacy and plain and self.kind == "Scalar" and self.direction == "in"

    def is_table(self) -> bool:
        return self.kind == "Data" and self.slot is not None and self.slot.is_array

    def c_type(self) -> str:
        if self.is_by_value():
            return self.spelling()
        qualifier = "const " if self.direction == "in" else ""
        return qualifier + self.spelling() + ("* const*" if self.is_table() else "*")

    def runs(self) -> Runs:
        sizes = [self.scope.formula(argument) for argument in self.arguments]
        if self.kind == "Scalar" and self.slot and self.slot.is_array:
            sizes = [self.scope.name("group_count")]
        if self.shape not in ("matrix", "vector"):
            count = sizes[0] if sizes else ONE
            return Runs(ONE, count, ONE, count)
        given = next(parameters_in(sizes[-1]), NO_PARAMETER)
        if sizes[-1].op not in ("Argument", "GroupElement"):
            given = NO_PARAMETER
        if self.shape == "vector":
            sizes = [ONE, sizes[0], apply("Abs", sizes[1])]
        rows, columns, leading = sizes
        last_run = apply("Mul", leading, apply("Sub", columns, ONE))
        return Runs(rows, columns, leading, apply("Add", last_run, rows), given)

    def _used(self) -> Formula:
        is_result = self.kind == "Scalar" and self.direction != "in"
        conditions = [self.option("used") or TRUE]
        if self.kind in ("Data", "Scalar") and not is_result:
            batch = self.scope.find("batchCount") or ONE
            conditions[:0] = [self.scope.name("active"), apply("Less", ZERO, batch)]
        return all_of(conditions)

    def _place(self) -> tuple[Formula, Formula | None]:
        """The memory space, and the pointer mode that decides it."""
        if where := self.option("where"):
            return where, None if is_constant(where) else self.option("mode")
        interface = self.scope.signature.interface
        per_group = self.slot is not None and self.slot.is_array
        if self.kind == "Scalar" and interface == "V2" and not per_group:
            where = self.scope.text("side_of(handle.POINTER_MODE)")
            return where, self.scope.text("handle.POINTER_MODE")
        if self.kind in ("Scalar", "Setting"):
            return self.scope.name("HOST"), None
        return self.scope.name("EITHER" if interface == "Xt" else "DEVICE"), None

    def _batch(self) -> tuple[Formula | None, Formula | None]:
        stride = self.option("stride") or self.scope.find(f"stride{self.name}")
        if not stride and not self.is_table():
            return None, None
        return self.option("batch") or self.scope.name("batchCount"), stride

    def build(self) -> Operand:
        address = self.option("address")
        if address is None:
            address = Formula("Argument", self.scope.slots[self.name].index)
        where, pointer_mode = self._place()
        element = self.element_type()
        size = self.option("size") or self.scope.type_size(element)
        on_device = self.kind == "Data" and where == self.scope.name("DEVICE")
        alignment = self.option("align") or (size if on_device else None)
        runs = self.runs()
        batch_count, batch_stride = self._batch()
        return Operand(
            name=self.slot.name if self.slot else self.name,
            parameter=next(parameters_in(address)),
            kind=Code(f"OperandKind::{self.kind}"),
            address=address,
            used=self._used(),
            where=where,
            pointer_mode=pointer_mode,
            reads=self.option("reads") or constant(self.direction != "out"),
            writes=self.option("writes") or constant(self.direction != "in"),
            type=element,
            element_size=size,
            extent=self.option("extent") or runs.extent,
            rows=runs.rows,
            columns=runs.columns,
            leading=runs.leading,
            leading_parameter=runs.leading_parameter,
            is_matrix=self.shape == "matrix",
            is_dense=self.option("dense") in (None, TRUE),
            batch_count=batch_count,
            batch_stride=batch_stride,
            is_table=self.is_table(),
            alignment=None if alignment == ONE else alignment,
            is_one_based_index=self.option("one_based") == TRUE,
            is_asynchronous=self.option("asynchronous") == TRUE,
        )
