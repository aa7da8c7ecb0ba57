"""Checks each cuBLASLt attribute's size and default. Needs no GPU."""

import ctypes as c

from .call import WORDS, short
from .library import DESCRIPTORS, SUCCESS
from .recent import RECENT

CREATED_WITH = {"COMPUTE_TYPE": WORDS.value("COMPUTE_32F"), "TYPE": 0, "SCALE_TYPE": 0}


def attribute_faults(functions, attribute):
    stem, initial = DESCRIPTORS[short(attribute.object)]
    arguments = [CREATED_WITH.get(name, 1) for name in initial]
    descriptor = functions.create(f"Lt{stem}Create", *arguments)
    get = getattr(functions, f"Lt{stem}GetAttribute")
    put = getattr(functions, f"Lt{stem}SetAttribute")
    buffer, size = c.create_string_buffer(64), c.c_size_t()
    if get(descriptor, attribute.id, None, 0, c.byref(size)) != SUCCESS:
        if not RECENT.search(attribute.name):
            yield "is unknown"
    elif size.value != attribute.size:
        yield f"has {size.value} bytes"
    else:
        get(descriptor, attribute.id, buffer, attribute.size, c.byref(size))
        value = int.from_bytes(buffer[: attribute.size], "little", signed=True)
        if attribute.default and value != attribute.default.value:
            yield f"starts as {value}"
        for other in (attribute.size // 2, attribute.size * 2):
            if put(descriptor, attribute.id, buffer, other) == SUCCESS:
                yield f"can be set from {other} bytes"
            if other and get(descriptor, attribute.id, buffer, other, None) == SUCCESS:
                yield f"can be read into {other} bytes"
    getattr(functions, f"Lt{stem}Destroy")(descriptor)


def all_attribute_faults(functions):
    for attribute in WORDS.attributes:
        if (
            short(attribute.object) in DESCRIPTORS
            and "ATOMIC_SYNC" not in attribute.name
        ):
            for fault in attribute_faults(functions, attribute):
                yield f"{attribute.name} {fault}"
