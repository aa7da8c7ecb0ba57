"""property.py FOLDER SEED COUNT: holds the analyser against runs of a model.

Its findings must be true with smaller limits too.
"""

import random
import sys
from pathlib import Path

from linter import lint, shrunk_limits
from programs import PRELUDE, Generator

WRONG_SIDE = {"host-pointer", "pointer-mode"}


def untrue(result, group):
    for finding in result["findings"]:
        text, faults = group[finding["line"] - PRELUDE.count("\n") - 1]
        if finding["check"].removeprefix("cublas-") not in faults:
            yield f"no run shows: {finding['message']}\n{text}"


def main(folder, seed, count):
    source = random.Random(seed)
    programs = [Generator(source, n % 3 == 0).program(f"f{n}") for n in range(count)]
    reached = [each for each in programs if each[1] is not None]
    groups = {
        "wrong": [each for each in reached if each[1] & WRONG_SIDE],
        "right": [each for each in reached if not each[1] & WRONG_SIDE],
    }
    errors, found, proved = [], 0, {}
    for name, group in groups.items():
        path = folder / f"{name}.c"
        path.write_text(PRELUDE + "".join(text + "\n" for text, _ in group))
        result = lint(path)
        assert not result["gaps"], result["gaps"]
        proved[name] = result["statistics"]["right"]
        found += len({finding["line"] for finding in result["findings"]})
        errors += untrue(result, group)
        limits = shrunk_limits(source)
        source.shuffle(limits)
        for flags in (limits[start::4] for start in range(4)):
            wrong = untrue(lint(*flags, path), group)
            errors += [f"{error}\nwith {' '.join(flags)}" for error in wrong]
    if proved["wrong"]:
        errors.append(f"{proved['wrong']} arguments in wrong.c were proved right")
    faulty = sum(bool(faults) for _, faults in reached)
    print(
        f"found {found} of {faulty}; proved {proved['right']} of {len(groups['right'])}"
    )
    # An analyser that decides nothing would pass the rest.
    if found < 0.7 * faulty or proved["right"] < 0.7 * len(groups["right"]):
        errors.append("too little was decided")
    sys.exit("\n\n".join(errors) or None)


main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
