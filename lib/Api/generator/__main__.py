"""Usage: python3 -m generator TABLE_FOLDER OUTPUT_FOLDER"""

import argparse
import sys
from pathlib import Path

from .emit import data_source, prototypes_source, table_source
from .reader import TableError
from .table import load


def main() -> None:
    parser = argparse.ArgumentParser(description="Compile the API table into C++.")
    parser.add_argument("tables", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    try:
        table = load(arguments.tables)
    except (TableError, OSError) as error:
        sys.exit(str(error))
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / "Data.inc").write_text(data_source(table))
    (arguments.output / "Table.cpp").write_text(table_source(table))
    (arguments.output / "Routines.inc").write_text(prototypes_source(table))


main()
