"""The statements that families share: types, enumerations, objects and names."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from .formula import constant
from .model import Attribute, Code, Enumeration, Enumerator
from .reader import Statement

PREFIXES = ("", "CUBLAS_", "CUBLASLT_", "CUDA_")


class Element(NamedTuple):
    spelling: str
    size: int


class Definition(NamedTuple):
    """What a `let` names: an expression, perhaps of some arguments."""

    arguments: tuple[str, ...]
    body: ast.expr


@dataclass
class Type:
    """What a parameter is. The C type `index` is as wide as the interface's."""

    c_type: str
    role: str = "Other"
    object: str = "None"
    values: Enumeration | None = None
    refused: list[str] = field(default_factory=list)
    attributes: dict[str, Attribute] = field(default_factory=dict)


def parse(text: str) -> ast.expr:
    return ast.parse(text.strip(), mode="eval").body


def parse_definition(statement: Statement) -> tuple[str, Definition]:
    name, arguments, body = statement.match(r"(\w+)(?:\((.*?)\))? = (.+)").groups("")
    return name, Definition(tuple(arguments.replace(",", " ").split()), parse(body))


def parse_bindings(text: str) -> dict[str, Definition]:
    """Reads `T=R_32F, R=R_32F`."""
    call = parse(f"bindings({text})")
    if not isinstance(call, ast.Call) or call.args:
        raise ValueError("expected NAME=VALUE pairs")
    return {str(word.arg): Definition((), word.value) for word in call.keywords}


class Vocabulary:
    def __init__(self) -> None:
        self.constants: dict[str, int] = {}
        self.elements: dict[int, Element] = {}
        self.types: dict[str, Type] = {}
        self.parameters: dict[str, Type] = {}
        self.precisions: dict[str, dict[str, Definition]] = {}
        self.definitions: dict[str, Definition] = {}
        self.attributes: list[Attribute] = []

    def add(self, statement: Statement) -> None:
        handlers = {
            "enum": self._enum,
            "element": self._element,
            "object": self._object,
            "type": self._type,
            "parameter": self._parameter,
            "precision": self._precision,
            "let": self._let,
        }
        with statement.blamed():
            handlers[statement.keyword](statement)

    def full_name(self, name: str) -> str:
        """An enumerator may be written without its library's prefix."""
        for prefix in PREFIXES:
            if prefix + name in self.constants:
                return prefix + name
        raise KeyError(name)

    def value(self, name: str) -> int:
        return self.constants[self.full_name(name)]

    def _enum(self, statement: Statement) -> None:
        name, prefix, items = statement.match(r"(\w+) ?(\w*): (.+)").groups()
        values = []
        for item in items.split():
            suffix, _, rest = item.partition("=")
            number, _, letter = rest.partition("/")
            self.constants[prefix + suffix] = int(number)
            values.append(Enumerator(prefix + suffix, int(number), ord(letter or "\0")))
        self.types[name] = Type(name, "Enum", values=Enumeration(name, tuple(values)))

    def _element(self, statement: Statement) -> None:
        name, size, spelling = statement.match(r"(\w+) +(\d+) +(.+)").groups()
        self.elements[self.value(name)] = Element(spelling, int(size))

    def _object(self, statement: Statement) -> None:
        c_type, kind, prefix = statement.match(r"(\w+) (\w+) ?(\w*)").groups()
        described = self.types[c_type] = Type(c_type, "Object", kind)
        for line in statement.body:
            with line.blamed():
                attribute = self._attribute(line, kind, prefix)
            described.attributes[line.keyword] = attribute
            self.attributes.append(attribute)

    def _attribute(self, line: Statement, kind: str, prefix: str) -> Attribute:
        pattern = r"(\d+) +(\w+)(?: +(\w+))?(?: += (-?\w+))?"
        number, element, enumeration, default = line.match(pattern).groups()
        initial = None
        if default:
            named = default[0].isalpha()
            initial = constant(self.value(default) if named else int(default))
        return Attribute(
            Code(f"ObjectKind::{kind}"),
            int(number),
            line.keyword
            if line.keyword.startswith("CUBLAS")
            else prefix + line.keyword,
            self.elements[self.value(element)].size,
            Code(f"DataType({self.value(element)})"),
            self.types[enumeration].values if enumeration else None,
            initial,
        )

    def _type(self, statement: Statement) -> None:
        pattern = r"(\w+) += (.+?) (as|except|or) (.+)"
        name, c_type, relation, rest = statement.match(pattern).groups()
        if relation == "as":
            self.types[name] = Type(c_type, rest)
            return
        values = self.types[c_type].values
        if values is None:
            raise ValueError(f"'{c_type}' is not an enumeration")
        listed = [self.full_name(word) for word in rest.split()]
        if relation == "except":
            self.types[name] = Type(c_type, "Enum", values=values, refused=listed)
        else:
            more = tuple(Enumerator(word, self.value(word), 0) for word in listed)
            wider = Enumeration(c_type, values.values + more)
            self.types[name] = Type(c_type, "Enum", values=wider)

    def _parameter(self, statement: Statement) -> None:
        type_name, names = statement.match(r"(\w+): (.+)").groups()
        self.parameters.update(dict.fromkeys(names.split(), self.types[type_name]))

    def _precision(self, statement: Statement) -> None:
        names, bindings = statement.match(r"([\w ]+): (.+)").groups()
        self.precisions.update(dict.fromkeys(names.split(), parse_bindings(bindings)))

    def _let(self, statement: Statement) -> None:
        name, definition = parse_definition(statement)
        self.definitions[name] = definition
