"""Compares what the library does with one call to what the table says."""

from typing import NamedTuple

from .call import short
from .library import ARCH_MISMATCH, NOT_SUPPORTED, SUCCESS
from .memory import differing, lay_out, span
from .probe import Probe

ACCEPTED_FAULTS = {"Ignored", "Undefined"}


class Verdict(NamedTuple):
    status: int
    probed: bool = False
    faults: tuple = ()  # Each is a kind of disagreement, and its details.


def status_faults(call, violations, status):
    refusals = [text for kind, text in violations if kind not in ACCEPTED_FAULTS]
    if call.misaligned:
        refusals.append(f"{call.misaligned} must be aligned")
    if status == SUCCESS and refusals:
        yield f"is accepted although {refusals[0]}", ""
    # Which of its kernels cuBLASLt has depends on the GPU.
    lacks_kernel = short(call.routine.family) == "Lt" and status in (
        ARCH_MISMATCH,
        NOT_SUPPORTED,
    )
    if status != SUCCESS and not refusals and not lacks_kernel:
        yield f"is refused with status {status}", ""


def in_place_faults(library, call, slots, image):
    output = next(slot for slot in slots if slot.name == call.in_place[0])
    apart = library.run(call.given(in_place=()), slots, image)
    together = library.run(call, slots, image)
    if differing(apart.image, together.image) & span(output.start, output.end):
        yield "gives another result in place", ""


def judge(library, call):
    violations = list(call.violations())
    slots, image = lay_out(call)
    status = library.status(call, slots, image)
    faults = tuple(status_faults(call, violations, status))
    if faults or status != SUCCESS:
        return Verdict(status, False, faults)
    if not call.probed or any(kind != "Ignored" for kind, _ in violations):
        return Verdict(status)
    if call.in_place:
        return Verdict(
            status, True, tuple(in_place_faults(library, call, slots, image))
        )
    probe = Probe(library, call, slots, image)
    return Verdict(status, True, tuple(probe.faults(exact=not call.degenerate)))
