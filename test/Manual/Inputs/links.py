"""Fails on the links of README.md and docs/ that lead nowhere."""

import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page).lower(), re.M)
    return {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings}


root = Path(sys.argv[1])
broken = []
for page in [root / "README.md", *root.glob("docs/**/*.md")]:
    text = re.sub(r"`[^`]*`", "", prose(page))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page}: {name}#{anchor}")
sys.exit("\n".join(broken) or 0)
