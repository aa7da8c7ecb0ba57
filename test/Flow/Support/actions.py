"""What a generated project can do: C++ text, and the same on a model of the GPU.

The model is stricter than CUDA, so a program that it accepts is correct.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

VARIABLES = {
    "h": "cublasHandle_t",
    **dict.fromkeys(["x", "y", "onDevice"], "float *"),
    **dict.fromkeys(["n", "ld"], "int"),
    **dict.fromkeys(["s1", "s2"], "cudaStream_t"),
    "event": "cudaEvent_t",
}
STREAMS = ["nullptr", "s1", "s2"]


@dataclass
class Buffer:
    space: str = "none"
    floats: int = 0
    written: bool = False
    # The streams that are certain to follow its queued write; empty if none is.
    followers: frozenset = frozenset()


@dataclass
class Machine:
    """One run, which is known by the outcomes of the program's conditions."""

    outcomes: tuple
    values: dict = field(default_factory=lambda: {"x": Buffer(), "y": Buffer()})
    running: bool = True
    prepared: bool = False
    has_handle: bool = False
    device_mode: bool = False
    stream: str = "nullptr"

    def can_queue(self, name, stream):
        buffer = self.values[name]
        return (
            self.prepared
            and buffer.space in ("device", "managed", "pinned")
            and (not buffer.followers or stream in buffer.followers)
        )

    def can_compute(self, name):
        buffer = self.values[name]
        return (
            self.has_handle
            and self.can_queue(name, self.stream)
            and buffer.written
            and self.values["n"] <= buffer.floats
        )

    def queue(self, names, stream):
        for name in names:
            self.values[name].written = True
            self.values[name].followers = frozenset([stream])

    def buffers(self):
        return self.values["x"], self.values["y"]


@dataclass(frozen=True)
class Action:
    text: str
    apply: Callable
    allowed: Callable = lambda m: True
    assigns: tuple = ()
    # What a build for the CPU would have in its place.
    on_cpu: str = ""
    repeatable: bool = True
    # Whether the linter has a check for each way in which it is not allowed.
    checked: bool = False
    # Whether it may be put where the linter cannot read it.
    hideable: bool = True


def prepare():
    def apply(m):
        m.prepared = True
        m.values.update(n=4, ld=8)

    text = (
        "OK(cudaStreamCreateWithFlags(&s1, cudaStreamNonBlocking)); "
        "OK(cudaStreamCreateWithFlags(&s2, cudaStreamNonBlocking)); "
        "OK(cudaEventCreate(&event)); OK(cudaMalloc((void **)&onDevice, 4)); "
        "OK(cudaMemset(onDevice, 0, 4)); OK(cudaDeviceSynchronize()); n = 4; ld = 8;"
    )
    assigns = ("s1", "s2", "event", "onDevice", "n", "ld")
    return Action(text, apply, assigns=assigns, repeatable=False)


def create():
    return Action(
        "OK(cublasCreate_v2(&h));",
        lambda m: setattr(m, "has_handle", True),
        assigns=("h",),
        repeatable=False,
    )


def destroy():
    return Action(
        "OK(cublasDestroy_v2(h));",
        lambda m: setattr(m, "has_handle", False),
        lambda m: m.has_handle,
        repeatable=False,
    )


def allocate(name, space, floats, written):
    on_host = f"{name} = (float *)calloc({floats}, 4);"
    text = {
        "host": on_host,
        "device": f"OK(cudaMalloc((void **)&{name}, {floats} * 4));",
        "managed": f"OK(cudaMallocManaged((void **)&{name}, {floats} * 4, cudaMemAttachGlobal));",
    }[space]
    if written and space != "host":
        text += (
            f" OK(cudaMemset({name}, 0, {floats} * 4)); OK(cudaDeviceSynchronize());"
        )

    def apply(m):
        m.values[name] = Buffer(space, floats, written or space == "host")

    return Action(text, apply, assigns=(name,), on_cpu=on_host)


def pin(name, floats):
    return Action(
        f"OK(cudaHostRegister({name}, {floats} * 4, 0));",
        lambda m: setattr(m.values[name], "space", "pinned"),
        lambda m: (m.values[name].space, m.values[name].floats) == ("host", floats),
        repeatable=False,
        # Unseen code is assumed not to pin its argument: see docs/limits.md.
        hideable=False,
    )


def release(name):
    return Action(
        f"OK(cudaDeviceSynchronize()); OK(cudaFree({name}));",
        lambda m: m.values.update({name: Buffer()}),
        lambda m: m.values[name].space in ("device", "managed"),
        repeatable=False,
    )


