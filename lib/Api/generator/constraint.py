"""Builds a constraint from a `require` statement."""

from __future__ import annotations

import ast

from .formula import FALSE, TRUE, parameters_in
from .model import Code, Constraint
from .scope import Scope
from .vocabulary import parse

FAULTS = {
    "require": "Rejected",
    "require-silently": "Ignored",
    "require-multiple": "Misaligned",
    "require-type": "TypeMismatch",
    "require-unchecked": "Undefined",
}
ATTRIBUTE_NOUNS = {
    "ROWS": "row count",
    "COLS": "column count",
    "LD": "leading dimension",
    "STRIDED_BATCH_OFFSET": "batch stride",
    "A_SCALE_POINTER": "scale pointer for A",
    "B_SCALE_POINTER": "scale pointer for B",
    "D_SCALE_POINTER": "scale pointer for D",
    "AMAX_D_POINTER": "amax pointer for D",
    "C_SCALE_POINTER": "scale pointer for C",
    "A_SCALE_MODE": "scale mode for A",
    "B_SCALE_MODE": "scale mode for B",
    "FAST_ACCUM": "fast accumulation",
    "TRANSA": "operation on A",
    "TRANSB": "operation on B",
    "TRANSC": "operation on C",
    "EPILOGUE_AUX_DATA_TYPE": "auxiliary data type",
    "EPILOGUE_AUX_LD": "auxiliary leading dimension",
    "EPILOGUE_AUX_POINTER": "auxiliary pointer",
}


def blamed_part(node: ast.expr) -> ast.expr:
    """The leftmost name or attribute of a condition."""
    while not isinstance(node, (ast.Name, ast.Attribute)):
        children = (
            node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        )
        node = next(child for child in children if isinstance(child, ast.expr))
    return node


def build_constraint(
    scope: Scope, keyword: str, condition: str, when: str, demand: str
) -> Constraint | None:
    """None if the condition cannot fail for this signature."""
    applies = scope.text(when)
    if applies == FALSE:
        return None
    node = parse(condition)
    holds = scope.formula(node)
    if holds == TRUE:
        return None
    blamed = blamed_part(node)
    subject = scope.formula(blamed)
    parameter = next(parameters_in(subject), None)
    if parameter is None:
        raise ValueError(f"'{ast.unparse(blamed)}' is not a parameter to blame")
    name = scope.signature.slots[parameter].name
    if isinstance(blamed, ast.Attribute):
        noun = ATTRIBUTE_NOUNS.get(blamed.attr, blamed.attr.lower().replace("_", " "))
        name = f"the {noun} of '{name}'"
    is_bound = holds.op == "LessEqual" and holds.children[1] == subject
    return Constraint(
        parameter,
        None if applies == TRUE else applies,
        holds,
        subject,
        holds.children[0] if is_bound else None,
        name,
        demand,
        Code(f"Fault::{FAULTS[keyword]}"),
    )
