"""`expect.py SOURCE ARGUMENTS...` runs cublas-confirm and holds it against SOURCE.

A comment `// fault: CHECK: PATTERN` expects that fault at its line, or, on a line
of its own, at the next line of code. In Python it starts with `#`. Any other fault fails the test, as does a
program that fails or is not intercepted.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

LABEL = re.compile(r"(?://|#) fault: ([\w-]+): (.*)")


def expectations(source: Path) -> list[tuple[int, str, str]]:
    wanted, waiting = [], []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if label := LABEL.search(line):
            waiting.append((f"cublas-{label[1]}", label[2]))
        if not line.lstrip().startswith(("//", "#")):
            wanted += [(number, *each) for each in waiting]
            waiting = []
    return wanted


def main() -> int:
    source = Path(sys.argv[1])
    command = ["cublas-confirm", "--format=json", *sys.argv[2:]]
    run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    report = json.loads(run.stdout)
    wanted = expectations(source)
    errors = report["problems"]
    if run.returncode != bool(wanted):
        errors.append(f"cublas-confirm exited with {run.returncode}")
    for fault in report["faults"]:
        place = (Path(fault["file"]).name, fault["line"], fault["check"])
        for line, check, pattern in wanted:
            if place == (source.name, line, check) and re.search(
                pattern, fault["message"]
            ):
                wanted.remove((line, check, pattern))
                break
        else:
            errors.append(f"unexpected: {place}: {fault['message']}")
    errors += [f"missing: {each}" for each in wanted]
    print("\n".join(errors))
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
