"""`keeps_members.py OLD NEW` passes if the JSON in NEW only adds members to OLD."""

import json
import sys
from pathlib import Path


def keeps(old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and keeps(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(keeps, old, new))
    return old == new


before, after = (json.loads(Path(name).read_text()) for name in sys.argv[1:])
sys.exit(None if keeps(before, after) else f"{before}\nbecame\n{after}")
