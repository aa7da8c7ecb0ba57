"""Turns the table's expressions, in Python's syntax, into formulas."""

from __future__ import annotations

import ast
import copy

from .formula import (
    ABSORBERS,
    FALSE,
    TRUE,
    Formula,
    all_of,
    any_of,
    apply,
    constant,
    is_constant,
    select,
)
from .signature import Signature, Slot
from .vocabulary import Definition, Vocabulary, parse

ARITHMETIC = {
    ast.Add: "Add",
    ast.Sub: "Sub",
    ast.Mult: "Mul",
    ast.Div: "Div",
    ast.Mod: "Rem",
    ast.BitAnd: "BitAnd",
}
COMPARISONS = {
    ast.Eq: "Equal",
    ast.NotEq: "NotEqual",
    ast.Lt: "Less",
    ast.LtE: "LessEqual",
}
MIRRORED = {ast.Gt: "Less", ast.GtE: "LessEqual"}
FUNCTIONS = {"abs": "Abs", "min": "Min", "max": "Max"}


class Substitution(ast.NodeTransformer):
    def __init__(self, arguments: dict[str, ast.expr]) -> None:
        self.arguments = arguments

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.arguments.get(node.id, node)


class Scope:
    """Names, nearest first: parameters, bindings, `let`s and enumerators."""

    def __init__(
        self, vocabulary: Vocabulary, signature: Signature, lets: dict[str, Definition]
    ) -> None:
        self.vocabulary = vocabulary
        self.signature = signature
        self.slots = {slot.alias: slot for slot in signature.slots}
        self.definitions = {**vocabulary.definitions, **lets, **signature.bindings}
        self.known: dict[str, Formula] = {}

    def find(self, name: str) -> Formula | None:
        declared = name in self.slots or name in self.definitions
        return self.name(name) if declared else None

    def name(self, name: str) -> Formula:
        if name not in self.known:
            self.known[name] = self._resolve(name)
        return self.known[name]

    def text(self, text: str) -> Formula:
        return self.formula(parse(text))

    def slot(self, node: ast.expr) -> Slot:
        if not isinstance(node, ast.Name):
            raise ValueError(f"'{ast.unparse(node)}' is not a parameter")
        return self.slots[node.id]

    def type_size(self, element: Formula) -> Formula:
        if is_constant(element):
            return constant(self.vocabulary.elements[element.value].size)
        return apply("TypeSize", element)

    def attribute_id(self, node: ast.Attribute) -> int:
        owner = self.slot(node.value)
        if owner.type is None:
            raise ValueError(f"'{owner.name}' has no attributes")
        described = self.vocabulary.types[owner.type.c_type.rstrip("*")]
        return described.attributes[node.attr].id

    def expand(self, call: ast.Call) -> ast.expr:
        """The body of the `let` that is called, with its arguments put in."""
        names, body = self.definitions[ast.unparse(call.func)]
        if len(names) != len(call.args):
            raise ValueError(f"'{ast.unparse(call)}' needs {len(names)} arguments")
        substitution = Substitution(dict(zip(names, call.args)))
        expanded: ast.expr = substitution.visit(copy.deepcopy(body))
        return expanded

    def formula(self, node: ast.expr) -> Formula:
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            return constant(node.value)
        if isinstance(node, ast.Name):
            return self.name(node.id)
        if isinstance(node, ast.Attribute):
            owner = self.formula(node.value)
            return Formula("Attribute", self.attribute_id(node), (owner,))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return apply("Not", self.formula(node.operand))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return apply("Sub", constant(0), self.formula(node.operand))
        if isinstance(node, ast.BinOp) and type(node.op) in ARITHMETIC:
            sides = self.formula(node.left), self.formula(node.right)
            return apply(ARITHMETIC[type(node.op)], *sides)
        if isinstance(node, ast.BoolOp):
            return self._logical(node)
        if isinstance(node, ast.IfExp):
            return select(*map(self.formula, (node.test, node.body, node.orelse)))
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            return self._compare(node.left, node.ops[0], node.comparators[0])
        if isinstance(node, ast.Call):
            return self._call(node)
        raise ValueError(f"cannot read '{ast.unparse(node)}'")

    def _resolve(self, name: str) -> Formula:
        if slot := self.slots.get(name):
            per_group = slot.is_array and slot.type is not None
            return Formula("GroupElement" if per_group else "Argument", slot.index)
        if name in self.definitions:
            return self.formula(self.definitions[name].body)
        if name == "INDEX":
            return self.name("R_32I" if self.signature.index_type == "int" else "R_64I")
        if name == "INTERFACE":
            return self.name(self.signature.interface.upper())
        return constant(self.vocabulary.value(name))

    def _logical(self, node: ast.BoolOp) -> Formula:
        """Stops at a decisive constant, so `given(x) and x > 0` needs no `x`."""
        op, result = ("And", TRUE) if isinstance(node.op, ast.And) else ("Or", FALSE)
        for value in node.values:
            result = apply(op, result, self.formula(value))
            if result == ABSORBERS[op]:
                break
        return result

    def _equal(self, left: ast.expr, right: ast.expr) -> Formula:
        if isinstance(left, ast.Tuple) and isinstance(right, ast.Tuple):
            return all_of(map(self._equal, left.elts, right.elts))
        return apply("Equal", self.formula(left), self.formula(right))

    def _compare(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> Formula:
        if isinstance(op, (ast.In, ast.NotIn)) and isinstance(right, ast.List):
            found = any_of(self._equal(left, choice) for choice in right.elts)
            return found if isinstance(op, ast.In) else apply("Not", found)
        if type(op) in MIRRORED:
            return apply(MIRRORED[type(op)], self.formula(right), self.formula(left))
        return apply(COMPARISONS[type(op)], self.formula(left), self.formula(right))

    def _call(self, call: ast.Call) -> Formula:
        function = ast.unparse(call.func)
        if function in FUNCTIONS:
            return apply(FUNCTIONS[function], *map(self.formula, call.args))
        if function == "sizeof":
            return self.type_size(self.formula(call.args[0]))
        if function == "given":
            return constant(ast.unparse(call.args[0]) in self.slots)
        if function == "zero":
            slot = self.slot(call.args[0])
            # No formula can read one group's scalar; calling it zero claims least.
            return TRUE if slot.is_array else Formula("ScalarIsZero", slot.index)
        return self.formula(self.expand(call))
