"""Expands a family's signature line into one signature for each symbol."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .reader import Statement
from .vocabulary import Definition, Type, Vocabulary, parse_bindings

INTERFACES = {"v2": "V2", "legacy": "Legacy", "lt": "Lt", "xt": "Xt"}
SIGNATURE = r"(inline )?(\S+?)(\[_64\])?\((.*?)\)(?: -> (.+?))?(?: with (.+))?"
SLOT = re.compile(r"(?:(.+) )??(\*)?(\w+)(\[\])?(\?)?")


@dataclass
class Slot:
    """One parameter as the signature writes it."""

    index: int
    name: str
    alias: str  # What the family's statements call it.
    type: Type | None  # None where an operand statement decides.
    by_pointer: bool
    is_array: bool
    may_be_null: bool


@dataclass
class Signature:
    symbol: str
    interface: str
    index_type: str
    is_inline: bool
    return_type: str | None
    slots: list[Slot]
    bindings: dict[str, Definition]


def parse_slot(index: int, text: str, vocabulary: Vocabulary) -> Slot:
    declared, _, alias = text.strip().partition(" as ")
    found = SLOT.fullmatch(declared)
    if not found:
        raise ValueError(f"malformed parameter '{text.strip()}'")
    spelled, star, name, array, optional = found.groups()
    alias = alias or name
    described = vocabulary.parameters.get(alias)
    if spelled:
        described = vocabulary.types.get(spelled, Type(spelled))
    return Slot(index, name, alias, described, bool(star), bool(array), bool(optional))


def spellings(pattern: str) -> Iterator[tuple[str, str | None]]:
    """Each name that `{C,Z}dot{u,c}` stands for, with its first choice."""
    parts = re.split(r"\{(.*?)\}", pattern)
    for choice in itertools.product(*(part.split(",") for part in parts)):
        yield "".join(choice), choice[1] if len(choice) > 1 else None


def expand(statement: Statement, vocabulary: Vocabulary) -> Iterator[Signature]:
    inline, pattern, wide, listed, returns, extra = statement.match(SIGNATURE).groups()
    interface = INTERFACES[statement.keyword]
    texts = listed.split(",") if listed else []
    slots = [parse_slot(index, text, vocabulary) for index, text in enumerate(texts)]
    widths = {"": "size_t" if interface == "Xt" else "int"}
    if wide:
        widths["_64"] = "int64_t"
    for name, precision in spellings(pattern):
        bindings = {
            **vocabulary.precisions.get(precision or "", {}),
            **parse_bindings(extra or ""),
        }
        for suffix, index_type in widths.items():
            symbol = f"cublas{name}{suffix}"
            yield Signature(
                symbol, interface, index_type, bool(inline), returns, slots, bindings
            )
