"""Writes the pages of docs/checks as initialisers of CheckDoc."""

import sys
from pathlib import Path


def main() -> None:
    output, *pages = map(Path, sys.argv[1:])
    output.write_text(
        "".join(
            f'{{"cublas-{page.stem}", R"page({page.read_text("utf-8")})page"}},\n'
            for page in sorted(pages, key=lambda page: page.stem)
        ),
        "utf-8",
    )


if __name__ == "__main__":
    main()
