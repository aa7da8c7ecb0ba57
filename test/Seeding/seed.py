"""Seeds faults into a copy of a project, one at a time, and reports recall by kind.

Sites are picked from the text alone, whether or not the linter reads that code or
can decide anything there. A fault is found if the linter then gives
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
from functools import cached_property
from pathlib import Path

from faults import KINDS, Change, Kind
from project import HEADERS, Headers, copy_project, count_errors, programs
from source import Source
from uses import Uses, read_routines

Finding = tuple[str, int, str]


@dataclass
class Fault:
    kind: Kind
    change: Change

    @property
    def source(self) -> Source:
        return self.change[0][0].source

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def line(self) -> int:
        return self.change[0][0].line

    def text(self) -> str:
        text = self.source.text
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


def find_faults(sources: list[Source], toolkit: Path) -> list[Fault]:
    """Each site once, however many programs have it."""
    routines = read_routines(toolkit)
    headers = Headers(sources)
    faults: dict[object, Fault] = {}
    for program in programs(sources):
        uses = Uses(program, headers, routines)
        for kind in KINDS:
            for change in kind.sites(uses):
                faults.setdefault(tuple(change), Fault(kind, change))
    return sorted(faults.values(), key=lambda fault: (fault.path, fault.line))


class Judge:
    def __init__(self, args: argparse.Namespace, copy: Path, sources: list[Source]):
        self.linter = [
            *shlex.split(args.linter),
            "--format=json",
            f"--cache-dir={copy.parent / 'cache'}",
            f"--cuda-path={args.cuda_path}",
            *(f"--extra-arg={flag}" for flag in args.extra_arg),
            str(copy),
        ]
        folders = {s.path.parent for s in sources if s.path.suffix in HEADERS}
        self.clang = [
            args.clang,
            *args.extra_arg,
            *(f"-isystem{args.cuda_path}/include/{part}" for part in ("", "cccl")),
            *(f"-idirafter{folder}" for folder in sorted(folders | {copy})),
        ]

    def lint(self) -> set[Finding] | None:
        """None if the linter crashed or hung."""
        try:
            run = subprocess.run(
                self.linter, capture_output=True, timeout=900, check=False
            )
            findings = json.loads(run.stdout)["findings"]
        except (subprocess.TimeoutExpired, json.JSONDecodeError):
            return None
        return {(found["file"], found["line"], found["check"]) for found in findings}

    @cached_property
    def findings_before(self) -> set[Finding]:
        findings = self.lint()
        if findings is None:
            sys.exit("error: the linter gives no result for the unchanged project")
        return findings

    def compiles(self, fault: Fault) -> bool:
        with fault.applied():
            errors = count_errors(fault.source, self.clang)
        return not errors or errors <= count_errors(fault.source, self.clang)

    def verdict(self, fault: Fault) -> str:
        if fault.kind.may_not_compile and not self.compiles(fault):
            return "invalid"
        before = self.findings_before
        with fault.applied():
            after = self.lint()
        if after is None:
            return "failed"
        new = {check for _, _, check in after - before}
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
    add("project", type=Path, help="its top folder, with or without a database in it")
    add("--extra-arg", action="append", default=[], help="a flag for every file")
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
    if not args.project.is_dir():
        parser.error(f"{args.project} is not a folder")
    if args.limit is not None and args.limit < 1:
        parser.error("--limit must be at least 1")
    args.cuda_path = args.cuda_path.resolve()
    return args


def measure(args: argparse.Namespace, work: Path) -> None:
    copy = work / "project"
    sources = copy_project(args.project.resolve(), copy)
    faults = find_faults(sources, args.cuda_path)
    if not faults:
        sys.exit(f"error: no site for a fault in {args.project}")

    judge = Judge(args, copy, sources)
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
