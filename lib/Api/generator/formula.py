"""Formulas as immutable trees, simplified as they are built."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import NamedTuple


class Formula(NamedTuple):
    """One node; `op` is an enumerator of `Op` in Formula.h."""

    op: str
    value: int = 0
    children: tuple[Formula, ...] = ()


def constant(value: int) -> Formula:
    return Formula("Constant", int(value))


ZERO = FALSE = constant(0)
ONE = TRUE = constant(1)

FOLDS: dict[str, Callable[..., int]] = {
    "Abs": abs,
    "Not": operator.not_,
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Min": min,
    "Max": max,
    "BitAnd": operator.and_,
    "Equal": operator.eq,
    "NotEqual": operator.ne,
    "Less": operator.lt,
    "LessEqual": operator.le,
}
IDENTITIES = {"Add": ZERO, "Mul": ONE, "And": TRUE, "Or": FALSE}
ABSORBERS = {"Mul": ZERO, "And": FALSE, "Or": TRUE}


def is_constant(node: Formula) -> bool:
    return node.op == "Constant"


def apply(op: str, *children: Formula) -> Formula:
    if op in FOLDS and all(map(is_constant, children)):
        return constant(FOLDS[op](*(child.value for child in children)))
    if ABSORBERS.get(op) in children:
        return ABSORBERS[op]
    if IDENTITIES.get(op) in children:
        return children[1] if children[0] == IDENTITIES[op] else children[0]
    if op == "Sub" and children[1] == ZERO:
        return children[0]
    if op in ("Equal", "LessEqual") and children[0] == children[1]:
        return TRUE
    if op == "Not" and children[0].op == "Not":
        return children[0].children[0]
    return Formula(op, 0, children)


def select(condition: Formula, then: Formula, otherwise: Formula) -> Formula:
    if is_constant(condition):
        return then if condition.value else otherwise
    if then == otherwise:
        return then
    return Formula("Select", 0, (condition, then, otherwise))


def all_of(nodes: Iterable[Formula]) -> Formula:
    return reduce(lambda left, right: apply("And", left, right), nodes, TRUE)


def any_of(nodes: Iterable[Formula]) -> Formula:
    return reduce(lambda left, right: apply("Or", left, right), nodes, FALSE)


def parameters_in(node: Formula) -> Iterator[int]:
    """The parameter numbers that a formula reads, from left to right."""
    if node.op in ("Argument", "GroupElement", "ScalarIsZero"):
        yield node.value
    for child in node.children:
        yield from parameters_in(child)
