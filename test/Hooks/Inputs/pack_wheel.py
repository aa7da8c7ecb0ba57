"""pack_wheel.py BUILD FOLDER packs the build's linter as a wheel, in FOLDER.

It is a test double with the layout of the real wheel, which takes minutes to build.
"""

import sys
import zipfile
from pathlib import Path

build, folder = map(Path, sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
name = "cublas_lint-0"
with zipfile.ZipFile(folder / f"{name}-py3-none-any.whl", "w") as wheel:
    wheel.write(build / "bin/cublas-lint", f"{name}.data/scripts/cublas-lint")
    for path in (build / "share").rglob("*"):
        if path.is_file():
            wheel.write(path, f"{name}.data/data/{path.relative_to(build)}")
    for file, text in {
        "METADATA": "Metadata-Version: 2.1\nName: cublas-lint\nVersion: 0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n",
        "RECORD": "",
    }.items():
        wheel.writestr(f"{name}.dist-info/{file}", text)
