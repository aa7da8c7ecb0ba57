"""Runs every program that add_unit_tests() built."""

from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parents[2]
build = Path(lit_config.params.get("build", root / "build")).resolve()

config.name = "cublas-lint-unit"
config.test_source_root = config.test_exec_root = str(build / "test" / "Unit")
config.test_format = lit.formats.GoogleTest(".", "Tests")