def swap():
    return Action(
        "{ float *kept = x; x = y; y = kept; }",
        lambda m: m.values.update(x=m.values["y"], y=m.values["x"]),
        assigns=("x", "y"),
        repeatable=False,
    )


def set_number(name, value):
    return Action(
        f"{name} = {value};", lambda m: m.values.update({name: value}), assigns=(name,)
    )


def set_mode(on_device):
    mode = f"CUBLAS_POINTER_MODE_{'DEVICE' if on_device else 'HOST'}"
    return Action(
        f"OK(cublasSetPointerMode_v2(h, {mode}));",
        lambda m: setattr(m, "device_mode", on_device),
        lambda m: m.has_handle,
    )


def set_stream(stream):
    return Action(
        f"OK(cublasSetStream_v2(h, {stream}));",
        lambda m: setattr(m, "stream", stream),
        lambda m: m.has_handle and m.prepared,
    )


def fill(name, floats, stream):
    return Action(
        f"OK(cudaMemsetAsync({name}, 0, {floats} * 4, {stream}));",
        lambda m: m.queue([name], stream),
        lambda m: m.can_queue(name, stream) and m.values[name].floats == floats,
    )


def wait(stream):
    """For one stream, or with None for the device."""

    def apply(m):
        for buffer in m.buffers():
            if stream is None or stream in buffer.followers:
                buffer.followers = frozenset()

    call = f"cudaStreamSynchronize({stream})" if stream else "cudaDeviceSynchronize()"
    return Action(f"OK({call});", apply, lambda m: m.prepared)


def order(first, second):
    def apply(m):
        for buffer in m.buffers():
            if first in buffer.followers:
                buffer.followers |= {second}

    text = f"OK(cudaEventRecord(event, {first})); OK(cudaStreamWaitEvent({second}, event, 0));"
    return Action(text, apply, lambda m: m.prepared)


def stop():
    return Action("exit(0);", lambda m: setattr(m, "running", False))


def with_scalar(call, on_device):
    """Declares `alpha` for one mode, or with None for whichever the handle is in."""
    choice = {
        True: "const float *alpha = onDevice;",
        False: "const float two = 2, *alpha = &two;",
        None: "cublasPointerMode_t mode; OK(cublasGetPointerMode_v2(h, &mode)); "
        "const float two = 2, *alpha = mode == CUBLAS_POINTER_MODE_HOST ? &two : onDevice;",
    }[on_device]
    return f"{{ {choice} OK({call}); }}"


def scale(name, on_device):
    return Action(
        with_scalar(f"cublasSscal_v2(h, n, alpha, {name}, 1)", on_device),
        lambda m: m.queue([name], m.stream),
        lambda m: m.can_compute(name) and on_device in (None, m.device_mode),
        checked=True,
    )


def multiply(on_device):
    call = (
        "cublasSgemv_v2(h, CUBLAS_OP_N, n, 1, alpha, x, ld, onDevice, 1, alpha, y, 1)"
    )

    def allowed(m):
        return (
            all(map(m.can_compute, "xy"))
            and m.values["ld"] >= m.values["n"]
            and on_device in (None, m.device_mode)
        )

    return Action(
        with_scalar(call, on_device), lambda m: m.queue("xy", m.stream), allowed
    )


def read(name):
    def allowed(m):
        buffer = m.values[name]
        on_host = buffer.space in ("host", "managed", "pinned")
        return on_host and buffer.written and not buffer.followers

    return Action(f"if ({name}[0] > 1) abort();", lambda m: None, allowed)


def random_allocation(random, name):
    space = random.choice(["host", "device", "managed", "managed"])
    return allocate(name, space, random.choice([4, 8]), random.random() < 0.7)


def random_change(random):
    name, floats = random.choice("xy"), random.choice([4, 8])
    first, second = random.sample(STREAMS, 2)
    return random.choice(
        [
            lambda: random_allocation(random, name),
            lambda: random_allocation(random, name),
            lambda: pin(name, floats),
            lambda: release(name),
            swap,
            lambda: set_number(random.choice(["n", "ld"]), floats),
            lambda: set_mode(random.random() < 0.6),
            lambda: set_stream(first),
            lambda: fill(name, floats, first),
            lambda: wait(random.choice([first, None])),
            lambda: order(first, second),
        ]
    )()


def random_use(random):
    name, on_device = random.choice("xy"), random.choice([True, False, False, None])
    return random.choice(
        [
            lambda: scale(name, on_device),
            lambda: scale(name, on_device),
            lambda: multiply(on_device),
            lambda: read(name),
        ]
    )()
