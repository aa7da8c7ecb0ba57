"""Prints a code block of the manual, so that a test follows the manual's words."""

import argparse
import re
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("page", help="relative to docs/")
parser.add_argument("language", help="of the block's fence")
parser.add_argument("containing", nargs="?", default="")
args = parser.parse_args()

page = Path(__file__).resolve().parents[2] / "docs" / args.page
blocks = re.findall(rf"^```{args.language}\n(.*?)^```", page.read_text(), re.M | re.S)
print(next(block for block in blocks if args.containing in block), end="")
