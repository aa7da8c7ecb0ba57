"""Times workloads on a GPU with and without the shim, and under compute-sanitizer.

All processes of a workload stay alive and take turns in a random order, so that
each sees the same clocks and load. Two processes of one kind differ by some per
cent, so there are several of each, and the figure is the median of their medians.
Then each process under the shim is held against itself, with the shim bypassed.
Intervals are 95% ones, from resampling the processes.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

INPUTS = Path(__file__).resolve().parent.parent / "Inputs"


class Worker:
    """A process that prints its id and a time for each line that it reads."""

    def __init__(self, kind: str, command: list[str], turns: int) -> None:
        self.kind, self.command, self.turns = kind, command, turns
        self.times: list[float] = []
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def take_turn(self, order: str = "go") -> tuple[str, float]:
        assert self.process.stdin and self.process.stdout
        print(order, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith("timed "):
                _, pid, seconds = line.split()
                return pid, float(seconds)
        sys.exit(f"{self.command} ended early")

    def warm_up(self) -> None:
        pid, _ = self.take_turn()
        # Cores differ too, so all take their turns on the same two.
        cores = sorted(os.sched_getaffinity(0))[-2:]
        for task in Path("/proc", pid, "task").iterdir():
            os.sched_setaffinity(int(task.name), cores)

    def against_itself(self, pairs: int) -> float:
        ratios = []
        for _ in range(pairs):
            orders = random.sample(["check", "bypass"], 2)
            times = {order: self.take_turn(order)[1] for order in orders}
            ratios.append(times["check"] / times["bypass"])
        return statistics.median(ratios)

    def finish(self) -> None:
        output, _ = self.process.communicate()
        if self.process.returncode:
            sys.exit(f"{self.command} failed, or was reported: {output}")


def estimate(figure: Callable[..., float], *samples: list[float]) -> str:
    resampled = [
        figure(*(random.choices(each, k=len(each)) for each in samples))
        for _ in range(4000)
    ]
    low, *_, high = statistics.quantiles(resampled, n=40)
    return f"{figure(*samples):.3f}x ({low:.3f} to {high:.3f})"


def ratio(times: list[float], plain: list[float]) -> float:
    return statistics.median(times) / statistics.median(plain)


def measure(command: list[str], options: argparse.Namespace) -> str:
    kinds = {
        "plain": command,
        "shim": [options.confirm, "--", *command],
        "--no-pools": [options.confirm, "--no-pools", "--", *command],
    }
    workers = [
        Worker(kind, words, options.rounds)
        for _ in range(options.copies)
        for kind, words in kinds.items()
    ]
    if options.slow_tools:
        for flag in ("--deep", "--nan"):
            workers.append(Worker(flag, [options.confirm, flag, "--", *command], 2))
        workers.append(Worker("compute-sanitizer", ["compute-sanitizer", *command], 1))
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(Worker.warm_up, workers))
    for turn in range(options.rounds):
        for worker in random.sample(workers, len(workers)):
            if turn < worker.turns:
                worker.times.append(worker.take_turn()[1])
    medians: dict[str, list[float]] = {}
    for worker in workers:
        medians.setdefault(worker.kind, []).append(statistics.median(worker.times))
    for kind, each in medians.items():
        print(f"  {kind}: {', '.join(f'{time * 1e6:.2f}' for time in each)} us")
    paired = {
        kind: [w.against_itself(options.rounds) for w in workers if w.kind == kind]
        for kind in ("shim", "--no-pools")
    }
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(Worker.finish, workers))
    plain = medians.pop("plain")
    figures = [
        f"{statistics.median(plain) * 1e6:.2f} us",
        *(
            f"{kind} {estimate(ratio, medians.pop(kind), plain)},"
            f" within a process {estimate(statistics.median, ratios)}"
            for kind, ratios in paired.items()
        ),
        *(f"{kind} {ratio(each, plain):.2f}x" for kind, each in medians.items()),
    ]
    return "; ".join(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--confirm", default="build/bin/cublas-confirm")
    parser.add_argument("--copies", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--only", default="", help="a part of a workload's name")
    parser.add_argument("--no-slow-tools", dest="slow_tools", action="store_false")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        saxpy, bypass = f"{folder}/saxpy", f"{folder}/libbypass.so"
        build = ["nvcc", "-O2", "-w", "-std=c++20"]
        shared = ["-shared", "-Xcompiler", "-fPIC", "-cudart", "none"]
        for words in (
            [*shared, str(INPUTS / "bypass.cpp"), "-o", bypass],
            [str(INPUTS / "saxpy_loop.cpp"), bypass, "-o", saxpy, "-lcublas", "-lcuda"],
        ):
            subprocess.run([*build, *words], check=True)
        training = [sys.executable, str(INPUTS / "training_loop.py"), bypass]
        workloads = {
            "saxpy of 16 floats": [saxpy],
            "PyTorch step, width 1024": [*training, "1024", "32"],
            "PyTorch step, width 512": [*training, "512", "32"],
            "PyTorch step, width 128": [*training, "128", "8"],
        }
        for name, command in workloads.items():
            if options.only in name:
                print(f"{name}: {measure(command, options)}", flush=True)


if __name__ == "__main__":
    main()
