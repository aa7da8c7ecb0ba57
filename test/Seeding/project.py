"""A scratch copy of a project, and the programs that its database describes."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from source import Function, Source

COPIED = re.compile(r"\.(c|cc|cpp|cxx|cu|h|hh|hpp|hxx|cuh|inc|inl|rsp|clang-tidy)$")
LINE_MARKER = re.compile(r'# (\d+) "(.*)"')


@dataclass(eq=False)
class Unit:
    """One entry of the database, and the project's files that it reads."""

    directory: Path
    file: Path
    arguments: list[str]
    sources: list[Source] = field(default_factory=list)

    @property
    def functions(self) -> list[Function]:
        return [function for source in self.sources for function in source.functions]

    def words(self) -> Iterator[str]:
        words = iter(self.arguments[1:])
        for word in words:
            if word == "--options-file" or word.startswith("@"):
                name = word[1:] if word.startswith("@") else next(words)
                yield from shlex.split((self.directory / name).read_text())
            elif word in ("-I", "-D", "-U", "-isystem"):
                yield word + next(words)
            else:
                yield word.replace("-isystem=", "-isystem")

    def clang(self, toolkit: Path, program: str, *options: str) -> tuple[str, str]:
        """Runs Clang with the flags that decide which code is compiled."""
        kept = ("-I", "-D", "-U", "-isystem", "-std=")
        flags = [word for word in self.words() if word.startswith(kept)]
        flags += [f"-isystem{toolkit}/include", f"-isystem{toolkit}/include/cccl"]
        if self.file.suffix == ".cu":
            # Clang does not accept a folder of headers as a CUDA installation.
            flags += ["--cuda-host-only", "-nocudalib", "-nocudainc"]
            flags += ["-Xclang", "-target-sdk-version=12.0"]
            flags += ["-include", "__clang_cuda_runtime_wrapper.h"]
        run = subprocess.run(
            [program, "-w", *flags, *options, str(self.file)],
            cwd=self.directory,
            capture_output=True,
            errors="replace",
            check=False,
        )
        return run.stdout, run.stderr


def copy_project(database: Path, copy: Path) -> list[Unit]:
    """Copies the sources beside and below the database's files, and rebases it."""
    entries = json.loads(database.read_text())
    files = [Path(entry["directory"], entry["file"]) for entry in entries]
    root = os.path.commonpath([database.parent, *map(os.path.normpath, files)])
    for folder, _, names in os.walk(root):
        for name in filter(COPIED.search, names):
            original = Path(folder, name)
            if not original.is_file():
                continue
            content = original.read_bytes()
            if original.suffix == ".rsp":
                content = content.replace(os.fsencode(root), os.fsencode(copy))
            target = copy / original.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)

    def rebase(text: object) -> str:
        return str(text).replace(root, str(copy))

    units = []
    for entry, file in zip(entries, files):
        words = entry.get("arguments") or shlex.split(entry["command"])
        directory = Path(rebase(entry["directory"]))
        if directory.is_relative_to(copy):
            directory.mkdir(parents=True, exist_ok=True)
        units.append(Unit(directory, Path(rebase(file)), list(map(rebase, words))))
    return units


def read_sources(units: list[Unit], copy: Path, toolkit: Path, clang: str) -> None:
    """Fills in Unit.sources, without the lines that conditionals leave out."""
    known: dict[tuple[Path, frozenset[int]], Source] = {}
    for unit in units:
        live: dict[str, set[int]] = defaultdict(set)
        name, number = "", 0
        output, messages = unit.clang(toolkit, clang, "-E", "-fdirectives-only")
        if not output:
            raise OSError(f"cannot preprocess {unit.file}: {messages}")
        for line in output.split("\n"):
            if marker := LINE_MARKER.match(line):
                number, name = int(marker[1]), marker[2]
                continue
            if line.strip():
                live[name].add(number)
            number += 1
        for name, lines in live.items():
            path = (unit.directory / name).resolve()
            if path.is_relative_to(copy) and path.is_file():
                key = (path, frozenset(lines))
                if key not in known:
                    known[key] = Source(path, lines)
                unit.sources.append(known[key])


def programs(units: list[Unit]) -> list[list[Unit]]:
    """Each main with the files whose functions it names; then all the others."""
    mains = [u for u in units if any(f.name == "main" for f in u.functions)]
    libraries = [unit for unit in units if unit not in mains]
    definers = defaultdict(list)
    for unit in libraries:
        for function in unit.functions:
            if function.body.source.path == unit.file.resolve():
                definers[function.name].append(unit)

    found = []
    for main in mains:
        program = [main]
        for unit in program:
            text = " ".join(function.body.text for function in unit.functions)
            own = {function.name for function in unit.functions}
            for name in sorted(set(re.findall(r"\w+", text)) - own):
                program += [u for u in definers[name] if u not in program]
        found.append(program)
    if any(all(unit not in program for program in found) for unit in libraries):
        found.append(libraries)
    return found


def write_database(program: list[Unit], folder: Path) -> None:
    entries = [
        {"directory": str(u.directory), "file": str(u.file), "arguments": u.arguments}
        for u in program
    ]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
