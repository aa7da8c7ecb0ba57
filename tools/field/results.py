"""What one build of the linter said about each checkout, kept as a JSON file each."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = "cublas-lint-field-result"
VERSION = 1
# Why a call was not analysed, where no Linux build would compile it either.
NEVER_BUILT = {"turned-off", "platform"}


class BadInput(Exception):
    """A mistake of the user's, which is printed without a traceback."""


@dataclass(frozen=True, order=True)
class Finding:
    checkout: str
    file: str
    line: int
    check: str
    column: int
    severity: str
    message: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return (
            f"{self.checkout}/{self.place}:{self.column}: "
            f"{self.severity}: {self.message} [{self.check}]"
        )


@dataclass
class Result:
    checkout: str
    # The exit code, or "timeout", or "failed" if the linter printed no report.
    outcome: str
    processor_seconds: float
    messages: str
    # The linter's JSON, with paths relative to the checkout.
    report: dict[str, Any] = field(default_factory=dict)

    @property
    def findings(self) -> list[Finding]:
        return sorted(
            Finding(
                self.checkout,
                file=found["file"],
                line=found["line"],
                check=found["check"],
                column=found["column"],
                # The first release gave no severities.
                severity=found.get("severity", "error"),
                message=found["message"],
            )
            for found in self.report.get("findings", [])
        )

    @property
    def figures(self) -> dict[str, int]:
        statistics = self.report.get("statistics", {})
        decided = statistics.get("right", 0) + statistics.get("wrong", 0)
        errors = sum(finding.severity == "error" for finding in self.findings)
        unanalysed = self.report.get("coverage", {}).get("unanalysed", [])
        missed = sum(call["reason"] not in NEVER_BUILT for call in unanalysed)
        return {
            "calls": statistics.get("calls", 0) + missed,
            "analysed": statistics.get("calls", 0),
            "pointers": decided + statistics.get("undecided", 0),
            "decided": decided,
            "errors": errors,
            "others": len(self.findings) - errors,
        }

    def save(self, folder: Path) -> None:
        content = {"format": FORMAT, "version": VERSION, **asdict(self)}
        text = json.dumps(content, indent=1) + "\n"
        (folder / f"{self.checkout}.json").write_text(text, encoding="utf-8")


def read_result(path: Path) -> Result:
    try:
        content = json.loads(path.read_bytes())
        if (content.pop("format"), content.pop("version")) == (FORMAT, VERSION):
            return Result(**content)
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise BadInput(f"{path} is not a result of this tool")


def read_results(folder: Path) -> dict[str, Result]:
    results = [read_result(path) for path in sorted(folder.glob("*.json"))]
    if not results:
        raise BadInput(f"{folder} holds no results")
    return {result.checkout: result for result in results}
