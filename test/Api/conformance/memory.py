"""Lays a call's operands out in one image of memory, with room around each.

Sets of bytes are integers with 0xFF in each member's place, so that comparing
whole images is one operation.
"""

import random
import struct
from functools import cache

from .call import WORDS, short

MARGIN = 1024
TABLE_ENTRY_GAP = 64
UNWRITTEN = b"\xa5"
NONZERO_TO_FF = bytes([0] + [0xFF] * 255)
INTEGERS = {WORDS.value(name) for name in ("R_32I", "R_64I")}


def encode(element, number):
    """One real component of an element of this type, for 1 <= number < 2."""
    name = WORDS.types["cudaDataType"].values.values
    kind = next((each.name[7:] for each in name if each.value == element), "")
    if kind in ("16F", "32F", "64F"):
        return struct.pack({"16F": "e", "32F": "f", "64F": "d"}[kind], number)
    if kind == "16BF":
        return struct.pack("f", number)[2:]
    if kind == "32I":
        return struct.pack("i", 1)  # Valid as a pivot too.
    if kind.startswith("8F"):
        return bytes([0x20 + int(number * 8) % 8])
    return bytes([abs(int(number * 8) - 7)])


@cache
def contents(element, seed, size, steps):
    numbers = random.Random(seed)
    period = b"".join(
        encode(element, 1 + numbers.randrange(1, steps) / steps) for _ in range(251)
    )
    return (period * (size // len(period) + 1))[:size]


def span(start, end):
    return ((1 << 8 * max(end - start, 0)) - 1) << 8 * start


def number(image):
    return int.from_bytes(image, "little")


def differing(left, right):
    difference = (number(left) ^ number(right)).to_bytes(len(left), "little")
    return number(difference.translate(NONZERO_TO_FF))


class Slot:
    """The part of the image that one operand has to itself."""

    def __init__(self, call, operand, start):
        value = call.evaluate
        self.call, self.operand, self.name = call, operand, operand.name
        self.kind = short(operand.kind)
        self.used = value(operand.used)
        self.reads, self.writes = value(operand.reads), value(operand.writes)
        self.element = value(operand.type)
        self.size = max(value(operand.element_size), 1)
        where = value(operand.where)
        if where == WORDS.value("EITHER"):
            where = WORDS.value(call.either_side)
        self.on_device = where == WORDS.value("DEVICE")
        self.extent = max(value(operand.extent), 0)
        self.count = max(value(operand.batch_count, 1), 1)
        self.stride = value(operand.batch_stride, 0)
        if operand.is_table:
            self.count *= max(value(call.routine.group_count, 1), 1)
            self.stride = (self.extent // TABLE_ENTRY_GAP + 2) * TABLE_ENTRY_GAP
        reach = (self.count - 1) * self.stride * self.size
        self.start = start
        self.origin = start + MARGIN * (1 + (max(-reach, 0) + MARGIN - 1) // MARGIN)
        alignment = value(operand.alignment, self.size)
        if call.misaligned == self.name:
            self.origin += alignment // 2
        elif call.least_aligned:
            self.origin += alignment
        # One past the last byte that the table says is touched.
        self.claimed_end = self.origin + max(reach, 0) + self.extent * self.size
        self.end = (self.claimed_end // MARGIN + 2) * MARGIN
        self.bytes = span(self.start, self.end)

    def entries(self):
        return [self.origin + i * self.stride * self.size for i in range(self.count)]

    def claimed(self):
        """The bytes that the table allows the call to touch."""
        if not self.used:
            return 0
        operand, value = self.operand, self.call.evaluate
        run, leading = value(operand.rows), value(operand.leading)
        one = 0
        for column in range(value(operand.columns)):
            first = column * leading
            one |= span(first * self.size, min(first + run, self.extent) * self.size)
        claimed = 0
        for entry in self.entries():
            claimed |= one << 8 * entry
        return claimed

    def repeat(self, pattern):
        """The slot filled with a pattern that is in step with its elements."""
        lead, size = self.origin - self.start, self.end - self.start
        phase = -lead % len(pattern)
        return (pattern * (size // len(pattern) + 2))[phase : phase + size]

    def fill(self, seed):
        values = self.call.values
        if self.kind == "Setting" and self.reads:  # One integer for each group.
            value = values[self.name].to_bytes(self.size, "little", signed=True)
            return self.repeat(value)
        if self.name in self.call.zeros:
            return self.repeat(b"\0")
        if not self.reads and not self.call.in_place:
            return self.repeat(UNWRITTEN)
        if self.name.endswith("y1"):  # Makes rotmg write its last parameter.
            return self.repeat(encode(self.element, 8))
        if self.name == "aux" and self.size == 1 and self.reads:
            return self.repeat(b"\xff")  # A ReLU mask that hides nothing.
        # In place another kernel may run, so keep the arithmetic exact.
        steps = 4 if self.call.in_place else 1 << 20
        pattern = contents(self.element, seed, 251 * self.size, steps)
        if self.kind == "Scalar" and self.name.endswith("param"):
            # This flag makes rotm read all its parameters.
            pattern = encode(self.element, -1) + pattern[self.size :]
        return self.repeat(pattern)

    def poisons(self):
        """Other contents: NaN, huge and zero, or another valid pivot."""
        if self.element in INTEGERS:
            return [struct.pack("i", 2)] * 3
        return [b"\xff", b"\x55", b"\0"]


def is_given(operand):
    """False if its address follows from another's, as an imaginary plane's does."""
    return operand.address.op in ("Argument", "Attribute")


def lay_out(call):
    """The slots, and the image that the call starts from."""
    slots, start = [], 0
    for operand in call.routine.operands:
        is_scratch = short(operand.kind) == "Workspace"
        is_per_group = operand.name.endswith(("_array", "_size"))
        is_present = is_per_group or call.evaluate(operand.address)
        if is_given(operand) and is_present and not is_scratch:
            slots.append(Slot(call, operand, start))
            start = slots[-1].end
    seeds = {slot.name: seed for seed, slot in enumerate(slots)}
    if call.in_place:
        seeds[call.in_place[1]] = seeds[call.in_place[0]]
    return slots, b"".join(slot.fill(seeds[slot.name]) for slot in slots)
