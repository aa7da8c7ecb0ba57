"""Runs the linter for the property tests, with its limits as they are or smaller."""

import json
import re
import subprocess
import sys
from pathlib import Path

LIMITS = Path(__file__).resolve().parents[3] / "lib" / "IR" / "Limits.def"


def shrunk_limits(random):
    """A flag for each limit in turn, with a value far below its own."""
    limits = re.findall(r"^LIMIT\((\w+), ([\d']+)\)", LIMITS.read_text(), re.M)
    assert limits
    return [
        f"--limit={name}={int(int(value.replace(chr(39), '')) ** random.uniform(0, 0.5))}"
        for name, value in limits
    ]


def lint(*arguments):
    command = [
        "cublas-lint",
        "--no-cache",
        "-j1",
        "--format=json",
        *map(str, arguments),
    ]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if not run.stdout or "crashed (" in run.stderr:
        sys.exit(f"{' '.join(command)} failed\n{run.stderr}")
    return json.loads(run.stdout)
