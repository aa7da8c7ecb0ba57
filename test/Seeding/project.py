"""A scratch copy of a project, and the programs that its text suggests."""

from __future__ import annotations

import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from source import Source

UNITS = {".c", ".cc", ".cpp", ".cxx", ".cu"}
HEADERS = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"}
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include\s*["<]([^">]+)', re.M)
# Larger files that are not source are data.
LARGEST_OTHER_FILE = 1 << 20


def copy_project(root: Path, copy: Path) -> list[Source]:
    """Copies a project, with the paths in any compile database pointing to the copy."""
    sources = []
    for original in sorted(root.rglob("*")):
        name = original.relative_to(root)
        is_source = name.suffix in UNITS | HEADERS
        is_database = name.suffix == ".rsp" or name.name == "compile_commands.json"
        if not original.is_file() or ".git" in name.parts:
            continue
        if original.stat().st_size > LARGEST_OTHER_FILE and not (
            is_source or is_database
        ):
            continue
        content = original.read_bytes()
        if is_database:
            content = content.replace(os.fsencode(root), os.fsencode(copy))
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(content)
        if is_source:
            sources.append(Source(copy / name))
    return sources


def programs(sources: list[Source]) -> list[list[Source]]:
    """Each main with the files that it includes or calls into; then all but the mains."""
    mains = [s for s in sources if any(f.name == "main" for f in s.functions)]
    library = [source for source in sources if source not in mains]
    providers = defaultdict(list)
    for source in library:
        providers[source.path.name].append(source)
        if source.path.suffix in UNITS:
            for function in source.functions:
                providers[function.name].append(source)

    found = []
    for main in mains:
        program = [main]
        for source in program:
            own = {function.name for function in source.functions}
            names = set(re.findall(r"\w+", source.code)) - own
            names.update(Path(name).name for name in INCLUDE.findall(source.text))
            for name in sorted(names):
                program += [each for each in providers[name] if each not in program]
        found.append(program)
    return [*found, library]


def count_errors(source: Source, clang: list[str]) -> int:
    """How often Clang rejects the file; `clang` is the program and its flags."""
    language = ["-xc"] if source.path.suffix == ".c" else ["-xc++"]
    if source.path.suffix in (".cu", ".cuh"):
        # Clang does not accept a folder of headers as a CUDA installation.
        language = ["-xcuda", "--cuda-host-only", "-nocudalib", "-nocudainc"]
        language += ["-Xclang", "-target-sdk-version=12.0"]
        language += ["-include", "__clang_cuda_runtime_wrapper.h"]
    command = [
        *clang,
        "-w",
        "-fsyntax-only",
        "-ferror-limit=0",
        *language,
        str(source.path),
    ]
    run = subprocess.run(command, capture_output=True, errors="replace", check=False)
    return run.stderr.count(" error: ")
