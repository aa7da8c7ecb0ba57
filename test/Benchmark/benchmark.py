"""Times cublas-lint against Clang and clang-tidy on any compile database.

All three parse the host side, with the flags that cublas-lint derives. Nothing
in the project is changed: the file that is edited is a copy.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import BUILD, Cost, measure, median, print_heading, print_row, total

FUNCTION_START = re.compile(rb"^\w[^;{}#]*\)\s*\{", re.MULTILINE)


class Benchmark:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.linter = args.build / "bin" / "cublas-lint"
        self.project = [self.linter, "-p", args.database, *args.paths]
        subprocess.run([*self.project, "--write-database", scratch], check=True)
        self.entries = json.loads((scratch / "compile_commands.json").read_text())
        self.caches = 0

    def new_cache(self) -> str:
        self.caches += 1
        return f"--cache-dir={self.scratch}/cache{self.caches}"

    def parse(self, arguments: list[str]) -> Cost:
        options = ["-fsyntax-only", "-w", "-ferror-limit=0"]
        return measure([self.args.clang, *arguments[1:], *options])

    def tidy(self, file: str, checks: str, *options: str) -> Cost:
        settings = f"--config={{Checks: '-*,{checks}'}}"
        return measure([self.args.tidy, "-p", self.scratch, settings, *options, file])

    def whole(self) -> None:
        paths = [path.resolve() for path in self.args.paths] or [Path("/")]
        chosen = {
            tuple(entry["arguments"]): entry["file"]
            for entry in self.entries
            if any(map(Path(entry["file"]).is_relative_to, paths))
        }
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            base = total(pool.map(self.parse, map(list, chosen)))
            print_row(f"clang -fsyntax-only, {len(chosen)} files", base, base)
            command = [*self.project, self.new_cache()]
            print_row("empty cache", measure(command, may_fail=True), base)
            print_row("nothing changed", measure(command, may_fail=True), base)
            if self.args.analyzer:
                costs = pool.map(
                    lambda file: self.tidy(file, "clang-analyzer-*"),
                    set(chosen.values()),
                )
                print_row("clang-tidy, analyzer checks", total(costs), base)

    def copy_of(self, file: Path) -> list[str | Path]:
        """The arguments that lint a copy of the file, with no other file."""
        copy = self.scratch / "edited" / file.name
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(file.read_bytes())
        folder = self.args.database
        database = folder / "compile_commands.json" if folder.is_dir() else folder
        for entry in json.loads(database.read_text()):
            if Path(entry["directory"], entry["file"]).resolve() == file:
                listing = copy.with_name("compile_commands.json")
                listing.write_text(json.dumps([entry | {"file": str(copy)}]))
                return [f"--extra-arg=-iquote{file.parent}", copy]
        sys.exit(f"{database} does not list {file}")

    def one_round(self, file: Path) -> dict[str, Cost]:
        command = [self.linter, self.new_cache(), *self.copy_of(file)]
        entry = next(each for each in self.entries if each["file"] == str(file))
        costs = {
            f"clang -fsyntax-only, {file.name}": self.parse(entry["arguments"]),
            "empty cache": measure(command),
        }
        text = file.read_bytes()
        start = list(FUNCTION_START.finditer(text))[-1].end()
        Path(command[-1]).write_bytes(text[:start] + b"int edit = 1;" + text[start:])
        costs["after an edit"] = measure(command)
        plugin = f"--load={self.args.build / 'lib' / 'cublas-tidy.so'}"
        return costs | {
            "clang-tidy, analyzer checks": self.tidy(str(file), "clang-analyzer-*"),
            "trivial": self.tidy(str(file), "misc-unused-alias-decls"),
            "plugin": self.tidy(str(file), "cublas-*", plugin),
        }

    def single(self, file: Path) -> None:
        rounds = [self.one_round(file.resolve()) for _ in range(self.args.rounds)]
        costs = {name: median(each[name] for each in rounds) for name in rounds[0]}
        trivial, plugin = costs.pop("trivial"), costs.pop("plugin")
        for name, cost in costs.items():
            print_row(name, cost, next(iter(costs.values())))
        print_row("the plugin, against one trivial check", plugin, trivial)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="the file, or its folder")
    parser.add_argument("paths", type=Path, nargs="*", help="lint only these")
    parser.add_argument(
        "--file", type=Path, action="append", help="time this file, not the project"
    )
    parser.add_argument("--rounds", type=int, default=5, help="for each --file")
    parser.add_argument(
        "--no-analyzer",
        dest="analyzer",
        action="store_false",
        help="leave out clang-tidy on the whole project, which is slow",
    )
    parser.add_argument("--build", type=Path, default=BUILD)
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--tidy", default="clang-tidy-22")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(args, Path(scratch))
        print_heading()
        for file in args.file or []:
            benchmark.single(file)
        if not args.file:
            benchmark.whole()


if __name__ == "__main__":
    main()
