"""Where the table departs from the library on purpose; see docs/api-table.md."""

import re

# A pattern for the call, and one for the disagreement.
KNOWN = [
    # Faults that the table reports, although the library lets them pass.
    (r"gemv", r"accepted although trans must"),
    (r"gemv.*\*alpha=0", r"accepted although lda must"),
    (r"BatchedEx.*batchCount=-1", r"accepted although batchCount must"),
    (r"rk(3m)?Ex", r"accepted although Ctype must"),
    (r"SetWorkspace", r"accepted although workspace must be aligned"),
    (r"LtMatmul.*COMPUTE_TYPE=7[45789]", r"accepted although the (scale )?type of"),
    # Refusals that depend on the kernels of one GPU or version.
    (r"Gemm.*Atype=3,", r"refused with status 15"),
    (r"GemmBatchedEx.*Atype=3,.*least_aligned", r"crashes"),
    (r"rk(3m)?Ex.*(Atype=7|k=0),", r"refused with status 15"),
    (r"getrsBatched.*batchSize=0", r"refused with status 13"),
    (r"LtMatmul.*Ddesc.(ROWS|COLS)=[01],", r"refused with status (7|13)"),
    (r"LtMatmul.*_SCALE_MODE=[1-9]", r"refused with status 7"),
    (r"LtMatmul.*A_SCALE_MODE=3,.*B_SCALE_MODE=5", r"crashes"),
]


def is_known(call, disagreement):
    return any(
        re.search(calls, call) and re.search(kinds, disagreement)
        for calls, kinds in KNOWN
    )
