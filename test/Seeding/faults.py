"""The kinds of fault, and where in a program each can be put."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from source import PATH, Function, Span, blank, last_name
from uses import OPERANDS, SCALARS, TRANSFER, Uses, Variable, variable

SIZEOF = r"sizeof\s*\((?!\s*(?:char|u?int8_t)\s*\))[^()]*\)"
SIZEOF_FACTOR = re.compile(rf"{SIZEOF}\s*\*\s*|\s*\*\s*{SIZEOF}")
# `rows * columns`, of which the group is ` * columns`.
PRODUCT = re.compile(
    rf"(?<![\w.>])(?!sizeof){PATH}(\s*\*\s*(?!sizeof){PATH}\b(?!\s*\())"
)
CLEANUP = re.compile(r"Destroy|Free|Shutdown")
SIZE_CHECKS = ("buffer-overrun", "invalid-argument", "layout-mismatch")

# Each span is replaced by its text. Every line keeps its number.
Change = list[tuple[Span, str]]


def transfers(uses: Uses) -> list[tuple[Function, Span, Span]]:
    """The device and the host side of every copy between the two."""
    pairs = []
    for function, call in uses.calls(r"cudaMemcpy(Async)?"):
        if "HostToDevice" in call.whole.text:
            pairs.append((function, call.arguments[0], call.arguments[1]))
        elif "DeviceToHost" in call.whole.text:
            pairs.append((function, call.arguments[1], call.arguments[0]))
    for function, call, _ in uses.cublas_calls():
        if match := re.match(r"cublas([SG])et(Vector|Matrix)", call.name):
            source = 2 if match[2] == "Vector" else 3
            sides = call.arguments[source], call.arguments[source + 2]
            device, host = reversed(sides) if match[1] == "S" else sides
            pairs.append((function, device, host))
    return uses.with_wrappers(pairs, set(uses.functions))


def host_twins(uses: Uses) -> Iterator[Change]:
    reachable_by_gpu = {
        variable(function, path)
        for function, call in uses.calls(
            r"cuda(MallocHost|HostAlloc|MallocManaged|HostRegister)"
        )
        if (path := call.arguments[0].base())
    }
    twins: dict[Variable, dict[str, None]] = defaultdict(dict)
    for function, device, host in transfers(uses):
        device_path, host_path = device.base(), host.base()
        if not device_path or not host_path or host_path.text in ("NULL", "nullptr"):
            continue
        if variable(function, host_path) in reachable_by_gpu:
            continue
        name = variable(function, device_path)
        owner = device_path.text.rpartition(name[1])[0]
        # The twin of a field is a field of the same object.
        scope, host_name = variable(function, host_path)
        if host.text.startswith(owner) and (
            name[0] or (not scope and host_path.text == owner + host_name)
        ):
            twins[name][host.text.removeprefix(owner)] = None
    for function, path in uses.device_operands():
        name = variable(function, path)
        if path.text.endswith(name[1]):
            for twin in list(twins[name])[:1]:
                yield [(path, path.text.removesuffix(name[1]) + twin)]


def pointer_modes(uses: Uses) -> Iterator[Change]:
    if not any(
        SCALARS & set(arguments) and not re.match("cublas[LX]t", call.name)
        for _, call, arguments in uses.cublas_calls()
    ):
        return
    settings = list(uses.calls(r"cublasSetPointerMode(_v2)?"))
    for _, call in settings:
        mode = call.arguments[-1]
        if mode.text == "CUBLAS_POINTER_MODE_DEVICE":
            yield [(call.whole, "CUBLAS_STATUS_SUCCESS")]
            yield [(mode, "CUBLAS_POINTER_MODE_HOST")]
        elif mode.text == "CUBLAS_POINTER_MODE_HOST":
            yield [(mode, "CUBLAS_POINTER_MODE_DEVICE")]
    if settings:
        return
    # Most programs rely on the initial mode, which can only be flipped by a call.
    for _, call in uses.calls(r"cublasCreate(_v2)?"):
        code = call.whole.source.code
        if end := re.compile(r"[\s)]*;").match(code, call.whole.end):
            handle = f"*({call.arguments[0].text})"
            flip = f" (void)cublasSetPointerMode({handle}, CUBLAS_POINTER_MODE_DEVICE);"
            yield [(Span(call.whole.source, end.end(), end.end()), flip)]


def host_allocations(uses: Uses) -> Iterator[Change]:
    for _, call in uses.allocations():
        target, size = (argument.text for argument in call.arguments[:2])
        on_host = f"(*(void **)({target}) = __builtin_malloc({size}), cudaSuccess)"
        yield [(call.whole, on_host)]


def dropped_sizeofs(uses: Uses) -> Iterator[Change]:
    for size in uses.sizes():
        if factor := SIZEOF_FACTOR.search(size.text):
            yield [(size.part(*factor.span()), "")]


def dropped_factors(uses: Uses) -> Iterator[Change]:
    for size in uses.sizes():
        if product := PRODUCT.search(size.text):
            yield [(size.part(*product.span(1)), "")]


def removed_copies(uses: Uses) -> Iterator[Change]:
    operands = {variable(*mention) for mention in uses.device_operands()}
    for function, call in uses.calls(r"cudaMemcpy(Async)?|cublasSet(Vector|Matrix)"):
        if call.name.startswith("cublas"):
            target, success = call.arguments[-2:-1], "CUBLAS_STATUS_SUCCESS"
        else:
            target, success = call.arguments[:1], "cudaSuccess"
        is_upload = target and not re.search("ToHost|DeviceTo", call.whole.text)
        path = target[0].base() if is_upload else None
        if path and uses.reaches(variable(function, path), operands):
            yield [(call.whole, success)]


def computations(uses: Uses) -> Iterator[dict[str, Span]]:
    """The arguments of every call that computes on the GPU."""
    for _, call, arguments in uses.cublas_calls():
        if OPERANDS & set(arguments) and not TRANSFER.match(call.name):
            yield arguments


def operands_as_scalars(uses: Uses) -> Iterator[Change]:
    for arguments in computations(uses):
        operand = next(span for name, span in arguments.items() if name in OPERANDS)
        for scalar in sorted(SCALARS & set(arguments))[:1]:
            span = arguments[scalar]
            # The type of the scalar's pointer, also where an array is passed.
            cast = f"(__typeof__(0 ? ({span.text}) : 0))"
            yield [(span, f"{cast}({' '.join(operand.text.split())})")]


def counts_in_bytes(uses: Uses) -> Iterator[Change]:
    for arguments in computations(uses):
        if count := arguments.get("n"):
            yield [(count, f"({count.text}) * (int)sizeof(float)")]


def swapped_dimensions(uses: Uses) -> Iterator[Change]:
    pairs = [
        (function, arguments["m"], arguments["n"])
        for function, _, arguments in uses.cublas_calls()
        if {"m", "n"} <= set(arguments)
    ]
    # Swapping the sizes for a function that makes its own buffers is no fault.
    wrappers = {
        function
        for function, path in uses.device_operands()
        if path.text in function.parameters
    }
    for function, m, n in uses.with_wrappers(pairs, wrappers):
        if uses.constant(function, m) != uses.constant(function, n):
            yield [(m, n.text), (n, m.text)]


def dropped_statuses(uses: Uses) -> Iterator[Change]:
    for function, call, _ in uses.cublas_calls():
        routine = uses.routines[call.name.replace("_v2", "")]
        if not routine.returns_status or CLEANUP.search(call.name):
            continue
        body, whole = function.body, call.whole
        for check in function.calls:
            is_statement = body.source.code[check.whole.end :].lstrip()[:1] == ";"
            if check.arguments[:1] == [whole] and is_statement:
                before = Span(body.source, check.whole.start, whole.start)
                after = Span(body.source, whole.end, check.whole.end)
                yield [(before, blank(before.text)), (after, blank(after.text))]
        for target, value in function.assignments:
            if value != whole or last_name(target.text) not in function.locals:
                continue
            # A status that is not read next is at fault already.
            rest = body.source.code[whole.end : body.end]
            use = re.search(rf"\b{re.escape(target.text)}\b(\s*=(?!=))?", rest)
            if rest.startswith(";") and use and not use[1]:
                kept = f"{target.text} = CUBLAS_STATUS_SUCCESS; "
                yield [(Span(body.source, target.start, whole.start), kept)]


@dataclass
class Kind:
    name: str
    sites: Callable[[Uses], Iterator[Change]]
    # A new finding of one of these checks counts as finding the fault.
    checks: tuple[str, ...]
    may_not_compile: bool = False


KINDS = [
    # In the arguments of a call, or of a wrapper around it.
    Kind("host-twin", host_twins, ("host-pointer",), may_not_compile=True),
    Kind("operand-as-scalar", operands_as_scalars, ("pointer-mode",)),
    Kind("count-in-bytes", counts_in_bytes, SIZE_CHECKS),
    Kind("swapped-dimensions", swapped_dimensions, SIZE_CHECKS),
    Kind("dropped-status", dropped_statuses, ("unchecked-status",)),
    # In what leads up to the call.
    Kind("host-allocation", host_allocations, ("host-pointer",)),
    Kind("dropped-sizeof", dropped_sizeofs, ("buffer-overrun",)),
    Kind("dropped-factor", dropped_factors, ("buffer-overrun",)),
    Kind("removed-copy", removed_copies, ("uninitialized-read",)),
    Kind("pointer-mode", pointer_modes, ("pointer-mode",)),
]
