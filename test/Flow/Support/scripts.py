"""Random correct programs, as lists of guarded steps; layout.py writes them as C++.

A step is accepted only if the model allows it in every run that reaches it. Its
guard is often all that keeps it right, so the program is correct only because
the same few conditions are tested again and again.
"""

import itertools
from dataclasses import dataclass, replace
from functools import cache

import actions

# Each condition: whether it holds for the inputs, and several ways to write it.
CONDITIONS = [
    (lambda a, b: a > 1, ["a > 1", "a >= 2", "!(a < 2)"]),
    (lambda a, b: a > 0, ["a > 0", "0 < a"]),
    (lambda a, b: b == 1, ["b == 1", "!(b - 1)"]),
    (lambda a, b: b % 2 == 1, ["b & 1", "b % 2", "(b & 3) == 1 || (b & 3) == 3"]),
    (lambda a, b: a < b, ["a < b", "b > a", "b - a > 0"]),
    (lambda a, b: a != 2, ["a != 2", "abs(a - 2)"]),
]
# Wide enough for every combination of outcomes.
INPUTS = range(-4, 9)
CONDITIONS_IN_A_PROGRAM = 3


@dataclass(frozen=True)
class Test:
    condition: int
    outcome: bool
    spelling: int = 0
    hiding: str = ""


@dataclass(frozen=True)
class Step:
    action: actions.Action
    guard: tuple = ()
    # The bound of a loop around it, which is at least 1.
    turns: str = ""
    # "inline", "helper", or "factory" for a helper that returns what it assigns.
    place: str = "inline"
    hiding: str = ""

    def reaches(self, machine):
        return machine.running and all(
            machine.outcomes[test.condition] == test.outcome for test in self.guard
        )

    def is_right(self, machines):
        return all(self.action.allowed(m) for m in machines if self.reaches(m))

    def run(self, machines):
        for machine in filter(self.reaches, machines):
            self.action.apply(machine)


@dataclass(frozen=True)
class Script:
    conditions: tuple
    steps: tuple
    # Where the variables live: "locals", "class" or "globals".
    storage: str
    # Whether the inputs are parameters, or come from rand().
    has_parameters: bool

    def is_correct(self):
        machines = start(self.conditions)
        for step in self.steps:
            if not step.is_right(machines):
                return False
            step.run(machines)
        return not any(m.running and m.has_handle for m in machines)

    def with_step(self, index, *new):
        return replace(
            self, steps=(*self.steps[:index], *new, *self.steps[index + 1 :])
        )

    def simplifications(self):
        for index in range(len(self.steps)):
            yield self.with_step(index)
        for index, step in enumerate(self.steps):
            plain = tuple(Test(test.condition, test.outcome) for test in step.guard)
            for simpler in dict.fromkeys(
                [
                    replace(step, place="inline", hiding=""),
                    replace(step, turns=""),
                    replace(step, guard=step.guard[1:]),
                    replace(step, guard=plain),
                ]
            ):
                if simpler != step:
                    yield self.with_step(index, simpler)


@cache
def possible_outcomes(conditions):
    pairs = itertools.product(INPUTS, repeat=2)
    return sorted(
        {tuple(CONDITIONS[c][0](*pair) for c in conditions) for pair in pairs}
    )


def start(conditions):
    return [actions.Machine(outcomes) for outcomes in possible_outcomes(conditions)]


class Generator:
    def __init__(self, random):
        self.random = random
        self.conditions = tuple(
            sorted(random.sample(range(len(CONDITIONS)), CONDITIONS_IN_A_PROGRAM))
        )
        self.machines = start(self.conditions)
        self.steps = []

    def guard(self, length):
        chosen = self.random.sample(range(CONDITIONS_IN_A_PROGRAM), length)
        return tuple(Test(each, self.random.random() < 0.5) for each in chosen)

    def add(self, action, guard):
        random = self.random
        step = Step(
            action,
            tuple(replace(test, spelling=random.randrange(6)) for test in guard),
            random.choice(["2", "50", "1 + (a & 7)"])
            if action.repeatable and random.random() < 0.15
            else "",
            random.choice(["inline", "helper", "factory"]),
        )
        step.run(self.machines)
        self.steps.append(step)

    def add_if_right(self, action, lengths):
        """Under the first of some random guards that makes it right."""
        for length in lengths:
            step = Step(action, self.guard(length))
            if any(map(step.reaches, self.machines)) and step.is_right(self.machines):
                self.add(action, step.guard)
                return True
        return False

    def add_fault(self):
        """A call that is wrong in some run; gives up if it finds none."""
        for _ in range(20):
            step = Step(actions.random_use(self.random))
            if step.action.checked and not step.is_right(self.machines):
                self.add(step.action, ())
                return

    def script(self, faulty=False):
        random = self.random
        self.add(actions.prepare(), ())
        with_handle = self.guard(int(random.random() < 0.25))
        self.add(actions.create(), with_handle)
        for name in "xy":
            self.add(actions.random_allocation(random, name), ())
        for _ in range(random.randint(2, 4)):
            for _ in range(random.randint(1, 4)):
                lengths = [random.choice([0, 1, 1]), 1, 1, 2]
                self.add_if_right(actions.random_change(random), lengths)
            if random.random() < 0.1:
                self.add(actions.stop(), self.guard(random.choice([1, 2])))
            for _ in range(6):
                if self.add_if_right(actions.random_use(random), [0, 1, 1, 1, 1, 2, 2]):
                    break
        if faulty:
            self.add_fault()
        self.add(actions.destroy(), with_handle)
        storage = random.choice(["locals", "class", "globals"])
        return Script(
            self.conditions, tuple(self.steps), storage, random.random() < 0.3
        )
