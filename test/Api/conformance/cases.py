"""Generates calls at and just past each boundary of a routine's validity."""

import itertools

from .call import PRESENT, WORDS, Call, short
from .lt_cases import LT_CASES, TYPES

TALL = {"m": 7, "n": 5, "k": 3, "kl": 2, "ku": 1, "nrhs": 2, "rows": 7, "cols": 5}
WIDE = {"m": 3, "n": 7, "k": 4, "kl": 1, "ku": 2, "nrhs": 3, "rows": 3, "cols": 7}
# Multiples that suit the kernels of every type.
ROUND = {"m": 16, "n": 16, "k": 16, "lda": 32, "ldb": 32, "ldc": 32}
USUAL = {
    **TALL,
    **{"lda": 12, "ldb": 16, "ldc": 24, "lda_inv": 16, "incx": 2, "incy": 3},
    **{"batchCount": 3, "batchSize": 3, "group_count": 2, "group_size": 2},
    **{"elemSize": 4, "stream": 0, "algo": -1, "workspaceSizeInBytes": 1 << 20},
    "computeType": WORDS.value("COMPUTE_32F"),
}
STRIDE = 544
EDGES = {
    "Size": [-1, 0, 1],
    "LeadingDimension": [-1, 0, 1],
    "Increment": [-2, 0, 1],
    "Stride": [-STRIDE, 0, 1],
    "ElementSize": [-1, 0, 1, 16],
}
MODES = {
    "cublasOperation_t",
    "cublasFillMode_t",
    "cublasDiagType_t",
    "cublasSideMode_t",
}
NO_ENUMERATOR = 55
SETTERS = ("Alloc", "SetSmCountTarget", "SetWorkspace_v2", "SetPointerMode_v2")
# Each misaligned call costs a process, so only these are tried.
MISALIGNED = ("Sgemm_v2", "Zgemm_v2", "Caxpy_v2", "Zgemv_v2", "SetWorkspace_v2")


def is_tested(declaration):
    routine = declaration.routine
    is_setter = routine.symbol.removeprefix("cublas") in SETTERS
    return routine.is_compute or routine.is_transfer or is_setter


def stem(name):
    return name.removesuffix("_array")


def constants_in(node):
    if node.op == "Constant":
        yield node.value
    for child in node.children:
        yield from constants_in(child)


