"""A rough reading of C, C++ and CUDA text: functions, calls and assignments.

It shares nothing with the analyser, so the analyser's blind spots cannot decide
where faults are seeded.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
    r"|^[ \t]*#[ \t]*if[ \t]+0\b.*?^[ \t]*#[ \t]*(?:else|elif|endif)[^\n]*"
    r"|^[ \t]*#(?:\\\r?\n|[^\n])*",
    re.S | re.M,
)
CALLEE = re.compile(r"\b([A-Za-z_]\w*)\s*(?:<[\w\s,:*]*>\s*)?\(")
BODY = re.compile(r"(?:\s|const|noexcept|override)*(?::[^;]*?[)}]\s*)?\{")
PATH = r"[A-Za-z_]\w*(?:\[[^\]]*\]|(?:\.|->)\w+)*"
ASSIGNMENT = re.compile(rf"({PATH})\s*=(?!=)\s*")
PREFIX = re.compile(
    r"\s+|&|\w+_cast\s*<[^>]*>|\([\w\s:]+\*[\s*]*\)|\((?:int|size_t)\)|\("
)
KEYWORDS = {"if", "for", "while", "switch", "catch", "return", "sizeof"}


@dataclass(frozen=True)
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.code[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.code.count("\n", 0, self.start) + 1

    def part(self, start: int, end: int) -> Span:
        return Span(self.source, self.start + start, self.start + end)

    def stripped(self) -> Span:
        text = self.text
        return self.part(len(text) - len(text.lstrip()), len(text.rstrip()))

    def base(self) -> Span | None:
        """The `layer.weights` of `(float *)layer.weights + offset`."""
        text, position = self.text, 0
        while prefix := PREFIX.match(text, position):
            position = prefix.end()
        path = re.compile(PATH).match(text, position)
        return self.part(*path.span()) if path and "?" not in text else None


@dataclass
class Call:
    name: str
    whole: Span
    arguments: list[Span]


@dataclass(eq=False)
class Function:
    name: str
    parameters: list[str]
    body: Span
    calls: list[Call] = field(default_factory=list)

    @property
    def source(self) -> Source:
        return self.body.source

    @cached_property
    def assignments(self) -> list[tuple[Span, Span]]:
        source = self.source
        # A constructor's initialisers look like calls before its body.
        initialisers = [
            (call.whole.part(0, len(call.name)), call.arguments[0])
            for call in self.calls
            if call.whole.end < self.body.start and len(call.arguments) == 1
        ]
        return initialisers + [
            (Span(source, *match.span(1)), source.expression(match.end()))
            for match in ASSIGNMENT.finditer(
                source.code, self.body.start, self.body.end
            )
        ]

    @cached_property
    def results(self) -> list[Span]:
        return [
            self.source.expression(self.body.start + match.end())
            for match in re.finditer(r"\breturn\b", self.body.text)
        ]

    @cached_property
    def locals(self) -> set[str]:
        declarations = re.findall(
            r"[;{}(]\s*(?!return|else|delete)[\w:]+(?:<[^;()]*>)?[\s*&]+"
            r"([\w\s*&]+(?:[=,\[({][^;]*)?)(?=;)",
            # Blanked comments are long runs of spaces, on which this backtracks.
            "{" + " ".join(self.body.text.split()),
        )
        names = set(self.parameters)
        for declarators in declarations:
            flat = re.sub(r"\([^()]*\)|\{[^{}]*\}|\[[^\]]*\]", "", declarators)
            for declarator in flat.split(","):
                names.update(re.findall(r"\w+", re.split(r"[=(]", declarator)[0])[-1:])
        return names


def last_name(path: str) -> str:
    """The `weights` of `layers[i].weights[0]`."""
    names: list[str] = re.findall(r"\w+", re.sub(r"\[[^\]]*\]", "", path))
    return names[-1] if names else ""


def blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


class Source:
    """One file. `code` is its text with comments, strings and directives blanked.

    Code under a conditional stays, unless that is `#if 0`: some build uses it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        # Latin-1 maps bytes to characters one to one, whatever the encoding is.
        self.text = path.read_bytes().decode("latin-1")
        self.code = NOT_CODE.sub(lambda match: blank(match[0]), self.text)
        self.closers: dict[int, int] = {}
        opened = []
        for bracket in re.finditer(r"[][(){}]", self.code):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif opened:
                self.closers[opened.pop()] = bracket.start()

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.code))

    def expression(self, start: int) -> Span:
        end = start
        while end < len(self.code) and self.code[end] not in ",;)]}":
            end = self.closers.get(end, end) + 1
        return Span(self, start, end).stripped()

    def calls(self) -> Iterator[Call]:
        """Whatever looks like a call, declarations included."""
        for match in CALLEE.finditer(self.code):
            close = self.closers.get(match.end() - 1)
            if close is None or match[1] in KEYWORDS:
                continue
            arguments, position = [], match.end()
            while self.code[position:close].strip():
                arguments.append(self.expression(position))
                comma = self.code.find(",", arguments[-1].end, close)
                position = close if comma < 0 else comma + 1
            yield Call(match[1], Span(self, match.start(), close + 1), arguments)

    @cached_property
    def functions(self) -> list[Function]:
        found: list[Function] = []
        for call in self.calls():
            if found and call.whole.start < found[-1].body.end:
                found[-1].calls.append(call)
            elif body := BODY.match(self.code, call.whole.end):
                end = self.closers.get(body.end() - 1, len(self.code))
                names = [last_name(a.text.split("=")[0]) for a in call.arguments]
                found.append(Function(call.name, names, Span(self, body.end(), end)))
        return found
