"""Holds the includes of each folder in lib against the `Uses:` line of its README."""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r'^#include "([^"]+)"', re.M)
USES = re.compile(r"^Uses:(.*?)(?:\n\n|\Z)", re.M | re.S)


def lies_in(header: str, allowed: str) -> bool:
    return header == allowed or header.startswith(allowed.rstrip("/") + "/")


def complaints(lib: Path) -> list[str]:
    found = []
    sources = sorted(file for file in lib.rglob("*") if file.suffix in (".h", ".cpp"))
    # The linted code includes these, and the product does not.
    sources = [file for file in sources if "include" not in file.relative_to(lib).parts]
    for folder in sorted({file.parent for file in sources}):
        room = folder.relative_to(lib)
        readme = folder / "README.md"
        uses = USES.search(readme.read_text()) if readme.exists() else None
        if not uses:
            found.append(f"{room} has no README.md with a 'Uses:' line")
            continue
        allowed = re.findall(r"`([^`]+)`", uses[1])
        for file in (file for file in sources if file.parent == folder):
            for header in INCLUDE.findall(file.read_text()):
                is_own = Path(header).parent in (room, Path())
                if not is_own and not any(lies_in(header, each) for each in allowed):
                    found.append(f"{room}/{file.name} may not include {header}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(complaints(Path(sys.argv[1]))) or 0)
