"""Prints findings for program.cpp, as if it had been linted in another folder."""

import json
from pathlib import Path

lines = (Path(__file__).parent / "program.cpp").read_text().splitlines()


def place(mark):
    line = next(n for n, text in enumerate(lines, 1) if text.endswith(f"// {mark}"))
    return {"file": "/linted/Inputs/program.cpp", "line": line, "column": 7}


def finding(mark, check, symbol, operand, function="main", call=None):
    about = place(call or mark)
    about |= {"lastLine": about["line"], "symbol": symbol, "operand": operand}
    return place(mark) | {
        "check": f"cublas-{check}",
        "message": f"{mark} {operand}",
        "function": "main" if call else function,
        "call": about | {"function": function},
    }


SCALE = ("cublasSscal_v2", "x", "solver::scale", "WRAPPED")
findings = [
    finding("INLINED", "host-pointer", "cublasSaxpy_v2", "x", "add"),
    finding("INLINED", "host-pointer", "cublasSaxpy_v2", "y", "add"),
    finding("SOUND", "buffer-overrun", "cublasScopy_v2", "x"),
    finding("SOUND", "unchecked-status", "cublasScopy_v2", ""),
    finding("SOUND", "uninitialized-read", "cublasScopy_v2", "x"),
    finding("SOUND", "one-based-index", "cublasScopy_v2", ""),
    finding("UNREACHED", "host-pointer", "cublasScopy_v2", "x"),
    finding("GOOD-CALLER", "host-pointer", *SCALE),
    finding("BAD-CALLER", "host-pointer", *SCALE),
    finding("WRAPPED", "host-pointer", *SCALE[:3]),
    finding("IN-MACRO", "char-argument", "cublasSswap_v2", "n"),
]
print(
    json.dumps({"format": "cublas-lint-findings", "version": 1, "findings": findings})
)
