"""Makes calls to the real cuBLAS, with the prototypes that the table gives."""

import ctypes as c
import struct
from typing import NamedTuple

from generator.emit import abi_type

from .call import PRESENT, ROUTINES, TABLE, WORDS, short
from .memory import INTEGERS, is_given

ARENA_BYTES = 32 << 20
TO_DEVICE, TO_HOST = 1, 2
SUCCESS, ARCH_MISMATCH, NOT_SUPPORTED = 0, 8, 15


def complex_of(part):
    return type("Complex", (c.Structure,), {"_fields_": [("x", part), ("y", part)]})


C_TYPES = {
    "void": None,
    "void *": c.c_void_p,
    "char": c.c_byte,
    "int": c.c_int,
    "int64_t": c.c_int64,
    "size_t": c.c_size_t,
    "float": c.c_float,
    "double": c.c_double,
    "ComplexFloat": complex_of(c.c_float),
    "ComplexDouble": complex_of(c.c_double),
}
# The stem of a descriptor's routines, and the attributes that create it.
DESCRIPTORS = {
    "MatrixLayout": ("MatrixLayout", ["TYPE", "ROWS", "COLS", "LD"]),
    "MatmulDesc": ("MatmulDesc", ["COMPUTE_TYPE", "SCALE_TYPE"]),
    "TransformDesc": ("MatrixTransformDesc", ["SCALE_TYPE"]),
    "Preference": ("MatmulPreference", []),
    "OtherDescriptor": ("EmulationDesc", []),
}


class DeviceFault(Exception):
    """A kernel failed, which leaves this process without a usable GPU."""


class Outcome(NamedTuple):
    status: int
    image: bytes
    returned: bytes  # What a legacy function returns.


def c_type(spelling):
    return C_TYPES[short(abi_type(spelling, TABLE))]


class Functions:
    """`functions.Sgemm_v2` is cublasSgemm_v2. Needs no GPU."""

    def __init__(self, folder):
        self.library = c.CDLL(str(folder / "libcublas.so"))

    def __getattr__(self, name):
        declaration = ROUTINES[f"cublas{name}"]
        function = getattr(self.library, f"cublas{name}")
        function.restype = c_type(declaration.return_type)
        function.argtypes = [c_type(each) for each in declaration.parameter_types]
        setattr(self, name, function)
        return function

    def create(self, name, *arguments):
        created = c.c_void_p()
        status = getattr(self, name)(c.byref(created), *arguments)
        if status != SUCCESS:
            raise RuntimeError(f"cublas{name} returned {status}")
        return created


