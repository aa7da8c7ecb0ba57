"""Which expressions of a program end up in cuBLAS, judged by their names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from project import Headers
from source import PATH, Call, Function, Source, Span, last_name

# A local of a function, or with None a field or a global.
Variable = tuple[Optional[Function], str]

OPERANDS = {"A", "B", "C", "D", "AP", "x", "y", "Aarray", "Barray", "Carray"}
SCALARS = {"alpha", "beta", "result"}
# Routines whose operands may be host memory.
TRANSFER = re.compile(r"cublas(Xt|[SG]et(Vector|Matrix))")


@dataclass
class Routine:
    parameters: list[str]
    returns_status: bool


def read_routines(toolkit: Path) -> dict[str, Routine]:
    """The prototypes in the toolkit's headers, under the names that users write."""
    routines = {}
    for header in ("cublas_api.h", "cublasLt.h", "cublasXt.h"):
        source = Source(toolkit / "include" / header)
        for call in source.calls():
            before = source.code[max(0, call.whole.start - 80) : call.whole.start]
            if result := re.search(r"(\w+)\W+CUBLASWINAPI\s+$", before):
                routines[call.name.replace("_v2", "")] = Routine(
                    [last_name(argument.text) for argument in call.arguments],
                    result[1] == "cublasStatus_t",
                )
    return routines


def variable(function: Function, path: Span) -> Variable:
    """Of `buffer.get()` it is `buffer`."""
    text = path.text
    if path.source.code[path.end : path.end + 1] == "(":
        text = re.sub(r"(\.|->)\w+$", "", text)
    name = last_name(text)
    is_local = name in function.locals and not re.search(r"\.|->", text)
    return (function if is_local else None, name)


class Uses:
    def __init__(
        self, sources: list[Source], headers: Headers, routines: dict[str, Routine]
    ):
        self.functions = [each for source in sources for each in source.functions]
        self.routines = routines
        self.headers = headers
        self.definitions = defaultdict(list)
        self.callers = defaultdict(list)
        self.stores = defaultdict(list)
        for function in self.functions:
            self.definitions[function.name].append(function)
            for call in function.calls:
                self.callers[call.name].append((function, call))
            for target, value in function.assignments:
                self.stores[variable(function, target)].append((function, value))

    def calls(self, pattern: str) -> Iterator[tuple[Function, Call]]:
        for name, calls in list(self.callers.items()):
            if re.fullmatch(pattern, name):
                yield from calls

    def calls_of(self, callee: Function) -> Iterator[tuple[Function, Call]]:
        """Not those of a namesake, as in another back end of the library."""
        for caller, call in self.callers[callee.name]:
            if self.headers.may_share(callee.name, caller.source, callee.source):
                yield caller, call

    def cublas_calls(self) -> Iterator[tuple[Function, Call, dict[str, Span]]]:
        """With the arguments by parameter; legacy calls fit no prototype."""
        for function, call in self.calls(r"cublas\w+"):
            routine = self.routines.get(call.name.replace("_v2", ""))
            if routine and len(routine.parameters) == len(call.arguments):
                yield function, call, dict(zip(routine.parameters, call.arguments))

    def origins(self, name: Variable) -> Iterator[tuple[Function, Span]]:
        """The expressions that are assigned to a variable, or passed for it."""
        yield from self.stores[name]
        function, word = name
        if function and word in function.parameters:
            position = function.parameters.index(word)
            for caller, call in self.calls_of(function):
                if position < len(call.arguments) <= len(function.parameters):
                    yield caller, call.arguments[position]

    def device_operands(self) -> list[tuple[Function, Span]]:
        """Every mention of a pointer on its way to a vector or matrix operand."""
        pending = [
            (function, argument)
            for function, call, arguments in self.cublas_calls()
            if not TRANSFER.match(call.name)
            for parameter, argument in arguments.items()
            if parameter in OPERANDS
        ]
        mentions, followed = {}, set()
        for function, expression in pending:
            path = expression.base()
            if not path or path in mentions:
                continue
            mentions[path] = function
            if path.source.code[path.end] == "(":
                pending += [
                    (callee, result)
                    for callee in self.definitions[last_name(path.text)]
                    if self.headers.may_share(callee.name, path.source, callee.source)
                    for result in callee.results
                ]
            elif (name := variable(function, path)) not in followed:
                followed.add(name)
                pending += self.origins(name)
        return [(function, path) for path, function in mentions.items()]

    def allocations(self) -> list[tuple[Function, Call]]:
        """The calls of cudaMalloc and its like that give an operand its memory."""
        operands = {variable(*mention) for mention in self.device_operands()}
        return [
            (function, call)
            for function, call in self.calls(r"cudaMalloc(Managed|Async)?")
            if len(call.arguments) > 1
            and (path := call.arguments[0].base())
            and self.reaches(variable(function, path), operands)
        ]

    def reaches(self, name: Variable, operands: set[Variable], depth: int = 4) -> bool:
        """Whether it is an operand, or the parameter through which one is assigned."""
        if name in operands:
            return True
        function, word = name
        if not depth or not function or word not in function.parameters:
            return False
        return any(
            (path := passed.base())
            and self.reaches(variable(caller, path), operands, depth - 1)
            for caller, passed in self.origins(name)
        )

    def sizes(self) -> list[Span]:
        """The expressions that go into the size of an operand's allocation.

        They are followed back through locals, and through the parameters of
        allocating helpers, to those of their callers that make an operand.
        """
        operands = {variable(*mention) for mention in self.device_operands()}

        def makes_operand(function: Function, size: Span) -> bool:
            code = size.source.code
            start = max(code.rfind(mark, 0, size.start) for mark in ";{}")
            statement = Span(size.source, start + 1, size.start)
            return any(
                variable(function, statement.part(*path.span())) in operands
                for path in re.finditer(PATH, statement.text)
                # The allocating helper itself is on the way to every operand.
                if not self.definitions.get(path[0])
            )

        pending = [
            (function, call.arguments[1]) for function, call in self.allocations()
        ]
        found: dict[Span, None] = {}
        for function, size in pending:
            if size in found:
                continue
            found[size] = None
            for word in sorted(set(re.findall(r"\w+", size.text)) & function.locals):
                pending += [
                    (place, value)
                    for place, value in self.origins((function, word))
                    if place is function or makes_operand(place, value)
                ]
        return list(found)

    def with_wrappers(
        self, pairs: list[tuple[Function, Span, Span]], wrappers: set[Function]
    ) -> list[tuple[Function, Span, Span]]:
        """Adds, where both of a pair are parameters, what callers pass for them.

        The first may instead be returned, and is then what callers assign to.
        """
        seen = set()
        for function, first, second in pairs:
            names = function.parameters
            key = (function, first.text, second.text)
            if key in seen or function not in wrappers:
                continue
            seen.add(key)
            for caller, call in self.calls_of(function):
                passed = dict(zip(names, call.arguments))
                if second.text not in passed:
                    continue
                if first.text in passed:
                    pairs.append((caller, passed[first.text], passed[second.text]))
                elif any(result.text == first.text for result in function.results):
                    pairs += [
                        (caller, target, passed[second.text])
                        for target, value in caller.assignments
                        if value == call.whole
                    ]
        return pairs

    def constant(self, function: Function, value: Span, depth: int = 6) -> str:
        """The one expression that a variable stands for, or else its own text."""
        if depth and re.fullmatch(r"[A-Za-z_][\w.]*", value.text):
            origins = self.origins(variable(function, value))
            values = {self.constant(*origin, depth - 1) for origin in origins}
            if len(values) == 1:
                return values.pop()
        return value.text
