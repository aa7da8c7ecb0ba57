"""Holds the API table against the real library; see docs/api-table.md."""

import sys
from pathlib import Path

API = Path(__file__).resolve().parents[3] / "lib" / "Api"
sys.path.insert(0, str(API))
