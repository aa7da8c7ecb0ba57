"""The names in the table that came after the first release of cuBLAS 13."""

import re

RECENT = re.compile(
    r"LtGrouped|ForStream|GROUPED|PER_BATCH|UE5M3|MN_K4|A_EQUALS_B"
    r"|(ALPHA|BETA)_BATCH_STRIDE|BATCH_INVARIANCE"
)
