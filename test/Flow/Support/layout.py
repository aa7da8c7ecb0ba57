"""Writes scripts as one C++ project of several files, with some of it hidden.

Each script is a namespace, and takes one line of each file that it has code in.
"""

import re
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from actions import VARIABLES
from scripts import CONDITIONS, CONDITIONS_IN_A_PROGRAM

HEADER, MAIN, HELPERS = "app/project.h", "app/main.cpp", "app/helpers.cpp"
CPU_BUILD, BROKEN = "app/cpu.cpp", "app/broken.cpp"
MOVED, RENAMED = "vendor/gpu/src/backend.cpp", "app/backend.cpp.txt"
DROPPED = None

# The file that gets a helper's definition, and whether cpu.cpp has another.
HELPER_HIDINGS = {
    "dropped-file": (DROPPED, False),
    "renamed-file": (RENAMED, False),
    "moved-file": (MOVED, False),
    "broken-file": (BROKEN, False),
    "second-definition": (HELPERS, True),
    "second-definition-nearer": (MOVED, True),
    "second-definition-compiles": (BROKEN, True),
}
STEP_HIDINGS = [
    *HELPER_HIDINGS,
    "no-body",
    "compile-error",
    "undeclared-call",
    "pragma",
]
# Where a condition is read from; {0} is its text and {1} its number.
TEST_HIDINGS = {
    "const-function": "sameConst({0})",
    "pure-function": "samePure({0})",
    "unknown-function": "same({0})",
    "field": "options.on{1}",
    "array": "flags[{1}]",
    "heap-array": "onHeap[{1}]",
    "unknown-index": "flags[offset + {1}]",
}
HIDINGS = STEP_HIDINGS + list(TEST_HIDINGS)


def hide(script, hiding, random):
    """Applies one way of hiding to about a third of the places that it fits."""

    def hide_in(step):
        if hiding in TEST_HIDINGS:
            guard = [
                replace(test, hiding=hiding) if random.random() < 0.6 else test
                for test in step.guard
            ]
            return replace(step, guard=tuple(guard))
        if random.random() > 0.3 or not step.action.hideable:
            return step
        needs_helper = hiding in HELPER_HIDINGS or hiding == "no-body"
        place = "helper" if needs_helper and step.place == "inline" else step.place
        return replace(step, hiding=hiding, place=place)

    return replace(script, steps=tuple(map(hide_in, script.steps)))


def hidings_in(script):
    parts = [part for step in script.steps for part in (step, *step.guard)]
    return sorted({part.hiding for part in parts} - {""})


def variables_in(text):
    return [name for name in VARIABLES if re.search(rf"\b{name}\b", text)]


def hidden_text(step):
    text, names = step.action.text, ", ".join(variables_in(step.action.text))
    if step.hiding == "compile-error":
        return f"undeclared_type broken; {text}"
    if (
        step.hiding == "undeclared-call"
        or HELPER_HIDINGS.get(step.hiding, [0])[0] == BROKEN
    ):
        return f"from_missing_header({names});"
    if step.hiding == "pragma":
        # A pragma may move data or wait in a step's place, but not assign or exit.
        kept = text if step.action.assigns or "exit" in text else ""
        return f'_Pragma("vendor does({names})") {{ {kept} }}'
    return text


