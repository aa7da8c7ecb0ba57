"""Splits table files into statements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

BODY_INDENT = 2


class TableError(Exception):
    """A mistake in a table file, with its place."""


@dataclass
class Statement:
    place: str
    keyword: str
    text: str
    body: list[Statement] = field(default_factory=list)

    def match(self, pattern: str) -> re.Match[str]:
        found = re.fullmatch(pattern, self.text.strip())
        if not found:
            raise TableError(f"{self.place}: malformed '{self.keyword}' statement")
        return found

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this statement's place to the mistakes found inside."""
        try:
            yield
        except KeyError as error:
            raise TableError(f"{self.place}: unknown name {error}") from error
        except (SyntaxError, TypeError, ValueError) as error:
            raise TableError(f"{self.place}: {error}") from error


def read(path: Path) -> list[Statement]:
    """A statement's body is indented by two; deeper lines continue the last."""
    statements: list[Statement] = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        line = line.partition("#")[0].rstrip()
        if not line:
            continue
        indent = len(line) - len(line.lstrip())
        keyword, _, text = line.strip().partition(" ")
        statement = Statement(f"{path}:{number}", keyword, text)
        if indent == 0:
            statements.append(statement)
        elif not statements or indent < BODY_INDENT:
            raise TableError(f"{statement.place}: unexpected indentation")
        elif indent == BODY_INDENT:
            statements[-1].body.append(statement)
        else:
            (statements[-1].body or statements)[-1].text += " " + line.strip()
    return statements
