"""Prints where docs/limits.md and lib/IR/Limits.def disagree: `limits.py DOC DEF`."""

import re
import sys
from pathlib import Path

doc, table = (Path(name).read_text() for name in sys.argv[1:])
written = {
    (name, int(value.replace(",", "")))
    for name, value in re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", doc, re.M)
}
defined = {
    (name, int(value.replace("'", "")))
    for name, value in re.findall(r"^LIMIT\((\w+), ([\d']+)\)", table, re.M)
}
assert defined
sys.exit(
    "\n".join(
        f"{name} is {value} only in the {'manual' if (name, value) in written else 'code'}"
        for name, value in sorted(written ^ defined)
    )
    or 0
)
