"""The records of Api.h, with their members in the same order."""

from __future__ import annotations

from dataclasses import dataclass, field

from .formula import Formula

NO_PARAMETER = -1


class Code(str):
    """A C++ expression, as opposed to the text of a string literal."""


@dataclass(frozen=True)
class Enumerator:
    name: str
    value: int
    letter: int


@dataclass(frozen=True)
class Enumeration:
    name: str
    values: tuple[Enumerator, ...]


@dataclass(frozen=True)
class Parameter:
    name: str
    role: Code
    object: Code
    values: Enumeration | None
    may_be_null: bool


@dataclass(frozen=True)
class Operand:
    name: str
    parameter: int
    kind: Code
    address: Formula
    used: Formula
    where: Formula
    pointer_mode: Formula | None
    reads: Formula
    writes: Formula
    type: Formula
    element_size: Formula
    extent: Formula
    rows: Formula
    columns: Formula
    leading: Formula
    leading_parameter: int
    is_matrix: bool
    is_dense: bool
    batch_count: Formula | None
    batch_stride: Formula | None
    is_table: bool
    alignment: Formula | None
    is_one_based_index: bool
    is_asynchronous: bool


@dataclass(frozen=True)
class Constraint:
    parameter: int
    when: Formula | None
    holds: Formula
    subject: Formula
    minimum: Formula | None
    subject_name: str
    demand: str
    kind: Code


@dataclass(frozen=True)
class Disjoint:
    output: int
    other: int
    allowed_in_place: Formula | None


@dataclass(frozen=True)
class Attribute:
    object: Code
    id: int
    name: str
    size: int
    type: Code
    values: Enumeration | None
    default: Formula | None


@dataclass(frozen=True)
class Effect:
    kind: Code
    object: int = NO_PARAMETER
    pointer: int = NO_PARAMETER
    id: Formula | None = None
    value: Formula | None = None


@dataclass(frozen=True)
class Routine:
    symbol: str
    name: str
    family: Code
    returns: Code
    returns_one_based_index: bool
    is_cleanup: bool
    is_compute: bool
    is_transfer: bool
    is_blocking: bool
    uses_tensor_cores: bool
    computes: str | None
    stream: Formula | None
    group_count: Formula | None
    parameters: tuple[Parameter, ...]
    operands: tuple[Operand, ...]
    constraints: tuple[Constraint, ...]
    disjoints: tuple[Disjoint, ...]
    effects: tuple[Effect, ...]


@dataclass
class Declaration:
    """A routine with the C types that the header gives it."""

    routine: Routine
    is_inline: bool
    return_type: str
    parameter_types: list[str] = field(default_factory=list)
