"""`training_loop.py WIDTH BATCH` times PyTorch training steps for each line on stdin."""

import os
import sys
import time

import torch
from frameworks import training_step

STEPS = 3
step, _ = training_step(int(sys.argv[1]), int(sys.argv[2]))
for _ in sys.stdin:
    began = time.perf_counter()
    for _ in range(STEPS):
        step()
    torch.cuda.synchronize()
    print("timed", os.getpid(), (time.perf_counter() - began) / STEPS, flush=True)
