#!/usr/bin/env python3
"""Lints a folder of checkouts, and shows what changed between two builds.

docs/field.md says how to use it.
"""

from __future__ import annotations

import argparse
import csv
import random
import shlex
import shutil
import sys
from collections import Counter
from pathlib import Path

from linting import lint
from results import BadInput, Finding, Result, read_result, read_results

LABEL_COLUMNS = {"repository", "place", "check", "label"}


def run(args: argparse.Namespace) -> bool:
    program, *flags = shlex.split(args.linter) or [""]
    if not (found := shutil.which(program)):
        raise BadInput(f"cannot run '{program}'")
    command = [str(Path(found).absolute()), *flags]
    checkouts = sorted(
        path
        for path in args.checkouts.iterdir()
        if path.is_dir()
        and not path.name.startswith(".")
        and path.resolve() != args.results.resolve()
        and any(map(path.match, args.only or ["*"]))
    )
    if not checkouts:
        raise BadInput(f"no checkout to lint in {args.checkouts}")
    args.results.mkdir(parents=True, exist_ok=True)
    # Only our own files may be replaced.
    for path in args.results.glob("*.json"):
        read_result(path)
    all_reported = True
    for checkout in checkouts:
        result = lint(command, checkout, args.time_limit)
        result.save(args.results)
        print(f"{checkout.name}: {describe(result)}", flush=True)
        all_reported &= bool(result.report)
    return all_reported


def describe(result: Result) -> str:
    if not result.report:
        return result.outcome
    figures = ", ".join(f"{name} {count}" for name, count in result.figures.items())
    return f"exit {result.outcome}, {figures}"


def print_totals(title: str, results: list[Result]) -> None:
    totals: Counter[str] = Counter()
    for result in results:
        totals.update(result.figures)
    outcomes = Counter(result.outcome for result in results)
    print(f"{title}: {len(results)} checkouts;", end=" ")
    print(", ".join(f"{count} x {name}" for name, count in sorted(outcomes.items())))
    print("  " + ", ".join(f"{name} {count}" for name, count in totals.items()))
    for part, whole in (("analysed", "calls"), ("decided", "pointers")):
        if totals[whole]:
            print(f"  {totals[part] / totals[whole]:.1%} of the {whole} {part}")


def summary(args: argparse.Namespace) -> bool:
    results = list(read_results(args.results).values())
    for result in results:
        print(f"{result.checkout}: {describe(result)}")
    print_totals("all", results)
    return True


def difference(these: Result, those: Result) -> list[Finding]:
    """The findings that `those` lacks. A reworded finding is still the same one."""
    others = {(each.place, each.column, each.check) for each in those.findings}
    return [f for f in these.findings if (f.place, f.column, f.check) not in others]


def diff(args: argparse.Namespace) -> bool:
    old, new = read_results(args.old), read_results(args.new)
    changes = [f"{name}: only in {args.old}" for name in sorted(old.keys() - new)]
    changes += [f"{name}: only in {args.new}" for name in sorted(new.keys() - old)]
    compared = []
    for name in sorted(old.keys() & new):
        before, after = old[name], new[name]
        if describe(before) != describe(after):
            changes.append(f"{name}: {describe(before)} -> {describe(after)}")
        # A run that gave no report did not lose or gain findings.
        if before.report and after.report:
            compared.append(name)
            changes += [f"- {finding}" for finding in difference(before, after)]
            changes += [f"+ {finding}" for finding in difference(after, before)]
    print("\n".join(changes) or "no change")
    print_totals("old", [old[name] for name in compared])
    print_totals("new", [new[name] for name in compared])
    return not changes


def read_labels(path: Path) -> dict[tuple[str, str, str], bool]:
    """Whether each finding is true, by checkout, place and check."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        if LABEL_COLUMNS.difference(rows.fieldnames or []):
            raise BadInput(f"{path} needs the columns {sorted(LABEL_COLUMNS)}")
        labels = {}
        for row in rows:
            if row["label"] not in ("true", "false"):
                raise BadInput(f"{path}:{rows.line_num}: a label is true or false")
            checkout = row["repository"].replace("/", "+")
            labels[checkout, row["place"], row["check"]] = row["label"] == "true"
    return labels


def review(args: argparse.Namespace) -> bool:
    results, labels = read_results(args.results), read_labels(args.labels)
    findings = [finding for each in results.values() for finding in each.findings]
    keys = {each: (each.checkout, each.place, each.check) for each in findings}
    unread = [finding for finding in findings if keys[finding] not in labels]
    problems = [f"false: {f}" for f in findings if labels.get(keys[f]) is False]
    problems += [f"unlabelled: {f}" for f in unread if f.severity == "error"]
    problems += [
        f"lost: {checkout}/{place} [{check}]"
        for checkout, place, check in sorted(labels.keys() - set(keys.values()))
        if labels[checkout, place, check] and checkout in results
    ]
    print("\n".join(problems) or "the findings agree with the labels")
    others = [finding for finding in unread if finding.severity != "error"]
    count = min(args.sample, len(others))
    for finding in sorted(random.Random(args.seed).sample(others, count)):
        print(f"sampled: {finding}")
    return not problems


def natural(text: str) -> int:
    if int(text) < 0:
        raise ValueError
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("run", help="lint each checkout, and keep the result")
    command.set_defaults(action=run)
    add = command.add_argument
    add("checkouts", type=Path, help="a folder with one folder for each checkout")
    add("results", type=Path, help="the folder to write to")
    add("--linter", default="cublas-lint", help="the command, with any flags")
    add("--only", action="append", metavar="GLOB", help="only checkouts of this name")
    add("--time-limit", type=natural, default=600, metavar="SECONDS", help="for each")

    command = commands.add_parser("summary", help="print the figures of a run")
    command.set_defaults(action=summary)
    command.add_argument("results", type=Path)

    command = commands.add_parser("diff", help="print what changed between two runs")
    command.set_defaults(action=diff)
    command.add_argument("old", type=Path)
    command.add_argument("new", type=Path)

    command = commands.add_parser("review", help="hold a run against labelled findings")
    command.set_defaults(action=review)
    add = command.add_argument
    add("results", type=Path)
    add("labels", type=Path, help="tab-separated: repository, place, check, label")
    add("--sample", type=natural, default=0, help="also draw findings below error")
    add("--seed", type=int, default=0, help="for that draw")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    try:
        return 0 if args.action(args) else 1
    except (BadInput, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
