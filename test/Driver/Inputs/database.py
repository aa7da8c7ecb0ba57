"""Writes compile_commands.json from commands whose last word is the file."""

import json
import shlex
import sys
from pathlib import Path

entries = [
    {"directory": str(Path.cwd()), "command": line, "file": shlex.split(line)[-1]}
    for line in sys.argv[1:]
]
Path("compile_commands.json").write_text(json.dumps(entries))
