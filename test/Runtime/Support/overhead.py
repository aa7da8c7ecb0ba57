"""Times workloads on a GPU with and without the shim, and under compute-sanitizer.

All processes of a workload stay alive and take turns, so that each sees the same
clocks and load. Two processes of one kind differ by more than the shim costs, so
there are several of each, and the figure is the median of their medians.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

INPUTS = Path(__file__).resolve().parent.parent / "Inputs"


def take_turn(process: subprocess.Popen) -> float:
    process.stdin.write("go\n")
    process.stdin.flush()
    for line in process.stdout:
        if line.startswith("seconds "):
            return float(line.split()[1])
    sys.exit(f"{process.args} ended early")


def measure(
    command: list[str], confirm: str, copies: int, rounds: int
) -> dict[str, float]:
    kinds = {
        "plain": ([], copies, rounds),
        "shim": ([confirm, "--"], copies, rounds),
        "--deep": ([confirm, "--deep", "--"], 1, 3),
        "compute-sanitizer": (["compute-sanitizer"], 1, 1),
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    running = [
        (kind, subprocess.Popen([*prefix, *command], **pipes), turns, [])
        for copy in range(copies)
        for kind, (prefix, count, turns) in kinds.items()
        if copy < count
    ]
    for _, process, _, _ in running:
        take_turn(process)
    # Cores differ too, so all take their turns on the same two.
    cores = sorted(os.sched_getaffinity(0))[-2:]
    for _, process, _, _ in running:
        pin(process.pid, cores)
    for turn in range(rounds):
        for _, process, turns, times in running:
            if turn < turns:
                times.append(take_turn(process))
    medians: dict[str, list[float]] = {kind: [] for kind in kinds}
    for kind, process, _, times in running:
        medians[kind].append(statistics.median(times))
        process.stdin.close()
    if any([process.wait() for _, process, _, _ in running]):
        sys.exit(f"{command} failed, or was reported")
    for kind, each in medians.items():
        print(f"  {kind}: {', '.join(f'{time * 1e6:.2f}' for time in each)} us")
    return {kind: statistics.median(each) for kind, each in medians.items()}


def pin(pid: int, cores: list[int]) -> None:
    for task in Path(f"/proc/{pid}/task").iterdir():
        os.sched_setaffinity(int(task.name), cores)
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            is_child = f"\nPPid:\t{pid}\n" in status.read_text()
        except OSError:
            continue
        if is_child:
            pin(int(status.parent.name), cores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--confirm", default="build/bin/cublas-confirm")
    parser.add_argument("--copies", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--only", default="", help="a part of a workload's name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        saxpy = f"{folder}/saxpy"
        source = INPUTS / "saxpy_loop.cpp"
        build = ["nvcc", "-O2", "-w", source, "-o", saxpy, "-lcublas", "-lcuda"]
        subprocess.run(build, check=True)
        training = [sys.executable, str(INPUTS / "training_loop.py")]
        workloads = {
            "saxpy of 16 floats": [saxpy],
            "PyTorch step, width 512, batch 32": [*training, "512", "32"],
            "PyTorch step, width 64, batch 1": [*training, "64", "1"],
        }
        for name, command in workloads.items():
            if options.only not in name:
                continue
            times = measure(command, options.confirm, options.copies, options.rounds)
            plain = times.pop("plain")
            ratios = (f"{kind} {time / plain:.3f}x" for kind, time in times.items())
            print(f"{name}: {plain * 1e6:.2f} us; {', '.join(ratios)}", flush=True)


if __name__ == "__main__":
    main()
