"""`old_systems.py FILE...` passes if each program or library loads on RHEL 8.

That has glibc 2.28 and the libstdc++ of GCC 8, and a GPU node has nothing of LLVM.
"""

import re
import subprocess
import sys

NEWEST = {
    "GLIBC": (2, 28),
    "GLIBCXX": (3, 4, 25),
    "CXXABI": (1, 3, 11),
    "GCC": (7, 0, 0),
}
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so|ld-linux")


def too_new(path: str) -> list[str]:
    listing = subprocess.check_output(
        ["llvm-readelf", "--dynamic", "--version-info", path], text=True
    )
    libraries = re.findall(r"\(NEEDED\).*\[(.*)\]", listing)
    found = [name for name in libraries if not SYSTEM_LIBRARY.match(name)]
    for family, version in re.findall(r"Name: ([A-Z]+)_(\S+)\s+Flags", listing):
        numbers = tuple(int(part) for part in re.findall(r"\d+", version))
        if not numbers or numbers > NEWEST.get(family, ()):
            found.append(f"{family}_{version}")
    return found


if __name__ == "__main__":
    needs = [f"{path} needs {each}" for path in sys.argv[1:] for each in too_new(path)]
    sys.exit("\n".join(needs) or None)
