"""Loads a folder of table files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .model import Declaration
from .reader import Statement, TableError, read
from .routine import RoutineBuilder
from .scope import Scope
from .signature import INTERFACES, expand
from .vocabulary import Vocabulary, parse_definition

VOCABULARY_FILE = "vocabulary.table"


@dataclass
class Table:
    vocabulary: Vocabulary
    declarations: list[Declaration]  # Sorted by symbol.


def build_family(
    family: Statement, vocabulary: Vocabulary
) -> Iterator[tuple[Statement, Declaration]]:
    lets = {}
    rules = []
    for statement in family.body:
        if statement.keyword == "let":
            with statement.blamed():
                name, definition = parse_definition(statement)
            lets[name] = definition
        elif statement.keyword not in INTERFACES:
            rules.append(statement)
    for line in family.body:
        if line.keyword not in INTERFACES:
            continue
        with line.blamed():
            for signature in expand(line, vocabulary):
                builder = RoutineBuilder(Scope(vocabulary, signature, lets))
                for rule in rules:
                    builder.add(rule)
                yield line, builder.finish()


def load(folder: Path) -> Table:
    others = sorted(set(folder.glob("*.table")) - {folder / VOCABULARY_FILE})
    vocabulary = Vocabulary()
    families = []
    for path in [folder / VOCABULARY_FILE, *others]:
        for statement in read(path):
            if statement.keyword == "family":
                families.append(statement)
            else:
                vocabulary.add(statement)
    declarations: dict[str, Declaration] = {}
    for family in families:
        for line, declaration in build_family(family, vocabulary):
            symbol = declaration.routine.symbol
            if symbol in declarations:
                raise TableError(f"{line.place}: {symbol} is described twice")
            declarations[symbol] = declaration
    return Table(vocabulary, [declarations[symbol] for symbol in sorted(declarations)])
