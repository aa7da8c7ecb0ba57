"""Holds the API table against the real library on a GPU."""

import argparse
import json
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from pathlib import Path

from .attributes import all_attribute_faults
from .call import ROUTINES
from .cases import is_tested
from .known import is_known
from .library import SUCCESS, Functions
from .worker import Worker

worker_for = cache(Worker)  # One for each process of the pool.


def run_routine(folder, symbol):
    return worker_for(folder).run(symbol)


def report(symbol, results):
    """Prints the first call that shows each kind of disagreement."""
    counts, examples, known = Counter(), {}, 0
    for text, verdict in results:
        for kind, details in verdict.faults:
            if is_known(text, kind):
                known += 1
                continue
            counts[kind] += 1
            examples.setdefault(kind, f"{details} in {text}".strip())
    if not any(verdict.status == SUCCESS for _, verdict in results):
        counts["never succeeds"], examples["never succeeds"] = len(results), ""
    for kind, count in counts.items():
        print(f"{symbol} {kind} ({count} calls): {examples[kind]}", flush=True)
    return Counter(
        routines=1,
        calls=len(results),
        accepted=sum(verdict.status == SUCCESS for _, verdict in results),
        probed=sum(verdict.probed for _, verdict in results),
        known=known,
        disagreements=sum(counts.values()),
    )


def main():
    parser = argparse.ArgumentParser(prog="conformance", description=__doc__)
    parser.add_argument("libraries", type=Path, help="the folder of libcublas.so")
    parser.add_argument("--match", default="", help="a pattern for routines to try")
    parser.add_argument("--jobs", type=int, default=8)
    parser.add_argument(
        "--log", type=argparse.FileType("w"), help="every call, as JSON"
    )
    options = parser.parse_args()
    totals = Counter(disagreements=0)
    symbols = [
        symbol
        for symbol, declaration in ROUTINES.items()
        if is_tested(declaration) and re.search(options.match, symbol)
    ]
    # Those with types to combine take longest, so they go first.
    symbols.sort(key=lambda symbol: not symbol.endswith(("Ex", "Matmul")))
    with ProcessPoolExecutor(options.jobs) as pool:
        jobs = {pool.submit(run_routine, options.libraries, s): s for s in symbols}
        for job in as_completed(jobs):
            if job.exception():
                print(f"{jobs[job]} could not be tested: {job.exception()}", flush=True)
                totals["disagreements"] += 1
                continue
            totals.update(report(jobs[job], job.result()))
            if options.log:
                lines = (json.dumps([text, *verdict]) for text, verdict in job.result())
                print(*lines, sep="\n", file=options.log, flush=True)
    for fault in all_attribute_faults(Functions(options.libraries)):
        print(fault)
        totals["disagreements"] += 1
    print(", ".join(f"{count} {name}" for name, count in totals.items()))
    sys.exit(totals["disagreements"] != 0)


main()
