"""Hides parts of generated correct programs from the linter: no finding may appear.

A program that gets one is cut down, and printed.
"""

import argparse
import itertools
import random
import sys
from collections import Counter
from pathlib import Path

from layout import HIDINGS, Writer, hide, hidings_in, script_of, write_project
from linter import lint, shrunk_limits
from scripts import Generator


class Bench:
    def __init__(self, args):
        self.folder = args.folder.resolve() / "project"
        self.to_print = args.print
        self.failures = Counter()

    def findings(self, scripts, flags):
        """The first finding of each script that has one, by the script's index."""
        write_project(scripts, self.folder)
        self.report = lint(*flags, self.folder)
        return {script_of(found): found for found in reversed(self.report["findings"])}

    def cut_down(self, script, finding, flags):
        while simpler := [s for s in script.simplifications() if s.is_correct()]:
            found = self.findings(simpler, flags)
            same = [i for i in sorted(found) if found[i]["check"] == finding["check"]]
            if not same:
                break
            script, finding = simpler[same[0]], found[same[0]]
        return script, finding

    def expect_silence(self, scripts, flags=()):
        assert all(script.is_correct() for script in scripts)
        for index, finding in sorted(self.findings(scripts, flags).items()):
            script = scripts[index]
            causes = [*hidings_in(script), *(flag.split("=")[1] for flag in flags)]
            kind = f"{' and '.join(causes) or 'nothing hidden'}: {finding['check']}"
            self.failures[kind] += 1
            if self.failures[kind] == 1 and len(self.failures) <= self.to_print:
                script, finding = self.cut_down(script, finding, flags)
                print(f"==== {kind}: {finding['message']}", *flags)
                print(Writer(script).listing(), flush=True)

    def expect_sight(self, source):
        """A linter that sees nothing in these projects would pass all the rest."""
        scripts = [Generator(source).script(faulty=True) for _ in range(60)]
        scripts = [script for script in scripts if not script.is_correct()]
        found = len(self.findings(scripts, []))
        print(f"with nothing hidden, found {found} of {len(scripts)} faults")
        if self.report["gaps"] or found < len(scripts) / 2:
            self.failures[
                f"too few faults were found; gaps: {self.report['gaps']}"
            ] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="for the generated files")
    add("--seed", type=int, default=1)
    add("--count", type=int, default=1000, help="programs; a third get a smaller limit")
    add("--hiding", action="append", choices=["none", *HIDINGS], help="only these")
    add("--print", type=int, default=3, help="how many failures to cut down and print")
    args = parser.parse_args()
    source, bench = random.Random(args.seed), Bench(args)
    hidings = itertools.cycle(args.hiding or ["none", *HIDINGS])

    def batch(size, hiding):
        scripts = [Generator(source).script() for _ in range(size)]
        return [s if hiding == "none" else hide(s, hiding, source) for s in scripts]

    bench.expect_sight(source)
    limits = [] if args.hiding else shrunk_limits(source)
    each = args.count // 3 // max(1, len(limits))
    for flag in limits if each else []:
        bench.expect_silence(batch(each, "none"), [flag])
    # One way of hiding to a project, or else a broken file could excuse the rest.
    left = args.count - each * len(limits)
    size = min(100, -(-left // len(args.hiding or HIDINGS + ["none"])))
    for done in range(0, left, size):
        scripts = batch(min(size, left - done), next(hidings))
        if source.random() < 0.3 and not args.hiding:
            scripts = [hide(s, source.choice(HIDINGS), source) for s in scripts]
        bench.expect_silence(scripts)

    for kind, count in sorted(bench.failures.items()):
        print(f"{count:6} {kind}")
    print(f"{sum(bench.failures.values())} of {args.count} programs failed")
    sys.exit(bool(bench.failures))


main()
