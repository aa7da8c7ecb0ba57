"""Prints docs/checks.md, with its table made anew from the pages: `list_checks.py DOCS`."""

import sys
from pathlib import Path


def row(page: Path) -> str:
    summary = " ".join(page.read_text(encoding="utf-8").split("\n\n")[1].split())
    return f"| [cublas-{page.stem}](checks/{page.name}) | {summary} |\n"


def main() -> None:
    docs = Path(sys.argv[1])
    lines = (docs / "checks.md").read_text(encoding="utf-8").splitlines(keepends=True)
    rows = [at for at, line in enumerate(lines) if line.startswith("| [cublas-")]
    lines[rows[0] : rows[-1] + 1] = map(row, sorted(docs.glob("checks/*.md")))
    sys.stdout.write("".join(lines))


if __name__ == "__main__":
    main()
