"""Random small C programs around one cublasSscal, and a model that runs them.

Each piece is a pair: its C text, and a function that does the same to a Machine.
"""

import itertools
from dataclasses import dataclass, field

PRELUDE = """\
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
struct Pair { float *first, *second; };
static float *device(int n) {
  float *p; cudaMalloc((void **)&p, n * sizeof *p); cudaMemset(p, 0, n * sizeof *p);
  return p;
}
static float *host(int n) { return calloc(n, sizeof(float)); }
static float *pick(int which, float *a, float *b) { if (which) return a; return b; }
static void swap(float **a, float **b) { float *kept = *a; *a = *b; *b = kept; }
static void mode(cublasHandle_t h, int onDevice) {
  if (cublasSetPointerMode(h, onDevice ? CUBLAS_POINTER_MODE_DEVICE
                                       : CUBLAS_POINTER_MODE_HOST)) abort();
}
"""
POINTERS = ["p", "q", "pair.first", "pair.second", "table[0]", "table[1]", "global"]
NUMBERS = ["j", "k"]
INPUTS = ["a", "b"]
# Wide enough for every outcome of the comparisons and loops that are generated.
INPUT_VALUES = range(-1, 10)


@dataclass
class Block:
    on_device: bool
    floats: int
    freed: bool = False


class LeaveLoop(Exception):
    pass


@dataclass
class Machine:
    """A model of the memory and the handle; no real cuBLAS is involved."""

    values: dict
    device_mode: bool = False
    reached: bool = False
    faults: set = field(default_factory=set)


class Generator:
    """The call tests one pointer, `x` or `alpha`; the other is left unknown."""

    def __init__(self, random, tests_alpha):
        self.random = random
        self.tests_alpha = tests_alpha

    def number(self, depth):
        name = self.random.choice(NUMBERS + INPUTS + [f"i{d}" for d in range(depth)])
        return name, lambda m: m.values[name]

    def condition(self, depth):
        text, get = self.number(depth)
        limit = self.random.randrange(3)
        return self.random.choice(
            [
                (f"{text} == {limit}", lambda m: get(m) == limit),
                (f"{text} != {limit}", lambda m: get(m) != limit),
                (f"{text} > {limit}", lambda m: get(m) > limit),
                (f"!({text} >= {limit})", lambda m: get(m) < limit),
            ]
        )

    def allocation(self, host_share):
        on_device = self.random.random() > host_share
        floats = self.random.choice([4, 8, 8])
        text = f"{'device' if on_device else 'host'}({floats})"
        return text, lambda m: (Block(on_device, floats), 0)

    def pointer(self, depth):
        first, second = self.random.sample(POINTERS, 2)
        test, holds = self.condition(depth)

        def chosen(m):
            return m.values[first if holds(m) else second]

        def shifted(m):
            block, offset = m.values[first]
            return block, offset + 1

        return self.random.choice(
            [
                self.allocation(0.4),
                (first, lambda m: m.values[first]),
                (f"{first} + 1", shifted),
                (f"{test} ? {first} : {second}", chosen),
                (f"pick({test}, {first}, {second})", chosen),
                (f"table[{test}]", lambda m: m.values[f"table[{int(holds(m))}]"]),
            ]
        )

    @staticmethod
    def assignment(name, piece):
        text, get = piece
        return f"{name} = {text};", lambda m: m.values.update({name: get(m)})

    def simple(self, depth):
        first, second = self.random.sample(POINTERS, 2)
        counter = self.random.choice(NUMBERS)
        test, holds = self.condition(depth)
        source, get = self.pointer(depth)

        def swap(m):
            m.values[first], m.values[second] = m.values[second], m.values[first]

        def free(m):
            block, offset = m.values[first]
            block.freed |= offset == 0

        def store(m):
            m.values[f"table[{int(holds(m))}]"] = get(m)

        def leave(m):
            if holds(m):
                raise LeaveLoop

        choices = 3 * [self.assignment(first, (source, get))] + [
            self.assignment(counter, (test, lambda m: int(holds(m)))),
            (
                f"++{counter};",
                lambda m: m.values.update({counter: m.values[counter] + 1}),
            ),
            (f"swap(&{first}, &{second});", swap),
            (f"table[{test}] = {source};", store),
            (f"mode(h, {test});", lambda m: setattr(m, "device_mode", holds(m)))
            if self.tests_alpha
            else (f"cudaFree({first});", free),
        ]
        return self.random.choice(choices + depth * [(f"if ({test}) break;", leave)])

    def call(self):
        name = self.random.choice(POINTERS)
        floats = 1 if self.tests_alpha else self.random.choice([2, 4, 5])
        operands = f"{name}, unknown" if self.tests_alpha else f"unknown, {name}"

        def run(m):
            block, offset = m.values[name]
            m.reached = True
            if block.on_device != (m.device_mode or not self.tests_alpha):
                m.faults.add("pointer-mode" if self.tests_alpha else "host-pointer")
            if block.freed:
                m.faults.add("use-after-free")
            if offset + floats > block.floats:
                m.faults.add("buffer-overrun")

        return f"if (cublasSscal(h, {floats}, {operands}, 1)) abort();", run

    def compound(self, depth, nesting, has_call):
        if self.random.random() < 0.5:
            test, holds = self.condition(depth)
            then, run_then = self.block(depth, nesting + 1, has_call)
            other, run_other = self.block(depth, nesting + 1, False)
            return (
                f"if ({test}) {{ {then} }} else {{ {other} }}",
                lambda m: (run_then if holds(m) else run_other)(m),
            )
        bound = self.random.choice([2, 3, 50 if depth == 0 else 2, *INPUTS])
        body, run_body = self.block(depth + 1, nesting + 1, has_call)
        index = f"i{depth}"

        def loop(m):
            try:
                for turn in range(m.values.get(bound, bound)):
                    m.values[index] = turn
                    run_body(m)
            except LeaveLoop:
                pass

        return f"for (int {index} = 0; {index} < {bound}; ++{index}) {{ {body} }}", loop

    def block(self, depth, nesting, has_call):
        pieces = [
            self.compound(depth, nesting, False)
            if nesting < 2 and self.random.random() < 0.3
            else self.simple(depth)
            for _ in range(self.random.randint(1, 4 - nesting))
        ]
        if has_call:
            nests = nesting < 2 and self.random.random() < 0.4
            call = self.compound(depth, nesting, True) if nests else self.call()
            pieces.insert(self.random.randint(len(pieces) // 2, len(pieces)), call)
        return sequence(pieces)

    def program(self, name):
        """Gives one line of C, and the faults of all its runs (None: no call)."""
        share = 0.8 if self.tests_alpha else 0.15
        start = [self.assignment(each, self.allocation(share)) for each in POINTERS]
        text, run = sequence([*start, self.block(0, 0, True)])
        runs = [
            Machine({"a": a, "b": b, "j": 0, "k": 0})
            for a, b in itertools.product(INPUT_VALUES, repeat=2)
        ]
        for machine in runs:
            run(machine)
        source = (
            f"static float *{name}_global; void {name}(int a, int b, float *unknown) {{ "
            "float *p, *q, *table[2]; struct Pair pair; int j = 0, k = 0; "
            "cublasHandle_t h; if (cublasCreate(&h)) abort(); "
            f"{text.replace('global', name + '_global')} cublasDestroy(h); }}"
        )
        if not any(machine.reached for machine in runs):
            return source, None
        return source, set().union(*(machine.faults for machine in runs))


def sequence(pieces):
    def run(machine):
        for _, step in pieces:
            step(machine)

    return " ".join(text for text, _ in pieces), run
