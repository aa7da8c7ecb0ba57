"""Finds what a call touches, by running it again on altered memory.

A byte is written if it changes, and read if changing it changes the result.
"""

from bisect import bisect_left

from .memory import INTEGERS, differing, number, span


class Probe:
    def __init__(self, library, call, slots, image):
        self.library, self.call, self.slots, self.image = library, call, slots, image
        self.outcome = library.run(call, slots, image)
        self.written = differing(image, self.outcome.image)
        # Those hold sizes, which must not be poisoned.
        self.data = [s for s in slots if s.kind != "Setting" or not s.reads]
        self.poisons = [
            number(b"".join(slot.repeat(slot.poisons()[turn]) for slot in slots))
            for turn in range(3)
        ]

    def reads_any(self, suspects, turns=3):
        for poison in self.poisons[:turns]:
            image = number(self.image) & ~suspects | poison & suspects
            altered = image.to_bytes(len(self.image), "little")
            outcome = self.library.run(self.call, self.slots, altered)
            changed = differing(outcome.image, self.outcome.image) & self.written
            if changed or outcome.returned != self.outcome.returned:
                return True
        return False

    def touches_any(self, suspects, turns=3):
        return bool(suspects & self.written) or self.reads_any(suspects, turns)

    def reach(self, slot):
        """How many bytes lie between the operand's address and its last touch."""
        return bisect_left(
            range(slot.origin, slot.end),
            True,
            key=lambda start: not self.touches_any(span(start, slot.end)),
        )

    def faults(self, exact):
        outside = {slot: slot.bytes & ~slot.claimed() for slot in self.data}
        strays = self.touches_any(sum(outside.values()), turns=2)
        for slot in self.data:
            if strays and self.touches_any(outside[slot]):
                yield f"touches more of {slot.name}", self.describe(slot)
            elif slot.used and exact:
                yield from self.operand_faults(slot)

    def describe(self, slot):
        claimed = (slot.claimed_end - slot.origin) * slot.used
        return f"{self.reach(slot)} bytes, not {claimed}"

    def operand_faults(self, slot):
        # A scalar's last byte tells a float from a half or a complex.
        is_exact = slot.kind == "Scalar" and slot.element not in INTEGERS
        last = span(slot.claimed_end - (1 if is_exact else slot.size), slot.end)
        if not self.touches_any(last):
            yield f"touches less of {slot.name}", self.describe(slot)
        if bool(slot.writes) != bool(self.written & slot.bytes):
            yield f"{'leaves' if slot.writes else 'writes'} {slot.name}", ""
        if slot.writes and bool(slot.reads) != self.reads_any(slot.bytes, turns=2):
            yield f"{'does not read' if slot.reads else 'reads'} {slot.name}", ""
