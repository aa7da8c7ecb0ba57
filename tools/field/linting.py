"""Lints one checkout as a newcomer would: from its top, with no flags."""

from __future__ import annotations

import json
import os
import resource
import signal
import subprocess
from pathlib import Path
from typing import Any

from results import Result


def without_prefix(value: Any, prefix: str) -> Any:
    """Makes the paths of a report relative, so that checkouts can be moved."""
    if isinstance(value, dict):
        return {key: without_prefix(each, prefix) for key, each in value.items()}
    if isinstance(value, list):
        return [without_prefix(each, prefix) for each in value]
    return value.replace(prefix, "") if isinstance(value, str) else value


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def lint(command: list[str], checkout: Path, time_limit: float) -> Result:
    start = processor_seconds()
    # A group of its own, so that the linter's workers can be ended with it.
    with subprocess.Popen(
        [*command, "--format=json", "--stats", "."],
        cwd=checkout,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        preexec_fn=os.setpgrp,
    ) as linter:
        try:
            output, messages = linter.communicate(timeout=time_limit)
        except subprocess.TimeoutExpired:
            return Result(checkout.name, "timeout", 0, "")
        finally:
            if linter.returncode is None:
                os.killpg(linter.pid, signal.SIGKILL)
    seconds = round(processor_seconds() - start, 1)
    try:
        report = without_prefix(json.loads(output), f"{checkout.resolve()}/")
    except ValueError:
        return Result(checkout.name, "failed", seconds, messages)
    return Result(checkout.name, str(linter.returncode), seconds, messages, report)