class Library:
    def __init__(self, folder):
        self.cuda = c.CDLL(str(folder / "libcudart.so"))
        self.functions = functions = Functions(folder)
        self.handles = {
            "Handle": functions.create("Create_v2"),
            "LtHandle": functions.create("LtCreate"),
            "XtHandle": functions.create("XtCreate"),
        }
        functions.XtDeviceSelect(self.handles["XtHandle"], 1, c.byref(c.c_int(0)))
        functions.XtSetBlockDim(self.handles["XtHandle"], 64)
        functions.Init()
        self.pageable = c.create_string_buffer(ARENA_BYTES)
        # In the middle, so that a stray access stays inside the allocation.
        self.host = (c.addressof(self.pageable) + ARENA_BYTES // 2) & ~0xFF
        self.device = self.allocate() + ARENA_BYTES // 2
        self.tables, self.scratch = self.allocate(), self.allocate()

    def allocate(self):
        address = c.c_void_p()
        self.check(self.cuda.cudaMalloc(c.byref(address), c.c_size_t(ARENA_BYTES)))
        return address.value

    def check(self, error):
        if error:
            raise DeviceFault(f"CUDA error {error}")

    def copy(self, target, source, size, direction):
        pointers = c.cast(target, c.c_void_p), c.cast(source, c.c_void_p)
        self.check(self.cuda.cudaMemcpy(*pointers, c.c_size_t(size), direction))

    def place(self, call, slots):
        """The call's values, with true addresses for its pointers."""
        values, table = dict(call.values), self.tables
        by_name = {slot.name: slot for slot in slots}
        if call.in_place:
            by_name[call.in_place[1]] = by_name[call.in_place[0]]
        for operand in call.routine.operands:
            if not is_given(operand):
                continue
            key, slot = call.key(operand.address), by_name.get(operand.name)
            if slot is None:
                shift = call.evaluate(operand.alignment, 0) // 2
                shift *= call.misaligned == operand.name
                if values.get(key) == PRESENT:
                    values[key] = self.scratch + shift
                continue
            base = self.device if slot.on_device else self.host
            values[key] = base + slot.origin
            entries = [base + entry for entry in slot.entries()]
            is_lt_table = slot.element == WORDS.value("ADDRESS")
            if is_lt_table:
                entries = [self.scratch + ARENA_BYTES // 2] * slot.extent
            if operand.is_table or is_lt_table:
                packed = struct.pack(f"{len(entries)}Q", *entries)
                self.copy(table, packed, len(packed), TO_DEVICE)
                values[key], table = table, table + 1024
        return values

    def descriptor(self, call, index, values):
        parameter = call.routine.parameters[index]
        stem, initial = DESCRIPTORS[short(parameter.object)]
        arguments = [values[f"{parameter.name}.{name}"] for name in initial]
        created = self.functions.create(f"Lt{stem}Create", *arguments)
        setter = getattr(self.functions, f"Lt{stem}SetAttribute")
        status = SUCCESS
        for name, attribute in call.attributes_of(index).items():
            value = values.get(f"{parameter.name}.{name}")
            if value is not None and name not in initial:
                data = value.to_bytes(attribute.size, "little", signed=True)
                status = status or setter(created, attribute.id, data, len(data))
        return created, getattr(self.functions, f"Lt{stem}Destroy"), status

    def argument(self, call, index, values):
        parameter = call.routine.parameters[index]
        role, value = short(parameter.role), values[parameter.name]
        if role == "Object" and value:
            return self.handles[short(parameter.object)]
        if role == "Letter":
            letters = {each.value: each.letter for each in parameter.values.values}
            return letters.get(value) or ord("X")
        if role == "Scalar":
            kind = c_type(call.declaration.parameter_types[index])
            parts = [0, 0] if parameter.name in call.zeros else [1.5, 1.25]
            return kind(*parts[: 2 if issubclass(kind, c.Structure) else 1])
        return value

    def choose_algorithm(self, arguments):
        """Replaces cublasLtMatmul's `algo` with the heuristic's first choice."""
        functions, limit = self.functions, c.c_uint64(arguments[-2])
        preference = functions.create("LtMatmulPreferenceCreate")
        wanted = WORDS.types["cublasLtMatmulPreference_t"].attributes[
            "MAX_WORKSPACE_BYTES"
        ]
        functions.LtMatmulPreferenceSetAttribute(
            preference, wanted.id, c.byref(limit), 8
        )
        descriptors = [arguments[index] for index in (0, 1, 4, 6, 9, 11)]
        arguments[-4], count = c.create_string_buffer(256), c.c_int()
        status = functions.LtMatmulAlgoGetHeuristic(
            *descriptors, preference, 1, arguments[-4], c.byref(count)
        )
        functions.LtMatmulPreferenceDestroy(preference)
        return status or (SUCCESS if count.value else NOT_SUPPORTED)

    def invoke(self, call, values):
        """The status, and the bytes of a legacy function's result."""
        functions, handle = self.functions, self.handles["Handle"]
        functions.SetStream_v2(handle, None)
        functions.SetPointerMode_v2(handle, values.get("handle.POINTER_MODE", 0))
        arguments, created = [], []
        for index, parameter in enumerate(call.routine.parameters):
            if short(parameter.object) in DESCRIPTORS and values[parameter.name]:
                created.append(self.descriptor(call, index, values))
                arguments.append(created[-1][0])
            else:
                arguments.append(self.argument(call, index, values))
        function = getattr(functions, call.routine.symbol.removeprefix("cublas"))
        result = max((each[2] for each in created), default=SUCCESS)
        if created and values.get("algo"):
            result = result or self.choose_algorithm(arguments)
        result = result or function(*arguments)
        for descriptor, destroy, _ in created:
            destroy(descriptor)
        deferred = functions.GetError()
        if short(call.routine.returns) == "Status":
            return result, b""
        if isinstance(result, (int, float)):
            result = c.c_double(result)
        return deferred, bytes(result or b"")

    def status(self, call, slots, image):
        """Runs a call on whatever the GPU holds, unless that could be pivots."""
        c.memmove(self.host, image, len(image))
        if any(slot.on_device and slot.element in INTEGERS for slot in slots):
            self.copy(self.device, image, len(image), TO_DEVICE)
        status, _ = self.invoke(call, self.place(call, slots))
        self.wait()
        return status

    def wait(self):
        self.check(self.cuda.cudaDeviceSynchronize())
        self.cuda.cudaGetLastError()

    def run(self, call, slots, image):
        c.memmove(self.host, image, len(image))
        self.copy(self.device, image, len(image), TO_DEVICE)
        status, returned = self.invoke(call, self.place(call, slots))
        self.wait()
        fetched = c.create_string_buffer(len(image))
        self.copy(fetched, self.device, len(image), TO_HOST)
        parts = (
            c.string_at(
                (c.addressof(fetched) if slot.on_device else self.host) + slot.start,
                slot.end - slot.start,
            )
            for slot in slots
        )
        return Outcome(status, b"".join(parts), returned)
