"""Seeds faults into a copy of a project, one at a time, and reports recall by kind.

Sites are picked from the text alone. A fault is found if the linter then gives
a finding of the matching check that it did not give before.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from faults import KINDS, Change, Kind
from project import Unit, copy_project, programs, read_sources, write_database
from uses import Uses, read_routines

Finding = tuple[str, int, str]


@dataclass
class Fault:
    kind: Kind
    change: Change
    program: list[Unit]

    @property
    def path(self) -> Path:
        return self.change[0][0].source.path

    @property
    def line(self) -> int:
        return self.change[0][0].line

    def text(self) -> str:
        text = self.change[0][0].source.text
        for span, new in sorted(self.change, key=lambda edit: -edit[0].start):
            lost_lines = span.text.count("\n") - new.count("\n")
            text = text[: span.start] + new + "\n" * lost_lines + text[span.end :]
        return text

    @contextmanager
    def applied(self) -> Iterator[None]:
        original = self.path.read_bytes()
        self.path.write_bytes(self.text().encode("latin-1"))
        try:
            yield
        finally:
            self.path.write_bytes(original)


def find_faults(units: list[Unit], args: argparse.Namespace) -> list[Fault]:
    """Each site once, in the first program that has it."""
    routines = read_routines(args.cuda_path)
    faults: dict[object, Fault] = {}
    for program in programs(units):
        functions = dict.fromkeys(f for unit in program for f in unit.functions)
        uses = Uses(list(functions), routines)
        for kind in KINDS:
            for change in kind.sites(uses):
                key = tuple((s.source.path, s.start, new) for s, new in change)
                faults.setdefault(key, Fault(kind, change, program))
    return sorted(faults.values(), key=lambda fault: (fault.path, fault.line))


class Judge:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args = args
        self.work = work
        self.findings_before: dict[tuple[Unit, ...], set[Finding]] = {}
        self.errors_before: dict[Unit, int] = {}

    def lint(self, program: list[Unit]) -> set[Finding] | None:
        """None if the linter crashed or hung."""
        write_database(program, self.work)
        command = [
            *shlex.split(self.args.linter),
            *("-p", str(self.work), "--format=json"),
            f"--cache-dir={self.work / 'cache'}",
            f"--cuda-path={self.args.cuda_path}",
        ]
        try:
            run = subprocess.run(command, capture_output=True, timeout=900, check=False)
            findings = json.loads(run.stdout)["findings"]
        except (subprocess.TimeoutExpired, json.JSONDecodeError):
            return None
        return {(found["file"], found["line"], found["check"]) for found in findings}

    def errors(self, unit: Unit) -> int:
        options = "-fsyntax-only", "-ferror-limit=0"
        _, messages = unit.clang(self.args.cuda_path, self.args.clang, *options)
        return messages.count(" error: ")

    def compiles(self, fault: Fault) -> bool:
        source = fault.change[0][0].source
        unit = next(unit for unit in fault.program if source in unit.sources)
        with fault.applied():
            errors = self.errors(unit)
        if errors and unit not in self.errors_before:
            self.errors_before[unit] = self.errors(unit)
        return not errors or errors <= self.errors_before[unit]

    def verdict(self, fault: Fault) -> str:
        if fault.kind.may_not_compile and not self.compiles(fault):
            return "invalid"
        program = tuple(fault.program)
        if program not in self.findings_before:
            before = self.lint(fault.program)
            if before is None:
                sys.exit(f"error: the linter gives no result for {program[0].file}")
            self.findings_before[program] = before
        with fault.applied():
            after = self.lint(fault.program)
        if after is None:
            return "failed"
        new = {check for _, _, check in after - self.findings_before[program]}
        wanted = {f"cublas-{check}" for check in fault.kind.checks}
        return "found" if new & wanted else "missed"


def print_recall(sites: Counter[str], verdicts: dict[str, Counter[str]]) -> None:
    rows = [(kind, sites[kind], counts) for kind, counts in verdicts.items()]
    rows.append(("all", sum(sites.values()), sum(verdicts.values(), Counter())))
    print(f"{'kind':<20}{'sites':>7}{'seeded':>8}{'found':>7}{'recall':>8}")
    recalls = {}
    for kind, count, counts in rows:
        seeded = sum(counts.values()) - counts["invalid"]
        if seeded:
            recalls[kind] = counts["found"] / seeded
        recall = f"{recalls[kind]:.0%}" if seeded else "-"
        print(f"{kind:<20}{count:>7}{seeded:>8}{counts['found']:>7}{recall:>8}")
    # --limit takes as many faults of a rare kind as of a common one.
    if kinds := [kind for kind in verdicts if kind in recalls]:
        estimate = sum(recalls[kind] * sites[kind] for kind in kinds)
        total = sum(sites[kind] for kind in kinds)
        print(f"weighted by sites: {estimate / total:.0%}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("database", type=Path, help="compile_commands.json, or its folder")
    add("--linter", default="cublas-lint", help="the command to judge")
    add("--clang", default=shutil.which("clang-22") or "clang")
    add(
        "--cuda-path",
        type=Path,
        default=os.environ.get("CUDA_PATH", "/usr/local/cuda"),
    )
    add("--kind", action="append", choices=[kind.name for kind in KINDS])
    add("--limit", type=int, help="seed at most this many random sites of each kind")
    add("--seed", type=int, default=0, help="for the choice that --limit makes")
    add("--list", action="store_true", help="print the changes and lint nothing")
    args = parser.parse_args()
    if args.database.is_dir():
        args.database /= "compile_commands.json"
    if args.limit is not None and args.limit < 1:
        parser.error("--limit must be at least 1")
    args.cuda_path = args.cuda_path.resolve()
    return args


def measure(args: argparse.Namespace, work: Path) -> None:
    copy = work / "project"
    try:
        units = copy_project(args.database.absolute(), copy)
    except (ValueError, KeyError, TypeError) as error:
        sys.exit(f"error: {args.database} is not a compile database: {error}")
    read_sources(units, copy, args.cuda_path, args.clang)
    faults = find_faults(units, args)
    if not faults:
        sys.exit(f"error: no site for a fault in the files of {args.database}")

    judge = Judge(args, work)
    sites: Counter[str] = Counter()
    verdicts: dict[str, Counter[str]] = {}
    for kind in args.kind or [kind.name for kind in KINDS]:
        chosen = [fault for fault in faults if fault.kind.name == kind]
        sites[kind], verdicts[kind] = len(chosen), Counter()
        if args.limit and len(chosen) > args.limit:
            indices = random.Random(args.seed).sample(range(len(chosen)), args.limit)
            chosen = [chosen[index] for index in sorted(indices)]
        for fault in chosen:
            verdict = "site" if args.list else judge.verdict(fault)
            verdicts[kind][verdict] += 1
            changed = " ".join(fault.text().split("\n")[fault.line - 1].split())
            place = f"{fault.path.relative_to(copy)}:{fault.line}"
            print(f"{verdict} {kind} {place}: {changed}", flush=True)
    if not args.list:
        print_recall(sites, verdicts)


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as work:
        try:
            measure(args, Path(work).resolve())
        except OSError as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
