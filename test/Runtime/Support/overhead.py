"""Times workloads on a GPU with and without the shim, and under compute-sanitizer.

All processes of a workload stay alive and take turns, so that each sees the same
clocks and load. Two processes of one kind differ by some per cent, so
there are several of each, and the figure is the median of their medians.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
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

    def take_turn(self) -> tuple[str, float]:
        assert self.process.stdin and self.process.stdout
        print("go", file=self.process.stdin, flush=True)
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

    def finish(self) -> None:
        output, _ = self.process.communicate()
        if self.process.returncode:
            sys.exit(f"{self.command} failed, or was reported: {output}")


def measure(command: list[str], options: argparse.Namespace) -> dict[str, float]:
    shim = [options.confirm, "--", *command]
    workers = [
        Worker(kind, words, options.rounds)
        for _ in range(options.copies)
        for kind, words in (("plain", command), ("shim", shim))
    ]
    workers.append(Worker("--deep", [shim[0], "--deep", *shim[1:]], 3))
    workers.append(Worker("compute-sanitizer", ["compute-sanitizer", *command], 1))
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(Worker.warm_up, workers))
    for turn in range(options.rounds):
        for worker in workers:
            if turn < worker.turns:
                worker.times.append(worker.take_turn()[1])
    medians: dict[str, list[float]] = {}
    for worker in workers:
        medians.setdefault(worker.kind, []).append(statistics.median(worker.times))
    for kind, each in medians.items():
        print(f"  {kind}: {', '.join(f'{time * 1e6:.2f}' for time in each)} us")
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(Worker.finish, workers))
    return {kind: statistics.median(each) for kind, each in medians.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--confirm", default="build/bin/cublas-confirm")
    parser.add_argument("--copies", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--only", default="", help="a part of a workload's name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        saxpy = f"{folder}/saxpy"
        source = str(INPUTS / "saxpy_loop.cpp")
        build = ["nvcc", "-O2", "-w", source, "-o", saxpy, "-lcublas", "-lcuda"]
        subprocess.run(build, check=True)
        training = [sys.executable, str(INPUTS / "training_loop.py")]
        workloads = {
            "saxpy of 16 floats": [saxpy],
            "PyTorch step, width 1024": [*training, "1024", "32"],
            "PyTorch step, width 512": [*training, "512", "32"],
        }
        for name, command in workloads.items():
            if options.only not in name:
                continue
            times = measure(command, options)
            plain = times.pop("plain")
            ratios = (f"{kind} {time / plain:.3f}x" for kind, time in times.items())
            print(f"{name}: {plain * 1e6:.2f} us; {', '.join(ratios)}", flush=True)


if __name__ == "__main__":
    main()