class Generator:
    def __init__(self, declaration):
        self.declaration, self.routine = declaration, declaration.routine
        self.roles, self.enumerations = {}, {}
        for parameter in self.routine.parameters:
            name, role, values = parameter.name, short(parameter.role), parameter.values
            per_group = "batchCount" if name == "group_size" else stem(name)
            if per_group != name and per_group in WORDS.parameters:
                described = WORDS.parameters[per_group]
                role, values = described.role, described.values
            self.roles[name] = role
            if values:
                self.enumerations[name] = values
        self.modes = {n: e for n, e in self.enumerations.items() if e.name in MODES}
        self.types = self.typed("cudaDataType")

    def typed(self, enumeration):
        return [n for n, each in self.enumerations.items() if each.name == enumeration]

    def having(self, *roles):
        return [name for name, role in self.roles.items() if role in roles]

    def shaped(self, call, shape):
        sizes = {name: shape[stem(name)] for name in self.roles if stem(name) in shape}
        return call.given(sizes)

    def usual(self):
        values = {name: USUAL.get(stem(name), PRESENT) for name in self.roles}
        values.update(dict.fromkeys(self.having("Stride"), STRIDE))
        values.update(dict.fromkeys(self.modes, 0))
        is_complex = self.routine.symbol.startswith(
            ("cublasCgemm", "cublasCsy", "cublasChe")
        )
        element = WORDS.value("C_32F" if is_complex else "R_32F")
        values.update(dict.fromkeys(self.types, element))
        # No formula reads a group's beta; the table describes the case of zero.
        zeros = frozenset({"beta_array"} & self.roles.keys())
        return Call(
            self.declaration,
            values,
            zeros,
            probed=self.routine.symbol[6:] not in SETTERS,
        )

    def in_every_mode(self, call):
        choices = [
            [each.value for each in enumeration.values if each.letter]
            for enumeration in self.modes.values()
        ]
        for chosen in itertools.product(*choices):
            yield call.given(dict(zip(self.modes, chosen)))

    def at_bounds(self, call):
        for rule in self.routine.constraints:
            name = self.routine.parameters[rule.parameter].name
            if rule.minimum and rule.minimum.op != "Constant":
                yield call.given({name: call.evaluate(rule.minimum)})
                yield call.given({name: call.evaluate(rule.minimum) - 1}, probed=False)
            elif (
                self.roles[name] == "Size"
                and max(constants_in(rule.holds), default=0) > 1
            ):
                limit = max(constants_in(rule.holds))
                roomy = dict.fromkeys(self.having("LeadingDimension"), limit + 1)
                yield call.given({**roomy, name: limit}, probed=False)
                yield call.given({**roomy, name: limit + 1}, probed=False)

    def edges(self, *roles):
        types = dict(zip(self.roles, self.declaration.parameter_types))
        for name in self.having(*roles):
            for value in EDGES[self.roles[name]]:
                if value >= 0 or types[name] != "size_t":
                    yield name, value

    def at_edges(self, call):
        for name, value in self.edges(*EDGES):
            # Outputs that overlap one another have no repeatable result.
            races = self.roles[name] == "Stride" and value == 1
            probed = call.probed and not races and name != "group_count"
            yield call.given(
                {name: value}, probed=probed, degenerate=self.roles[name] == "Size"
            )
        # What an empty problem, or a single row or column, excuses.
        sizes = [name for name in self.having("Size") if name != "group_count"]
        for size, value in itertools.product(sizes, (0, 1)):
            for name, edge in self.edges("LeadingDimension", "Increment", "Stride"):
                if edge <= 0 or self.roles[name] == "LeadingDimension":
                    yield call.given({size: value, name: edge}, probed=False)
        for scalar in sorted({"alpha", "beta"} & self.roles.keys()):
            for name, edge in self.edges("LeadingDimension"):
                yield call.given({name: edge}, zeros=frozenset({scalar}), probed=False)

    def with_other_enumerators(self, call):
        for name, enumeration in self.enumerations.items():
            others = [each.value for each in enumeration.values if not each.letter]
            if (
                name in self.types
                or name == "computeType"
                or self.roles[name] == "Letter"
            ):
                others = []
            for value in [*others, NO_ENUMERATOR]:
                yield call.given({name: value}, probed=False)

    def with_other_memory(self, call):
        yield call.given(least_aligned=True)
        yield call.given(either_side="DEVICE")
        if any(operand.pointer_mode for operand in self.routine.operands) or (
            self.routine.group_count
        ):
            yield call.given({"handle.POINTER_MODE": "POINTER_MODE_DEVICE"})
        if "beta" in self.roles:
            yield call.given(zeros=frozenset({"beta"}))
        for operand in self.routine.operands:
            without = call.given({call.key(operand.address): 0})
            if not self.routine.group_count and not without.evaluate(operand.used):
                yield without
            if operand.alignment and self.routine.symbol[6:] in MISALIGNED:
                yield call.given(misaligned=operand.name, probed=False)
        steps = self.having("LeadingDimension", "Increment")
        for pair in self.routine.disjoints:
            names = [self.routine.operands[i].name for i in (pair.output, pair.other)]
            alike = call.given(
                dict.fromkeys(steps, 12), in_place=tuple(names), either_side="DEVICE"
            )
            yield from (
                each
                for each in self.in_every_mode(alike)
                if each.evaluate(pair.allowed_in_place)
            )

    def with_every_type(self, call):
        # Kernels for the narrowest types want A transposed.
        call = self.shaped(call, ROUND).given(
            {"transa": 1} if "transa" in self.roles else {}
        )
        computes = self.typed("cublasComputeType_t")
        choices = [
            [each.value for each in self.enumerations[n].values] for n in computes
        ]
        for types in itertools.product(TYPES, repeat=min(len(self.types), 4)):
            is_small = len(self.types) + len(computes) <= 3
            if is_small or len({name.partition("_E")[0] for name in types}) <= 2:
                padded = types[:1] * (len(self.types) - len(types)) + types
                typed = call.given(dict(zip(self.types, padded)))
                for chosen in itertools.product(*choices):
                    yield typed.given(dict(zip(computes, chosen)))

    def with_narrow_types(self, call):
        """Kernels for 8-bit integers ask for multiples of four."""
        types = {"Atype": "R_8I", "Btype": "R_8I", "Ctype": "R_32I"}
        call = self.shaped(call, ROUND).given({**types, "computeType": "COMPUTE_32I"})
        call = call.given({"transa": "OP_T"})
        yield call.given(least_aligned=True)
        for operand in self.routine.operands:
            if operand.name in ("A", "B", "Aarray", "Barray"):
                yield call.given(misaligned=operand.name, probed=False)
        for each in call, *(call.given({size: 1}) for size in self.having("Size")):
            for name in self.having("Size", "LeadingDimension", "Stride"):
                for more in (1, 2, 4):
                    yield each.given({name: each.values[name] + more}, probed=False)

    def __iter__(self):
        usual = self.usual()
        modes = list(self.in_every_mode(usual))
        for call in [*modes, *self.in_every_mode(self.shaped(usual, WIDE))]:
            yield call
            yield from self.at_bounds(call)
        for call in modes[:1] + modes[1:][-1:]:
            yield from self.at_edges(call)
        yield from self.with_other_enumerators(usual)
        yield from self.with_other_memory(usual)
        if self.types and not self.routine.symbol.endswith("_64"):
            yield from self.with_every_type(usual)
            if "computeType" in self.roles and not self.routine.group_count:
                yield from self.with_narrow_types(usual)


def cases(declaration):
    symbol = declaration.routine.symbol
    return LT_CASES[symbol]() if symbol in LT_CASES else iter(Generator(declaration))