class Writer:
    """Collects one script's code, by file."""

    def __init__(self, script):
        self.script = script
        self.code = defaultdict(list)
        self.methods = []
        self.write()

    def spelled(self, condition, spelling):
        spellings = CONDITIONS[self.script.conditions[condition]][1]
        return spellings[spelling % len(spellings)]

    def test(self, test):
        text = self.spelled(test.condition, test.spelling)
        text = TEST_HIDINGS.get(test.hiding, "({0})").format(text, test.condition)
        return text if test.outcome else "!" + text

    def flags(self, body):
        """Stores the conditions in the places that `body` reads them from."""
        first = [self.spelled(each, 0) for each in range(CONDITIONS_IN_A_PROGRAM)]

        def store(target):
            return " ".join(
                f"{target.format(i)} = {text};" for i, text in enumerate(first)
            )

        places = {
            "options.": f"struct {{ bool on0, on1, on2; }} options; {store('options.on{}')}",
            "flags[": f"bool flags[8] = {{}}; {store('flags[{}]')}",
            "offset": f"const int offset = 3 + (rand() & 1); {store('flags[offset + {}]')}",
            "onHeap": f"bool *onHeap = new bool[3]; {store('onHeap[{}]')}",
        }
        return [text for use, text in places.items() if use in body]

    def helper(self, step, name):
        """Declares and defines a function for the step, and gives the call."""
        action, storage = step.action, self.script.storage
        used = variables_in(action.text)
        result, scope, body, call = "void", "", "{}", "{}"
        if step.place == "factory" and len(action.assigns) == 1:
            (made,) = action.assigns
            used.remove(made)
            result, call = VARIABLES[made], f"{made} = {{}}"
            body = f"{result} {made}{{{{}}}}; {{}} return {made};"
        elif storage != "locals":
            used, scope = [], "Job::" if storage == "class" else ""
        parameters = ", ".join(
            f"{VARIABLES[each]} {'&' * (each in action.assigns)}{each}" for each in used
        )
        declarations = self.methods if scope else self.code[HEADER]
        declarations.append(f"{result} {name}({parameters});")
        head = f"{result} {scope}{name}({parameters})"
        file, has_twin = HELPER_HIDINGS.get(step.hiding, (HELPERS, False))
        if step.hiding != "no-body":
            self.code[file].append(f"{head} {{ {body.format(hidden_text(step))} }}")
        if has_twin:
            self.code[CPU_BUILD].append(f"{head} {{ {body.format(action.on_cpu)} }}")
        return call.format(f"{name}({', '.join(used)});")

    def statement(self, step, name):
        text = hidden_text(step) if step.place == "inline" else self.helper(step, name)
        if step.turns:
            text = f"for (int turn = 0; turn < {step.turns}; ++turn) {{ {text} }}"
        if step.guard:
            text = f"if ({' && '.join(map(self.test, step.guard))}) {{ {text} }}"
        return text

    def write(self):
        script, main = self.script, self.code[MAIN]
        body = [self.statement(step, f"step{i}") for i, step in enumerate(script.steps)]
        body = [*self.flags(" ".join(body)), *body]
        used = variables_in(" ".join(step.action.text for step in script.steps))
        variables = " ".join(f"{VARIABLES[name]} {name}{{}};" for name in used)
        if script.storage == "class":
            members = " ".join([variables, *self.methods, "void run(int a, int b);"])
            self.code[HEADER].append(f"struct Job {{ {members} }};")
            main += ["void Job::run(int a, int b) {", *body, "}"]
            body = ["Job job; job.run(a, b);"]
        elif script.storage == "globals":
            self.code[HEADER] += [f"extern {VARIABLES[name]} {name};" for name in used]
            main.append(variables)
        else:
            body.insert(0, variables)
        if script.has_parameters:
            main += ["void entry(int a, int b) {", *body, "}"]
        else:
            main += ["void entry() { int a = rand() - 9, b = rand() - 9;", *body, "}"]

    def listing(self):
        files = sorted(filter(None, self.code), key=lambda file: file != HEADER)
        return "".join(f"//--- {f}\n" + "\n".join(self.code[f]) + "\n" for f in files)


def write_project(scripts, folder):
    """Script number N is on line N + 2 of each file."""
    shutil.rmtree(folder, ignore_errors=True)
    writers = list(map(Writer, scripts))
    for file in {file for writer in writers for file in writer.code} - {DROPPED}:
        path = folder / file
        header = "light.h" if file == HEADER else folder / HEADER
        lines = [f'#include "{header}"']
        for number, writer in enumerate(writers):
            lines.append(
                f"namespace p{number} {{ {' '.join(writer.code.get(file, []))} }}"
            )
        if file == BROKEN:
            lines.append('#include "generated_by_the_build.h"')
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n")
    shutil.copy(Path(__file__).with_name("light.h"), (folder / HEADER).parent)


def script_of(finding):
    return finding["line"] - 2
