"""One generated call, and what the table says of it."""

from dataclasses import dataclass, field, replace

from generator.formula import FOLDS
from generator.model import Declaration
from generator.table import load

from . import API

TABLE = load(API / "table")
WORDS = TABLE.vocabulary
ROUTINES = {each.routine.symbol: each for each in TABLE.declarations}
PRESENT = 1  # Stands for an address until the call is laid out in memory.


def short(code):
    """`Size` for `Role::Size`."""
    return code.rpartition(":")[2]


def type_size(element):
    return WORDS.elements[element].size if element in WORDS.elements else 1


@dataclass(frozen=True)
class Call:
    declaration: Declaration
    # By parameter name, or for an attribute as in "Adesc.LD". A scalar's value
    # is PRESENT like any pointer's; `zeros` names those that point at zero.
    values: dict
    zeros: frozenset = frozenset()
    probed: bool = False  # Whether to measure the memory that it touches.
    degenerate: bool = False  # Its result may not depend on all that it touches.
    either_side: str = "HOST"
    least_aligned: bool = False
    misaligned: str = ""  # An operand to give half the alignment it needs.
    in_place: tuple = ()  # An output, and the operand at the same address.
    results: dict = field(default_factory=dict, init=False, compare=False)

    @property
    def routine(self):
        return self.declaration.routine

    def given(self, values=None, **options):
        """This call with other arguments, which may be enumerators' names."""
        numbers = {
            name: WORDS.value(value) if isinstance(value, str) else value
            for name, value in (values or {}).items()
        }
        return replace(self, values={**self.values, **numbers}, **options)

    def attributes_of(self, index):
        return WORDS.types[self.declaration.parameter_types[index]].attributes

    def key(self, leaf):
        """The name in `values` of an argument or attribute."""
        if leaf.op != "Attribute":
            return self.routine.parameters[leaf.value].name
        owner = leaf.children[0]
        known = self.attributes_of(owner.value).items()
        name = next(name for name, each in known if each.id == leaf.value)
        return f"{self.key(owner)}.{name}"

    def evaluate(self, node, absent=None):
        if node is None:
            return absent
        if node.op == "Constant":
            return node.value
        if id(node) not in self.results:
            self.results[id(node)] = node, int(self._evaluate(node))
        return self.results[id(node)][1]

    def _evaluate(self, node):
        operands = map(self.evaluate, node.children)
        if node.op in ("Argument", "GroupElement"):
            return self.values[self.key(node)]
        if node.op == "Attribute":
            key = self.key(node)
            if key in self.values:
                return self.values[key]
            known = self.attributes_of(node.children[0].value)
            return known[key.partition(".")[2]].default.value
        if node.op == "ScalarIsZero":
            return self.key(node) in self.zeros
        if node.op == "Select":
            return self.evaluate(node.children[1 if next(operands) else 2])
        if node.op in ("Div", "Rem"):
            left, right = operands
            quotient = int(left / right)
            return quotient if node.op == "Div" else left - quotient * right
        others = {"And": all, "Or": any, "TypeSize": lambda x: type_size(*x)}
        if node.op in others:
            return others[node.op](operands)
        return FOLDS[node.op](*operands)

    def breaks(self, rule):
        return self.evaluate(rule.when, True) and not self.evaluate(rule.holds)

    def violations(self):
        """A kind of fault and its description, for each rule that is broken."""
        for parameter in self.routine.parameters:
            if parameter.values:
                known = [each.value for each in parameter.values.values]
                if self.values[parameter.name] not in known:
                    yield "Enumerator", f"{parameter.name} must be an enumerator"
        for rule in self.routine.constraints:
            if self.breaks(rule):
                yield short(rule.kind), f"{rule.subject_name} must {rule.demand}"

    def __str__(self):
        pointers = {"Buffer", "Object"}
        hidden = {p.name for p in self.routine.parameters if short(p.role) in pointers}
        words = [
            f"{name}={value}"
            for name, value in self.values.items()
            if name not in hidden or value != PRESENT
        ]
        words += [f"*{name}=0" for name in sorted(self.zeros)]
        words += [
            f"{option}={getattr(self, option)}"
            for option in ("either_side", "least_aligned", "misaligned", "in_place")
            if getattr(self, option) != getattr(Call, option)
        ]
        return f"{self.routine.symbol}({', '.join(words)})"
