"""Runs labelled programs on a GPU under cublas-confirm and compute-sanitizer.

A case is a program with one fault, on the lines marked `// expect: CHECK` or
`// or-here`; `-DFIXED` repairs it. One with no such mark is correct. With
--findings, FOLDER/NAME.json is what `cublas-lint --format json` said of case NAME.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LABEL = re.compile(r"// (?:expect: ([\w, -]+)|or-here)")
MODES = {"default": [], "deep": ["--deep"]}


def labels(case: Path) -> tuple[set[int], set[str]]:
    lines, checks = set(), set()
    for number, line in enumerate(case.read_text().splitlines(), 1):
        if label := LABEL.search(line):
            lines.add(number)
            checks.update(re.findall(r"[\w-]+", label[1] or ""))
    return lines, checks


def is_program(case: Path) -> bool:
    """Whether nvcc alone builds it: no part of a project, and no special flags."""
    text = case.read_text()
    in_project = any(folder.suffix == ".project" for folder in case.parents)
    return "main(" in text and "// flags:" not in text and not in_project


def build(case: Path, program: Path, *flags: str) -> bool:
    libraries = ["-lcublas", "-lcublasLt", "-lcurand", "-lcuda"]
    command = [
        "nvcc",
        "-g",
        "-w",
        "-arch=native",
        *flags,
        str(case),
        "-o",
        str(program),
    ]
    return not subprocess.run([*command, *libraries], check=False).returncode


def confirm(tool: str, program: Path, flags: list[str]) -> dict:
    command = ["timeout", "60", tool, "--format=json", *flags, "--", str(program)]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def sanitizer_objects(program: Path) -> bool:
    command = ["timeout", "60", "compute-sanitizer", str(program)]
    output = subprocess.run(command, capture_output=True, check=False).stdout
    return bool(re.search(rb"ERROR SUMMARY: [1-9]", output))


def judge(
    case: Path, options: argparse.Namespace, folder: Path
) -> tuple[list[str], dict]:
    """Returns the tallies that the case adds to, and the reports behind them."""
    lines, checks = labels(case)
    faulty, fixed = folder / f"{case.stem}.faulty", folder / f"{case.stem}.fixed"
    tallies = ["correct programs"]
    reports: dict[str, dict] = {}
    if not build(case, fixed, "-DFIXED"):
        return ["repaired program does not build"], reports
    for mode, flags in MODES.items():
        report = reports[f"fixed {mode}"] = confirm(options.confirm, fixed, flags)
        tallies += [f"false report, {mode}"] * bool(report["faults"])
        tallies += [f"correct program is no pass, {mode}"] * bool(report["problems"])
    if not checks:
        return tallies, reports
    tallies.append("faulty programs")
    if not build(case, faulty):
        return [*tallies, "faulty program does not build"], reports

    def is_at_fault(finding: dict) -> bool:
        return Path(finding["file"]).name == case.name and finding["line"] in lines

    for mode, flags in MODES.items():
        log = f"{faulty}.{mode}.log"
        report = confirm(options.confirm, faulty, [*flags, "--save-log", log])
        reports[mode] = report
        seen = {each["check"] for each in report["faults"] if is_at_fault(each)}
        tallies += [f"at its line, {mode}"] * bool(seen)
        tallies += [f"at its line under its check, {mode}"] * bool(seen & checks)
        if not options.findings:
            continue
        findings = options.findings / f"{case.name}.json"
        command = [
            options.confirm,
            "--format=json",
            "--findings",
            findings,
            "--log",
            log,
        ]
        joined = json.loads(
            subprocess.run(command, capture_output=True, check=False).stdout
        )
        reports[f"joined {mode}"] = joined
        is_confirmed = any(
            each["verdict"] == "confirmed"
            and is_at_fault(each["finding"])
            and each["finding"]["check"] in checks
            for each in joined["verdicts"]
        )
        tallies += [f"finding confirmed, {mode}"] * is_confirmed
        tallies += [f"confirmed or found under its check, {mode}"] * (
            is_confirmed or bool(seen & checks)
        )
    if options.sanitizer:
        tallies += ["compute-sanitizer reports an error"] * sanitizer_objects(faulty)
    return tallies, reports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--confirm", default="build/bin/cublas-confirm")
    parser.add_argument("--findings", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="for logs and reports"
    )
    parser.add_argument("--no-sanitizer", dest="sanitizer", action="store_false")
    options = parser.parse_args()
    cases = sorted(
        each
        for each in options.cases.rglob("*")
        if each.suffix in {".c", ".cpp", ".cu"} and is_program(each)
    )
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(16) as pool:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        results = list(pool.map(lambda case: judge(case, options, folder), cases))
        reports = {case.name: result for case, result in zip(cases, results)}
        (folder / "reports.json").write_text(json.dumps(reports))
    totals = Counter(tally for tallies, _ in results for tally in tallies)
    for tally, count in sorted(totals.items()):
        print(f"{count:4} {tally}")


if __name__ == "__main__":
    main()
